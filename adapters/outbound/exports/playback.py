"""A log played again: at what pace, by what clock, and onto what store."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import NoReturn

from msgspec.structs import replace

from doomclock.adapters.application.history import History
from doomclock.adapters.application.numbered_story import numbered_story
from doomclock.adapters.application.subscription import Replayed
from doomclock.adapters.outbound.archive.scratch import Scratch
from doomclock.adapters.outbound.archive.source import PAGE, Progress
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import digest, encode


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


class ReplayClock:
    """The time in the log, running on from the last record that was played, so that timers read as they did."""

    def __init__(self) -> None:
        self.set(datetime.now(UTC))

    def set(self, at: datetime) -> None:
        self._at, self._since = at, time.monotonic()

    def __call__(self) -> datetime:
        return self._at + timedelta(seconds=time.monotonic() - self._since)


class ReplayStore(Scratch):
    """A scratch store for the service to host. It takes no commands, and its listeners hear each record as if live."""

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> NoReturn:
        raise Refused("forbidden", "This is a replay, which takes no commands.")

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        records = await super().follow(shared=shared)
        return ((table, Replayed(line)) async for table, line in records)

    async def copy(self, table: str, history: History, start: int, stop: int) -> None:
        """Add the records from `start` to `stop` of another log."""
        async for page in history.log.lines(start, stop):
            await super().append(table, start, page)
            start += len(page)
        await asyncio.sleep(0)


@asynccontextmanager
async def public_log(history: History, progress: Progress) -> AsyncIterator[History]:
    """The public story as a scratch log of its own, in which no slip was ever made. It is played like any other."""
    table, seq = history.log.table, 0
    async with Scratch.made() as scratch:
        page = [(await history.log.entry(0)).line]
        async for transition in numbered_story(history):
            seq += 1
            line = encode(replace(transition.record, seq=seq, base=seq - 1, redo=None, prev=digest(page[-1])))
            if len(page) == PAGE:
                await scratch.append(table, seq - PAGE, page)
                progress("Reading", transition.record.seq, history.log.seq)
                page = []
            page.append(line)
        await scratch.append(table, seq + 1 - len(page), page)
        yield await History.of(scratch, table)
