"""The public board and caption in text sources, for an OBS that has no browser source."""

import contextlib
from collections.abc import Callable
from datetime import datetime

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.outbound.board_in_text import BoardInText
from doomclock.adapters.outbound.obs.client import Client, Declined
from doomclock.adapters.outbound.obs.scenes import source_name
from doomclock.projections.boards.values import board_text


class Texts:
    """Only the latest text of each source waits, so a slow OBS never falls behind. `wake` asks for a `send`."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.tables: set[str] = set()  # Those that have text sources.
        self._displays: dict[str, BoardInText] = {}
        self._wake = wake
        self._waiting: dict[str, str] = {}

    def air(self, airing: Airing) -> None:
        if not airing.cues_only:
            self.tables.add(airing.table)
            self._displays.setdefault(airing.table, BoardInText(self._draw)).show(airing)

    def close(self) -> None:
        for display in self._displays.values():
            display.close()

    async def send(self, obs: Client) -> None:
        while self._waiting:
            name = next(iter(self._waiting))
            text = self._waiting.pop(name) or " "  # OBS goes on drawing the old text in place of an empty one.
            with contextlib.suppress(Declined):  # The GM has removed that source.
                await obs.ask("SetInputSettings", inputName=name, inputSettings={"text": text})

    def _draw(self, airing: Airing, now: datetime, caption: str) -> None:
        if airing.table not in self.tables:
            return
        idle = not self._waiting
        self._waiting[source_name(airing.table, "board")] = board_text(airing.board, now)
        self._waiting[source_name(airing.table, "caption")] = caption
        if idle:
            self._wake()
