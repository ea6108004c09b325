"""Rebuilds a table's state at any record, from the nearest snapshot and the records after it."""

from array import array
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import NamedTuple

from doomclock.adapters.application import snapshots
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.table_log import TableLog, trim
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.branch import Branch, RecordInForce
from doomclock.domain.log.record import Entry, Revision, apply

EMPTY = TableState()


class _Path(NamedTuple):
    """A known state, and the records that lead on from it, newest first.

    `revisions` are what the amendments among them have made of each record, newest first. The state after a record in
    `amended` is not the one that stood at the time.
    """

    known: TableState
    seqs: "array[int]"
    revisions: dict[int, list[Revision]]
    amended: range

    def revision_of(self, seq: int) -> Revision | None:
        return self.revisions[seq][0] if seq in self.revisions else None


class States:
    """A cache of the table's recent states, which folds the log for any other."""

    def __init__(self, log: TableLog) -> None:
        self.log = log
        self._generation = log.generation
        self._states: dict[int, TableState] = {}

    async def at(self, seq: int) -> TableState:
        """The table as it stood just after a record."""
        if (cached := self.cached().get(seq)) is not None:
            return cached
        if not self.log.latest and seq == 0:
            return EMPTY
        generation, pacer = self.log.generation, Pacer()
        path = await self._trace(seq, start=seq + 1)
        table = path.known
        for step in reversed(path.seqs):
            entry = await self.log.entry(step)
            table = self.log.apply(table, entry.record, path.revision_of(step))
            self.log.require_generation(generation)
            if step not in path.amended:
                await self.remember(entry, table)
            await pacer.pause()
        return table

    async def in_force(self, tip: int, start: int) -> AsyncIterator[tuple[RecordInForce, TableState, TableState]]:
        """Each command in force at `tip` from the record `start` on, as it is amended, between its two tables."""
        path, pacer = await self._trace(tip, start), Pacer()
        after = path.known
        for seq in reversed(path.seqs):
            stored, before = await self.log.record(seq), after
            after = self.log.apply(before, stored, revision := path.revision_of(seq))
            if seq >= start and not stored.is_correction and (amended := stored.as_revised(revision)).events:
                yield RecordInForce(stored, amended), before, after
            await pacer.pause()

    async def branch(self, tip: int, start: int) -> Branch:
        """The same commands, with only the table before the first of them: what an amendment decides again."""
        path, pacer = await self._trace(tip, start), Pacer()
        table, commands = path.known, []
        for seq in reversed(path.seqs):
            stored, revision = await self.log.record(seq), path.revision_of(seq)
            if seq < start:
                table = self.log.apply(table, stored, revision)
            elif not stored.is_correction and (amended := stored.as_revised(revision)).events:
                commands.append(RecordInForce(stored, amended, tuple(path.revisions.get(seq, ()))))
            await pacer.pause()
        return Branch(table, commands)

    async def remember(self, entry: Entry, state: TableState) -> None:
        """Cache the state after a record, and save it too if a snapshot is due."""
        self.cache(entry.record.tip, state)
        if snapshots.is_due(entry.record):
            await snapshots.save(self.log.store, self.log.table, entry, state)

    def cache(self, seq: int, state: TableState) -> None:
        (states := self.cached())[seq] = state
        trim(states)

    def cached(self) -> dict[int, TableState]:
        """By record. It starts empty again when the log is replaced."""
        if self._generation != self.log.generation:
            self._generation, self._states = self.log.generation, {}
        return self._states

    async def _trace(self, seq: int, start: int) -> _Path:
        """Back along the bases to a state that is known, and is before `start` and every record that is amended."""
        seqs, latest_amendment, pacer = array("q"), 0, Pacer()
        revisions: dict[int, list[Revision]] = defaultdict(list)
        entry = await self.log.entry(seq)
        while entry.record.seq >= max(start, 1) or (known := await self._known(entry)) is None:
            record = entry.record
            seqs.append(record.seq)
            if amended := record.amendment:
                start, latest_amendment = min(start, amended.record), latest_amendment or record.seq
                for revision in record.revisions:
                    revisions[revision.seq].append(revision)
            entry = await self.log.entry(self.log.base_of(record))
            await pacer.pause()
        return _Path(known, seqs, revisions, range(start, latest_amendment))

    async def _known(self, entry: Entry) -> TableState | None:
        record, states = entry.record, self.cached()
        if record.seq in states:
            return states[record.seq]
        if record.seq == 0:
            return apply(EMPTY, record)
        if snapshots.is_due(record) and (state := await snapshots.load(self.log.store, self.log.table, entry)):
            states[record.seq] = state
            trim(states)
            return state
        return None
