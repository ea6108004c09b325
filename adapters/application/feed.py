"""One table's public feed. With no grace it passes each change on, and with one it follows the held-back position."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Callable
from datetime import datetime
from math import inf

from doomclock.adapters.application.airing import Airing, events_between
from doomclock.adapters.application.grace import Delay, DelayedView, Position, Summary
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.settings import Settings
from doomclock.adapters.application.subscription import Change
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.secrecy.audience import public_state

logger = logging.getLogger("doomclock.feed")
LONGEST_SLEEP = 0.25  # Another process may shorten the grace meanwhile, and the clock may jump.


class Feed:
    """Calls `air` with one table's public changes: at once, or from a task that runs while any record is waiting."""

    def __init__(self, service: Service, table: str, at_least: float, air: Callable[[Airing], None]) -> None:
        self.delay = Delay(at_least=at_least)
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
        return bool(self.delay or self._task)

    def clock(self) -> datetime:
        return self.delay.on_air(self._service.clock())

    def on_change(self, change: Change, settings: Settings) -> None:
        self.delay, seq = Delay(settings, self.delay.at_least), change.transition.record.seq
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

    def on_settings(self, settings: Settings) -> None:
        """Take up a new grace, and send the board again so that listeners learn the time that is on air."""
        self.delay = Delay(settings, self.delay.at_least)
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

    async def wait_for_position(self) -> None:
        """Return once the feed has a position, so that it airs whatever falls due after this."""
        if self._task and not self._position:
            with contextlib.suppress(Refused):  # Its own task tries again.
                await self.advance()

    async def _advance(self) -> float | None:
        grace, self.delay = await self._service.queries.grace(self._table, self.delay.at_least)
        now = self._service.clock().timestamp()
        target, pending = await grace.aired_and_pending(self.delay, now)
        latest = pending[-1].seq if pending else target
        start = self._position.seq if self._position else min(target, self._first_held - 1, self._aired or target)
        waiting = await grace.summaries(start, latest)
        if not self._position:
            known = [record for record in waiting if record.seq < self._first_held]
            self._position = await grace.position_at(start, known)
        on_air, pacer = self.delay.time_on_air(now), Pacer()
        for seq in _stops(waiting, max(target, start)):
            waited = seq > start and waiting[seq - start - 1].at <= on_air
            await self._move(grace, self._position, seq, waiting[seq - start :], seq if waited else 0)
            await pacer.pause()
        return min((each.at - on_air for each in pending if each.at > on_air), default=inf) if pending else None

    async def _move(self, grace: DelayedView, old: Position, seq: int, pending: list[Summary], waited_for: int) -> None:
        new = await grace.position_at(seq, pending)
        new = new._replace(version=max(new.version, old.version))
        events, cues = await events_between(grace.history, old, new)
        # Captions of a move that is being amended come down at once, though its numbers wait for the amendment.
        aired = (await grace.history.log.record(seq)).version if seq else 0
        amendments = (each for each in pending if each.is_amendment)
        retracted_by = max((each.seq for each in amendments if (each.retract_after or 0) < aired), default=0)
        news = (
            events
            or self._resend
            or retracted_by > self._retracted_by
            or public_state(new.state) != public_state(old.state)
        )
        self._position, self._aired, self._resend = new, seq, False
        self._retracted_by = retracted_by
        if news or cues:
            airing = Airing(
                self._table,
                new.version,
                new.state,
                self.clock,
                events,
                cues,
                cues_only=not news,
                held=True,
                waited_for=waited_for,
            )
            self._air(airing)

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
                    logger.warning("the public feed must wait", extra=details, exc_info=not isinstance(error, Refused))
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
        if record.retract_after is not None:
            kept = min(kept, record.retract_after)
    return stops[::-1]
