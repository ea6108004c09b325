"""The public board and caption in text sources, for an OBS that has no browser source."""

import asyncio
import contextlib
from collections.abc import Callable

from doomclock.adapters.outbound.obs.client import Client, Declined
from doomclock.adapters.outbound.obs.scenes import source_name
from doomclock.adapters.outbound.text_files import CAPTION_SECONDS, LETTERS_A_SECOND, values
from doomclock.projections.boards.gm import Board


class Texts:
    """Only the latest text of each source waits, so a slow OBS never falls behind. `wake` asks for a `send`."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.tables: set[str] = set()
        self._wake = wake
        self._waiting: dict[str, str] = {}
        self._fading: dict[str, asyncio.TimerHandle] = {}

    def show(self, table: str, board: Board, caption: str = "") -> None:
        self.tables.add(table)
        self._set(table, "board", values(board)["board.txt"])
        self._set(table, "caption", caption)
        if fading := self._fading.pop(table, None):
            fading.cancel()
        if caption:
            loop, seconds = asyncio.get_running_loop(), CAPTION_SECONDS + len(caption) / LETTERS_A_SECOND
            self._fading[table] = loop.call_later(seconds, self._set, table, "caption", "")

    async def send(self, obs: Client) -> None:
        while self._waiting:
            name = next(iter(self._waiting))
            text = self._waiting.pop(name) or " "  # OBS goes on drawing the old text in place of an empty one.
            with contextlib.suppress(Declined):  # The GM has removed that source.
                await obs.ask("SetInputSettings", inputName=name, inputSettings={"text": text})

    def _set(self, table: str, part: str, text: str) -> None:
        idle, self._waiting[source_name(table, part)] = not self._waiting, text
        if idle:
            self._wake()
