"""A log played again: at what pace, and onto what."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from datetime import datetime

from doomclock.adapters.application.history import History
from doomclock.adapters.application.subscription import Replayed
from doomclock.adapters.outbound.archive.scratch import Scratch
from doomclock.domain.kernel.refusal import Refused


class Pace:
    """Keeps to a timetable rather than sleeping each pause, so that a long night does not drift from its video."""

    def __init__(self, speed: float, longest_pause: float) -> None:
        self._speed = speed
        self._longest_pause = longest_pause
        self._latest: datetime | None = None
        self._elapsed = 0.0
        self._began: float | None = None

    def due(self, at: datetime) -> float:
        """The seconds from the first moment's showing to this one's."""
        pause = max((at - (self._latest or at)).total_seconds(), 0)
        self._latest = at
        self._elapsed += min(pause / self._speed, self._longest_pause)
        return self._elapsed

    async def wait_for(self, at: datetime) -> None:
        now = asyncio.get_running_loop().time()
        self._began = self._began or now
        await asyncio.sleep(max(self._began + self.due(at) - now, 0))


class Stage(Scratch):
    """A scratch store for the service to host. Its listeners hear of each record as they would have live."""

    async def append(self, table: str, seq: int, lines: Sequence[bytes]) -> bool:
        raise Refused("forbidden", "This is a replay, which takes no commands.")

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        records = await super().follow(shared=shared)
        return ((table, Replayed(line)) async for table, line in records)

    async def catch_up(self, table: str, history: History, start: int, stop: int) -> None:
        async for page in history.log.lines(start, stop):
            await super().append(table, start, page)
            start += len(page)
        await asyncio.sleep(0)
