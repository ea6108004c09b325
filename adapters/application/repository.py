"""One table's repository, for the write side: it loads the aggregate from the log, and appends to the log."""

from collections.abc import Callable

from doomclock.adapters.application.states import EMPTY, States
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.amendment import require_a_move, require_in_reach
from doomclock.domain.log.decider import Destination, Loaded, base_of, landmark_of
from doomclock.domain.log.rebase import Branch
from doomclock.domain.log.record import (
    Entry,
    Record,
    apply,
    encode,
)
from doomclock.domain.shared.corrections import Amendment, Travel


class Repository:
    def __init__(self, states: States) -> None:
        self.log = states.log
        self._states = states

    async def load(self, last: Entry | None, command: Command, opening: Callable[[], Record]) -> Loaded:
        """What a command needs of the log up to `last`. A new table has none, and gets its record 0 from `opening`."""
        if last:
            return await self.past(last, await self._states.at(last.record.tip), command)
        first = opening()
        return await self.past(Entry(first, encode(first)), apply(EMPTY, first), command)

    async def past(self, last: Entry, table: TableState, command: Command) -> Loaded:
        if isinstance(command, Travel):
            seq, tip = landmark_of(last.record, command), last.record.tip
            landmark = last.record if seq == last.record.seq else await self.log.record(seq)
            base = base_of(command, landmark)
            there = table if base == tip else await self._states.at(base)
            return Loaded(last, table, Destination(landmark, there, await self.log.any_heard_between(tip, base)))
        if isinstance(command, Amendment):
            require_in_reach(last.record, command)
            require_a_move(await self.log.record(command.seq))
            steps = [step async for step in self._states.in_force(last.record.tip, command.seq)]
            return Loaded(last, table, Branch(steps[0][1] if steps else table, [told for told, _, _ in steps]))
        return Loaded(last, table)

    async def append(self, past: Loaded, entry: Entry, after: TableState) -> bool:
        """Write the record that follows `past`, after record 0 if the table is new. False if another was first."""
        record = entry.record
        lines = [entry.line] if past.last.record.seq else [past.last.line, entry.line]
        if not await self.log.store.append(self.log.table, record.seq + 1 - len(lines), lines):
            return False
        self.log.hold(entry)
        await self._states.save(entry, after)
        return True
