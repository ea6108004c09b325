"""One table's repository, for the write side: it loads the aggregate from the log, and appends to the log."""

from collections.abc import Callable

from doomclock.adapters.application import exposure
from doomclock.adapters.application.history import History
from doomclock.adapters.application.states import EMPTY
from doomclock.domain.kernel.dice import REAL_DICE, DiceSource
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log import amendment, undo
from doomclock.domain.log.decider import Loaded
from doomclock.domain.log.rebase import Rebase
from doomclock.domain.log.record import Entry, Record, apply, encode
from doomclock.domain.log.undo import Destination
from doomclock.domain.shared.corrections import Amendment, Travel, Undo


class Repository:
    def __init__(self, history: History) -> None:
        self._history = history
        self._log = history.log
        self._latest_rebase: tuple[object, int, Rebase] | None = None

    async def load(self, last: Entry | None, first_record: Callable[[], Record]) -> Loaded:
        """The table just after `last`. A new table has no record yet, and gets its record 0 from `first_record`."""
        if last:
            return Loaded(last, await self._history.state(last.record.tip))
        first = first_record()
        return Loaded(Entry(first, encode(first)), apply(EMPTY, first))

    async def with_history(self, loaded: Loaded, request: Request, dice_source: DiceSource = REAL_DICE) -> Loaded:
        """Adds the part of the past that an undo, a redo, a rewind or an amendment is about."""
        if isinstance(command := request.command, Travel):
            return Loaded(loaded.last, loaded.table, await self._destination(loaded, command))
        if isinstance(command, Amendment):
            return Loaded(loaded.last, loaded.table, await self._rebase(loaded, command, request.by, dice_source))
        return loaded

    async def append(self, loaded: Loaded, entry: Entry, after: TableState) -> None:
        """Write the record that follows `loaded`. Raises `Conflict` if the log no longer ends there."""
        log, last = self._log, loaded.last
        generation = log.generation
        if last.record.seq:
            await log.store.append(log.table, entry.record.seq, [entry.line], after=last.line)
        else:
            await log.store.append(log.table, 0, [last.line, entry.line])
        if generation == log.generation:
            log.cache(entry)
            await self._history.states.remember(entry, after)

    async def _rebase(self, loaded: Loaded, command: Amendment, by: str | None, dice_source: DiceSource) -> Rebase:
        """One that has lost a race carries on from where it was, or a long one would never land on a busy table."""
        last, asked = loaded.last.record, (command, by, self._log.generation)
        amendment.require_in_reach(last, command)
        amendment.require_amendable(await self._log.record(command.seq))
        earlier, seq, rebase = self._latest_rebase or (None, 0, None)
        appended = [each async for each in self._log.backward(seq + 1, last.seq)] if earlier == asked else None
        if not (rebase and appended and rebase.catch_up(appended[::-1], loaded.table)):
            branch = await self._history.states.branch(last.tip, command.seq)
            rebase = amendment.rebase_for(branch, loaded.table, command, by, dice_source)
        self._latest_rebase = asked, last.seq, rebase
        return rebase

    async def _destination(self, loaded: Loaded, command: Travel) -> Destination:
        last = loaded.last.record
        seq = undo.target_of(last, command)
        target = last if seq == last.seq else await self._log.record(seq)
        for taken in range(1, command.count if isinstance(command, Undo) else 1):
            target = await self._log.record(undo.next_to_undo(target, taken))
        base = undo.base_of(command, target)
        there = loaded.table if base == last.tip else await self._history.state(base)
        exposed = await exposure.exposed_by(self._history, last, base) if undo.guards_secrets(command) else ()
        return Destination(target, there, await self._log.any_public_between(last.tip, base), exposed)
