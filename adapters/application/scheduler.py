"""Wakes when a timer falls due, and has the handler record it.

It holds nothing that the log does not, so a restart loses nothing, and every worker can run one.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import datetime, timedelta

from doomclock.adapters.application.service import Service
from doomclock.adapters.application.subscription import Change, Removal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log import clock
from doomclock.domain.log.record import UnreadableRecord

logger = logging.getLogger("doomclock.scheduler")

LONGEST_SLEEP = 1.0  # The loop's own time stops while a laptop sleeps, and ignores a clock that is set.
RETRY = timedelta(seconds=1)
RETRY_AFTER_A_FAULT = timedelta(seconds=30)
SETTLE = 0.02  # A burst of records costs one look at their table.


class Scheduler:
    """`due` has the time at which each table with a running timer must next be visited."""

    def __init__(self, service: Service) -> None:
        self.due: dict[str, datetime] = {}
        self._service = service
        self._changed: set[str] = set()
        self._visiting: set[str] = set()
        self._wake = asyncio.Event()

    async def run(self) -> None:
        """Until it is cancelled. It looks at every table once, so `on_change` must be subscribed by then."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._look_at_every_table())
            while True:
                now = self._service.clock()
                for table in (self._changed | {name for name, due in self.due.items() if due <= now}) - self._visiting:
                    self._changed.discard(table)
                    self._visiting.add(table)
                    self.due.pop(table, None)
                    tasks.create_task(self._visit(table))  # A task each, so that a busy table delays no other.
                await self._sleep(now)

    def on_change(self, change: Change | Removal) -> None:
        """Most changes are at a table with no running timer, and need no visit."""
        transition = change.transition if isinstance(change, Change) else None
        if change.table in self.due or (transition and clock.next_due(transition.record, transition.after)):
            self._look_at(change.table)

    async def _sleep(self, now: datetime) -> None:
        first = min((due for table, due in self.due.items() if table not in self._visiting), default=None)
        with suppress(TimeoutError):
            async with asyncio.timeout(min((first - now).total_seconds(), LONGEST_SLEEP) if first else None):
                await self._wake.wait()
        self._wake.clear()

    def _look_at(self, table: str) -> None:
        self._changed.add(table)
        if table not in self._visiting:
            self._wake.set()

    async def _look_at_every_table(self) -> None:
        while True:
            try:
                tables = await self._service.store.tables()
                break
            except Refused as refusal:
                logger.warning("the timers cannot be read", extra={"cause": refusal.message})
                await asyncio.sleep(RETRY.total_seconds())
        for table in tables:
            self._look_at(table)
            await asyncio.sleep(0)  # Or a thousand tables would be loaded in one turn of the loop.

    async def _visit(self, table: str) -> None:
        try:
            while (due := await self._next_due(table)) and due <= self._service.clock():
                await self._service.commands.record_overdue(table)
            if due:
                self.due[table] = due
        except UnreadableRecord as damage:
            logger.warning("the timers cannot be read", extra={"table": table, "cause": damage.message})
        except (Refused, TimeoutError) as error:
            logger.warning("a timer cannot be recorded", extra={"table": table, "cause": str(error)})
            self.due[table] = self._service.clock() + RETRY
        except Exception:  # One table's fault must not stop every other's timers.
            logger.exception("a timer cannot be recorded", extra={"table": table})
            self.due[table] = self._service.clock() + RETRY_AFTER_A_FAULT
        await asyncio.sleep(SETTLE)
        self._visiting.discard(table)
        self._wake.set()

    async def _next_due(self, table: str) -> datetime | None:
        history = await self._service.queries.history(table)
        if not (last := history.log.latest):
            return None
        return clock.next_due(last.record, await history.state(last.record.tip))
