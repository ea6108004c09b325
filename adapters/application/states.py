"""Rebuilds a table's state at any record, from the nearest snapshot and the records after it."""

from array import array
from collections.abc import AsyncIterator
from typing import NamedTuple

from doomclock.adapters.application import snapshots
from doomclock.adapters.application.table_log import TableLog, trim
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.rebase import RecordInForce
from doomclock.domain.log.record import (
    Entry,
    Revision,
    apply,
)

EMPTY = TableState()


class _Lineage(NamedTuple):
    """A known state, the records that lead on from it (newest first), and what amendments among them revise."""

    table: TableState
    seqs: "array[int]"
    revisions: dict[int, Revision]
    mended: range  # The state after one of these is not what stood at the time.


class States:
    """A cache of the table's recent states, which folds the log for any other."""

    def __init__(self, log: TableLog) -> None:
        self.log = log
        self._states: dict[int, TableState] = {}

    async def at(self, seq: int) -> TableState:
        """The table as it stood just after a record."""
        if seq in self._states:
            return self._states[seq]
        if not self.log.latest and seq == 0:
            return EMPTY
        table, seqs, revisions, mended = await self._trace(seq, since=seq + 1)
        for link in reversed(seqs):
            entry = await self.log.entry(link)
            table = self.log.apply(table, entry.record, revisions.get(link))
            if link not in mended:
                await self.save(entry, table)
        return table

    async def in_force(self, tip: int, since: int) -> AsyncIterator[tuple[RecordInForce, TableState, TableState]]:
        """Each command in force at `tip` from the record `since` on, as it is mended, between its two tables."""
        after, seqs, revisions, _ = await self._trace(tip, since)
        for link in reversed(seqs):
            stored, before = await self.log.record(link), after
            after = self.log.apply(before, stored, revisions.get(link))
            if link >= since and not stored.corrects and (mended := stored.as_revised(revisions.get(link))).events:
                yield RecordInForce(stored, mended), before, after

    async def save(self, entry: Entry, state: TableState) -> None:
        self.cache(entry.record.tip, state)
        if snapshots.is_due(entry.record):
            await snapshots.save(self.log.store, self.log.table, entry, state)

    def cache(self, seq: int, state: TableState) -> None:
        self._states[seq] = state
        trim(self._states)

    async def _trace(self, seq: int, since: int) -> _Lineage:
        """Back along the bases to a state that is known, and is before `since` and every record that is amended."""
        seqs, latest_amendment = array("q"), 0
        revisions: dict[int, Revision] = {}
        entry = await self.log.entry(seq)
        while entry.record.seq >= max(since, 1) or (table := await self._known(entry)) is None:
            record = entry.record
            seqs.append(record.seq)
            if amended := record.amendment:
                since, latest_amendment = min(since, amended.record), latest_amendment or record.seq
                for revision in record.revisions:
                    revisions.setdefault(revision.seq, revision)
            entry = await self.log.entry(self.log.base_of(record))
        return _Lineage(table, seqs, revisions, range(since, latest_amendment))

    async def _known(self, entry: Entry) -> TableState | None:
        record = entry.record
        if record.seq in self._states:
            return self._states[record.seq]
        if record.seq == 0:
            return apply(EMPTY, record)
        if snapshots.is_due(record) and (state := await snapshots.load(self.log.store, self.log.table, entry)):
            self.cache(record.seq, state)
            return state
        return None
