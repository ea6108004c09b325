"""A table's past, for commands and queries alike: any state, the log as it happened, and the story as amended."""

from collections.abc import AsyncIterator
from typing import Self

from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.states import EMPTY, States
from doomclock.adapters.application.table_log import TableLog, trim
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record
from doomclock.projections.transition import Transition, corrected


class History:
    """Turns records into transitions, which are what every projection reads. Its long reads are paced."""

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
        if correction := record.correction:
            named = previous if correction.record == previous.seq else await self.log.record(correction.record)
            return corrected(record, before, after, previous, named)
        return Transition(record, before, after)

    async def story(self, start: int = 1, at: int | None = None) -> AsyncIterator[Transition]:
        """The amended story from the record `start` on: what is in force now, or was just after the record `at`."""
        if self.log.latest:
            tip = (await self.log.record(self.log.seq if at is None else at)).tip
            async for command, before, after in self.states.in_force(tip, start):
                yield Transition(command.amended, before, after)

    async def replay(self, start: int = 1, stop: int | None = None) -> AsyncIterator[Transition]:
        """Each record as it happened, from `start` to `stop` or to the latest, in constant memory."""
        if start > self.log.seq:
            return
        states, pacer = self.states.cached(), Pacer()
        after, last = await self.state(start - 1), await self.log.entry(start - 1)
        previous, line_before = last.record, last.line
        async for page in self.log.lines(start, stop):
            trim(states)
            first = previous.seq + 1
            records, line_before = self.log.decode_run(first, page, line_before), page[-1]
            for record in records:
                before = after
                if correction := record.correction:
                    after = await self.state(record.tip)
                    on_this_page = first <= (seq := correction.record) < record.seq
                    named = records[seq - first] if on_this_page else await self.log.record(seq)
                    yield corrected(record, before, after, previous, named)
                else:
                    states[record.seq] = after = self.log.apply(before, record)
                    yield Transition(record, before, after)
                previous = record
                if pacer.is_due():
                    await pacer.pause()
