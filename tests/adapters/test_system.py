"""Where Windows and macOS differ, as far as Linux can stand in for them. scripts/test-windows tries the rest."""

import asyncio
import socket
import time
from types import SimpleNamespace

from doomclock.adapters.inbound import sockets
from doomclock.adapters.outbound.stores.sqlite.waits import at_least_a_tick


def test_a_port_that_can_be_bound_is_not_free_while_another_program_answers_on_it(monkeypatch):
    with sockets.listen(sockets.LOOPBACK, 0) as theirs:
        port = theirs.getsockname()[1]
        monkeypatch.setattr(sockets, "listen", lambda host, port: socket.socket())  # As on macOS, the bind succeeds.
        assert not asyncio.run(sockets.becomes_free(port))
    assert asyncio.run(sockets.becomes_free(port))


def test_a_poll_outlasts_the_tick_of_a_coarse_clock(monkeypatch):
    assert at_least_a_tick(0.05) == 0.05
    monkeypatch.setattr(time, "get_clock_info", lambda name: SimpleNamespace(resolution=0.015625))
    assert at_least_a_tick(0.01) > 0.015625
