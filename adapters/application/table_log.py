"""One table's records, through a small cache. Records that are read together are checked against the hash chain."""

from collections.abc import AsyncIterator
from itertools import islice
from typing import Any

from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.snapshots import BLOCK
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Entry, Record, Revision, UnreadableRecord, apply, decode, decode_all, digest

PAGE = 4 * BLOCK  # Decoded, a longer page no longer fits the processor's cache.


class TableLog:
    """Records never change, so only `latest` goes stale, and `refresh` brings it up to date.

    Commands, queries and the subscription share one, so `latest` can move at any `await`: read it once, and pass it on.
    `generation` rises when the log itself has been deleted, renamed or restored, which spoils all that was cached.
    With `checked` off, a broken chain is read on rather than refused, which only the audit wants.
    """

    def __init__(self, store: Store, table: str, *, checked: bool = True) -> None:
        self.store = store
        self.table = table
        self.latest: Entry | None = None
        self.generation = 0
        self._checked = checked
        self._entries: dict[int, Entry] = {}

    @property
    def seq(self) -> int:
        return self.latest.record.seq if self.latest else 0

    # Following the store

    async def refresh(self) -> None:
        known, generation = self.latest, self.generation
        line = await self.store.last(self.table)
        if known and line != known.line and not (line and await self._leads_to(known, line)):
            self.forget()
        elif generation != self.generation:  # `line` may be of the log that has gone.
            return await self.refresh()
        if line:
            self.learn(line)
        return None

    async def _leads_to(self, known: Entry, last: bytes) -> bool:
        return decode(last).prev == known.hash or await self.store.read(self.table, known.record.seq, 1) == [known.line]

    def learn(self, line: bytes) -> Record:
        """Take in a record that came from the store."""
        if self.latest and self.latest.line == line:
            return self.latest.record
        record = decode(line)
        if record.seq and record.seq not in self._entries:  # Until record 1 is written, record 0 may be replaced.
            self._check_and_cache(Entry(record, line))
        return record

    def forget(self) -> None:
        self.latest, self._entries = None, {}
        self.generation += 1

    def require_generation(self, generation: int) -> None:
        """For a reader that has awaited something, before it caches what it read."""
        if generation != self.generation:
            raise Refused("unavailable", f'The table "{self.table}" was deleted, renamed or restored just now.')

    # Reading

    async def entry(self, seq: int) -> Entry:
        if seq in self._entries:
            return self._entries[seq]
        if not self.latest or not 0 <= seq <= self.seq:
            raise Refused("bad_command", f'There is no record {seq}: the table "{self.table}" has 0 to {self.seq}.')
        start, generation = seq, self.generation
        while start % BLOCK and start - 1 not in self._entries:
            start -= 1
        lines = await self.store.read(self.table, start, min(BLOCK - start % BLOCK, self.seq + 1 - start))
        self.require_generation(generation)
        entries = list(map(Entry, decode_all(lines), lines))
        if len(entries) <= seq - start or any(entry.record.seq != n for n, entry in enumerate(entries, start)):
            raise self.damaged(seq)
        for entry in entries:
            self._check_and_cache(entry)
        return entries[seq - start]

    async def record(self, seq: int) -> Record:
        return (await self.entry(seq)).record

    async def lines(self, start: int = 0, stop: int | None = None) -> AsyncIterator[list[bytes]]:
        """The stored bytes of records `start` to `stop`, or to the latest, a page at a time."""
        end, pacer = (self.seq if stop is None else min(stop, self.seq)) + 1, Pacer()
        for first in range(start, end if self.latest else 0, PAGE):
            yield await self.store.read(self.table, first, min(PAGE, end - first))
            await pacer.pause()

    async def backward(self, start: int = 1, stop: int | None = None) -> AsyncIterator[Record]:
        """The records from `stop`, or the latest, back to `start`. The pages grow, since most readers stop early."""
        end, size, pacer = (self.seq if stop is None else stop) + 1, BLOCK // 4, Pacer()
        while end > start and self.latest:
            first = max(start, end - size)
            records = self.decode_run(first, await self.store.read(self.table, first, end - first))
            if len(records) != end - first:
                raise self.damaged(first)
            for record in reversed(records):
                yield record
                if pacer.is_due():
                    await pacer.pause()
            end, size = first, min(2 * size, PAGE)

    async def between(self, one: int, other: int) -> AsyncIterator[Record]:
        """The records that are in force at only one of two tips, newest first."""
        pacer = Pacer()
        while one != other:
            record = await self.record(max(one, other))
            yield record
            one, other = min(one, other), self.base_of(record)
            await pacer.pause()

    async def was_public(self, record: Record) -> bool:
        """True if the record had anything public in it."""
        return record.version > (await self.record(record.seq - 1)).version

    async def any_public_between(self, one: int, other: int) -> bool:
        """It reads back to the latest public record, and no further."""
        async for record in self.between(one, other):
            if not record.version or await self.was_public(record):
                return bool(record.version)
        return False

    # Refusing a damaged log by name

    def decode_run(self, first: int, lines: list[bytes], line_before: bytes | None = None) -> list[Record]:
        """The records from `first` on, each of which must follow the line before it."""
        records = decode_all(lines)
        if not records:
            raise self.damaged(first)
        for seq, (record, before) in enumerate(zip(records, [line_before, *lines], strict=False), first):
            if record.seq != seq or (self._checked and before and record.prev != digest(before)):
                raise self.damaged(record.seq)
        return records

    def apply(self, base: TableState, record: Record, revision: Revision | None = None) -> TableState:
        try:
            return apply(base, record.as_revised(revision) if revision else record)
        except (LookupError, AttributeError, TypeError):  # An event about a countdown that is not there.
            raise self.damaged(record.seq) from None

    def base_of(self, record: Record) -> int:
        if not 0 <= record.base < record.seq:
            raise self.damaged(record.seq)
        return record.base

    def damaged(self, seq: int) -> UnreadableRecord:
        way = "`doomclock restore` mends it from a backup, and `doomclock audit` says more."
        return UnreadableRecord(f'The log of "{self.table}" is damaged at record {seq}. {way}')

    # The cache

    def cache(self, entry: Entry) -> None:
        self._entries[entry.record.seq] = entry
        trim(self._entries)
        if entry.record.seq > self.seq:
            self.latest = entry

    def _check_and_cache(self, entry: Entry) -> None:
        seq = entry.record.seq
        for earlier, later in ((self._entries.get(seq - 1), entry), (entry, self._entries.get(seq + 1))):
            if self._checked and earlier and later and later.record.prev != earlier.hash:
                raise self.damaged(later.record.seq)
        self.cache(entry)


def trim(cache: dict[int, Any]) -> None:
    """Drop the oldest block once three are held."""
    if len(cache) >= 3 * BLOCK:
        for seq in list(islice(cache, len(cache) - 2 * BLOCK)):
            del cache[seq]
