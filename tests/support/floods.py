"""Watching the test's own service while one of its inputs is overloaded."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from doomclock.adapters.application import token_bucket
from tests.support.processes import until
from tests.support.serving import TOKEN

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="caps another process's memory")


def stopped_clock(monkeypatch):
    """Rates see only the time that the test adds to `now`, so that a busy machine cannot keep it under them."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(token_bucket, "time", clock)
    return clock


def withstands(service, flood):
    """The result of `flood()`, during which memory must stay within twice idle and every command be answered."""
    process = psutil.Process(service.process.pid)
    service.do("clock Alarm 4")
    idle = process.memory_info()
    cap = idle.data + 512 * 2**20  # A failure then costs the service, and not the machine. Threads' stacks count too.
    process.rlimit(psutil.RLIMIT_DATA, (cap, cap))
    over = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        flooding = pool.submit(flood)
        flooding.add_done_callback(lambda _: over.set())
        while not over.wait(0.05):
            # On a new connection each time, as a button makes it.
            headers = {"Authorization": f"Bearer {TOKEN}", "Connection": "close"}
            assert service.http.post("/api/tables/main/commands", content="note x", headers=headers).json()["ok"]
    until(lambda: service.get("/healthz").is_success)
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024
    print(f"The peak was {peak / idle.rss:.2f} times the idle {idle.rss / 2**20:.0f} MiB.")
    assert peak < 2 * idle.rss
    return flooding.result()
