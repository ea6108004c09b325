"""Keeps a text display up to date between airings: its timers count down, and its caption goes after a while."""

import asyncio
from collections.abc import Callable
from datetime import datetime

from doomclock.adapters.application.airing import Airing
from doomclock.projections.boards.values import next_change

CAPTION_SECONDS = 8.0  # Beyond the time that it takes to read, as on the overlay.
LETTERS_A_SECOND = 16


class BoardInText:
    """Calls `draw` with the latest airing, the time on air and the caption, whenever what they show has changed."""

    def __init__(self, draw: Callable[[Airing, datetime, str], None]) -> None:
        self._draw = draw
        self._airing: Airing | None = None
        self._caption = ""
        self._caption_ends = 0.0
        self._redraw: asyncio.TimerHandle | None = None

    def show(self, airing: Airing) -> None:
        self._airing, self._caption = airing, airing.caption
        seconds = CAPTION_SECONDS + len(self._caption) / LETTERS_A_SECOND
        self._caption_ends = asyncio.get_running_loop().time() + seconds
        self._update(airing)

    def close(self) -> None:
        """The board stays, as it does on the overlay, but nothing would be left to take the caption down."""
        if self._redraw:
            self._redraw.cancel()
        if self._airing:
            self._draw(self._airing, self._airing.clock(), "")

    def _update(self, airing: Airing) -> None:
        loop, now = asyncio.get_running_loop(), airing.clock()
        caption_left = self._caption_ends - loop.time()
        caption = self._caption if caption_left > 0 else ""
        self._draw(airing, now, caption)
        if self._redraw:
            self._redraw.cancel()
        if waits := list(filter(None, (next_change(airing.board, now), caption_left if caption else None))):
            self._redraw = loop.call_later(min(waits), self._update, airing)
