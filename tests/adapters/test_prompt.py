"""The prompt of `doomclock play`, with real keys."""

import asyncio

from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.prompt import converse
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.memory import MemoryStore


def ticks_after(keys):
    async def session():
        service = Service(MemoryStore())
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(f'clock "Red Sashes" 8\r{keys}quit\r')
            await converse(service, Common(Location(None), "main", as_json=False))
        return (await service.queries.board("main"))["countdowns"][0]["ticks"]

    return asyncio.run(session())


def test_tab_plays_the_offered_line_once_and_enter_never_does(tmp_path, monkeypatch):
    monkeypatch.setenv("DOOMCLOCK_HOME", str(tmp_path))
    assert ticks_after("tick red 2\r\r\r") == 0
    assert ticks_after("tick red 2\r\t\t") == 2
