"""A table's past, for the read side: any state, the log as it happened, and the story as it is mended."""

from collections.abc import AsyncIterator
from typing import Self

from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.states import EMPTY, States
from doomclock.adapters.application.table_log import TableLog
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import (
    CORRECTIONS,
    Record,
    decode_all,
)
from doomclock.domain.shared.corrections import Correction
from doomclock.projections.transition import Transition, corrected


class History:
    """Turns records into transitions, which are what every projection reads."""

    def __init__(self, log: TableLog) -> None:
        self.log = log
        self.states = States(log)

    @classmethod
    async def of(cls, store: Store, table: str) -> Self:
        """Up to date, and with caches of its own, so that a long read pushes out nothing that commands need."""
        await (log := TableLog(store, table)).refresh()
        return cls(log)

    async def state(self, seq: int) -> TableState:
        """The table as it stood just after a record."""
        return await self.states.at(seq)

    async def transition(self, seq: int) -> Transition:
        record = await self.log.record(seq)
        if not seq:
            return Transition(record, EMPTY, await self.state(0))
        previous = await self.log.record(seq - 1)
        return await self.transition_of(record, previous, await self.state(previous.tip), await self.state(record.tip))

    async def transition_of(
        self, record: Record, previous: Record, before: TableState, after: TableState
    ) -> Transition:
        if record.corrects and isinstance(event := record.events[0], Correction):
            named = previous if event.record == previous.seq else await self.log.record(event.record)
            return corrected(record, before, after, previous, named)
        return Transition(record, before, after)

    async def story(self, start: int = 1, at: int | None = None) -> AsyncIterator[Transition]:
        """The mended story from the record `start` on: what is in force now, or was just after the record `at`."""
        if self.log.latest:
            async for told, before, after in self.states.in_force(
                (await self.log.record(self.log.seq if at is None else at)).tip, start
            ):
                yield Transition(told.mended, before, after)

    async def replay(self, start: int = 1, stop: int | None = None) -> AsyncIterator[Transition]:
        """Each moment as it happened, from record `start` to `stop` or to the latest, in constant memory."""
        if start > self.log.seq:
            return
        after, previous = await self.state(start - 1), await self.log.record(start - 1)
        async for page in self.log.lines(start, stop):
            records = decode_all(page)
            first = records[0].seq if records else 0
            for record in records:
                before = after
                if record.seq != previous.seq + 1:
                    raise self.log.damaged(record.seq)
                if record.events and type(event := record.events[0]) in CORRECTIONS and isinstance(event, Correction):
                    # Most undos stay within the page, whose records and states are at hand.
                    after = await self.state(record.tip)
                    near = first <= event.record < record.seq
                    named = records[event.record - first] if near else await self.log.record(event.record)
                    yield corrected(record, before, after, previous, named)
                else:
                    self.states.cache(record.seq, after := self.log.apply(before, record))
                    yield Transition(record, before, after)
                previous = record
