"""One table's public feed. With no grace it passes each change on, and with one it follows the held-back position."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Callable
from datetime import datetime
from math import inf

from doomclock.adapters.application.airing import Airing, events_between
from doomclock.adapters.application.grace import Grace, Hold, Position, Summary
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.settings import Settings
from doomclock.adapters.application.subscription import Change
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.secrecy.audience import in_view

log = logging.getLogger("doomclock.feed")
LONGEST_SLEEP = 0.25  # Another process may shorten the grace meanwhile, and the clock may jump.


class Feed:
    def __init__(self, service: Service, table: str, at_least: float, air: Callable[[Airing], None]) -> None:
        self.hold = Hold(at_least=at_least)
        self._service = service
        self._table = table
        self._air = air
        self._aired = 0  # The last record that has had its turn.
        self._first_held = sys.maxsize  # The record with which the holding began, if one did.
        self._position: Position | None = None  # Only while it holds.
        self._retracted_by = 0
        self._resend = False
        self._news = asyncio.Event()
        self._advancing = asyncio.Lock()
        self._task: asyncio.Task[None] | None = None

    @property
    def holds(self) -> bool:
        """True under a grace, and after one has ended until the last record that waited is out."""
        return bool(self.hold or self._task)

    def clock(self) -> datetime:
        return self.hold.on_air(self._service.clock())

    def take(self, change: Change, settings: Settings) -> None:
        self.hold, seq = Hold(settings, self.hold.at_least), change.transition.record.seq
        if change.imported:
            self.restart()
        if self.holds:
            if not change.imported:
                self._first_held = min(self._first_held, seq)
            self._wake(resend=change.imported)
        elif seq > self._aired:
            self._aired, self._first_held, self._position = seq, sys.maxsize, None
            if airing := change.airing(self.clock):
                self._air(airing)

    def resume(self) -> None:
        """Take up the records that are waiting already."""
        self._wake(resend=False)

    def retime(self, settings: Settings) -> None:
        """Take up a new grace, and send the board again so that listeners learn the time that is on air."""
        self.hold = Hold(settings, self.hold.at_least)
        self._wake(resend=True)

    def restart(self) -> None:
        """Drop what is known of the log, which has been replaced."""
        if self._task:
            self._task.cancel()
        self._task, self._aired, self._first_held, self._position = None, 0, sys.maxsize, None

    async def advance(self) -> float | None:
        """Air whatever is due. The seconds until the next record may be, or None if none waits."""
        async with self._advancing:
            return await self._advance()

    async def settle(self) -> None:
        """Return once the feed has a position, so that it airs whatever falls due after this."""
        if self._task and not self._position:
            with contextlib.suppress(Refused):  # Its own task tries again.
                await self.advance()

    async def _advance(self) -> float | None:
        grace, self.hold = await self._service.queries.grace(self._table, self.hold.at_least)
        now = self._service.clock().timestamp()
        target, pending = await grace.split(self.hold, now)
        latest = pending[-1].seq if pending else target
        start = self._position.seq if self._position else min(target, self._first_held - 1, self._aired or target)
        waiting = await grace.summaries(start, latest)
        if not self._position:
            known = [record for record in waiting if record.seq < self._first_held]
            self._position = await grace.position_at(start, known)
        on_air, pacer = self.hold.time_on_air(now), Pacer()
        for seq in _stops(waiting, max(target, start)):
            waited = seq > start and waiting[seq - start - 1].at <= on_air
            await self._move(grace, self._position, seq, waiting[seq - start :], seq if waited else 0)
            await pacer.pause()
        return min((each.at - on_air for each in pending if each.at > on_air), default=inf) if pending else None

    async def _move(self, grace: Grace, old: Position, seq: int, pending: list[Summary], waited_for: int) -> None:
        new = await grace.position_at(seq, pending)
        new = new._replace(version=max(new.version, old.version))
        events, cues = await events_between(grace.history, old, new)
        # Captions of a move that is being amended come down at once, though its numbers wait for the amendment.
        aired = (await grace.history.log.record(seq)).version if seq else 0
        amendments = (each for each in pending if each.keep is not None and each.tip == each.seq)
        retracted_by = max((each.seq for each in amendments if (each.keep or 0) < aired), default=0)
        news = events or self._resend or retracted_by > self._retracted_by or in_view(new.state) != in_view(old.state)
        self._position, self._aired, self._resend = new, seq, False
        self._retracted_by = retracted_by
        if news or cues:
            self._air(Airing(self._table, new.version, new.state, self.clock, events, cues, not news, True, waited_for))

    def _wake(self, *, resend: bool) -> None:
        self._resend |= resend
        self._news.set()
        self._task = self._task or asyncio.create_task(self._run())

    async def _run(self) -> None:
        failing = False
        while True:
            self._news.clear()
            try:
                wait, failing = await self.advance(), False
            except Exception as error:  # Whatever the fault, a feed that stopped would leave the overlay stale.
                if not failing:
                    details = {"table": self._table, "cause": str(error)}
                    log.warning("the public feed must wait", extra=details, exc_info=not isinstance(error, Refused))
                wait, failing = LONGEST_SLEEP, True
            if wait is None and not self._news.is_set():
                self._task = None
                return
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(wait or 0, LONGEST_SLEEP)):
                    await self._news.wait()


def _stops(waiting: list[Summary], target: int) -> list[int]:
    """The records on the way to `target` that nothing later has taken back, and then `target`."""
    stops, kept = [target], inf
    for record in reversed(waiting):
        if record.seq < target and record.version <= kept:
            stops.append(record.seq)
        if record.keep is not None:
            kept = min(kept, record.keep)
    return stops[::-1]
