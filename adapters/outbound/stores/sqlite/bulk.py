"""Changes to a whole log: importing, renaming, deleting and restoring one.

SQLite has one writer at a time, so a long transaction would stall every table. Rows are therefore added and deleted
in short batches while a marker hides them, and one last transaction sets or lifts the marker. A process that is
killed leaves only hidden rows, which the table's next writer purges.

Followers learn of these changes from notices, which are rows with an empty name. A notice is never deleted, so a
position is never used twice.
"""

import asyncio
import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from doomclock.adapters.application.ports import Conflict, LastImportedLine, LogRemoved
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.sqlite import schema
from doomclock.adapters.outbound.stores.sqlite.database import Database, while_busy
from doomclock.adapters.outbound.stores.sqlite.waits import at_least_a_tick
from doomclock.domain.kernel.refusal import Refused

BATCH_BYTES = 256 * 1024
BATCH_ROWS = 500
_BETWEEN_BATCHES = at_least_a_tick(0.003)  # Long enough for another process's retry to find the store free.
_PURGE = "DELETE FROM records WHERE position IN (SELECT position FROM records WHERE name = ? AND seq >= ? LIMIT ?)"


class Extension(NamedTuple):
    """A log whose last record is `expected` is to have `lines` from `seq` on."""

    table: str
    expected: bytes | None
    seq: int
    lines: Sequence[bytes]


class Bulk:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sql = database.connection

    async def extend(
        self, table: str, seq: int, lines: Iterable[bytes], also: Callable[[], None] | None = None
    ) -> None:
        """Add the lines, all or none. `also` runs in the transaction that makes them visible."""
        await self.purge(table)
        key, claim = schema.HIDDEN + table, b"%d %s" % (seq, os.urandom(8).hex().encode())

        def add(first: int, batch: list[bytes], is_last: bool) -> None:
            if self._one(schema.GET, key) != (claim if first > seq else None):
                raise Conflict
            if first == seq > 0 and not self._one(schema.READ, table, seq - 1, 1):
                raise Conflict
            self._insert("imported" if is_last else "skip", table, first, batch)
            self._sql.execute(*((schema.DELETE, (key,)) if is_last else (schema.PUT, (key, claim))))
            if is_last and also:
                also()

        try:
            first = seq
            for batch, is_last in _batches(lines):
                await self._database.transact(add, first, batch, is_last)
                first += len(batch)
                await asyncio.sleep(0 if is_last else _BETWEEN_BATCHES)
        except Exception:
            with contextlib.suppress(Refused):
                if await self._value(key) == claim:
                    await self.purge(table)
            raise

    async def remove(self, table: str, expected: bytes | None) -> None:
        """Delete a table whose last record is `expected`, and its values."""
        await self._database.transact(self._withdraw, table, expected, None)
        await self._erase(table)

    async def rename(self, old: str, new: str, expected: bytes) -> None:
        """Move a table whose last record is `expected`, and its values."""
        await self.extend(new, 0, self._lines(old), lambda: self._withdraw(old, expected, new))
        await self._erase(old)

    async def extend_all(self, logs: Sequence[Extension], values: Mapping[str, bytes | None]) -> None:
        """A restore, which is one transaction so that it changes every table or none. A value of None is deleted."""
        for log in logs:
            await self.purge(log.table)

        def change() -> None:
            for table, expected, seq, lines in logs:
                self._require_last(table, expected)
                self._insert("imported", table, seq, lines)
            for key, value in values.items():
                self._sql.execute(*((schema.DELETE, (key,)) if value is None else (schema.PUT, (key, value))))

        await self._database.transact(change)

    async def purge(self, table: str) -> bool:
        """Delete the table's hidden rows, which ends any import that is adding them. False if there were none."""
        key = schema.HIDDEN + table

        def delete_some() -> None:
            if marker := self._one(schema.GET, key):
                first = marker.split()[0]
                self._notify("skip", table)
                done = self._sql.execute(_PURGE, (table, int(first), BATCH_ROWS)).rowcount < BATCH_ROWS
                self._sql.execute(*((schema.DELETE, (key,)) if done else (schema.PUT, (key, first))))

        found = False
        while await self._value(key):
            found = True
            await self._database.transact(delete_some)
            await asyncio.sleep(_BETWEEN_BATCHES)
        return found

    def news_in(self, position: int, notice: bytes) -> tuple[int, list[tuple[str, bytes]]]:
        """The last position that a notice covers, and what a follower is given for it."""
        kind, table, rows = notice.decode().split()
        end = position + int(rows)
        if kind == "imported":
            found = self._database.read("SELECT CAST(record AS BLOB) FROM records WHERE position = ?", (end,))
            return end, [(table, LastImportedLine(line)) for (line,) in found]
        return end, [(table, LogRemoved())] if kind == "removed" else []

    def _withdraw(self, table: str, expected: bytes | None, heir: str | None) -> None:
        """Hide a table's log, and delete its values or give them to the table `heir`."""
        self._require_last(table, expected)
        self._sql.execute(schema.PUT, (schema.HIDDEN + table, b"0"))
        self._notify("removed", table)
        # The heir's own values go, or a setting left under its name could open the table to outsiders.
        self._sql.executemany(schema.DELETE, [(key,) for key in self._keys_of(heir or table)])
        if heir:
            moves = [(keys.moved(key, heir), key) for key in self._keys_of(table)]
            self._sql.executemany("UPDATE beside SET key = ? WHERE key = ?", moves)

    def _keys_of(self, table: str) -> list[str]:
        return [key for (key,) in self._sql.execute("SELECT key FROM beside") if keys.table_of(key) == table]

    async def _erase(self, table: str) -> None:
        """The WAL's old pages go too, or a later salvage would find the table in them. It is gone in any case."""
        with contextlib.suppress(Refused):
            await self.purge(table)
            await self._database.empty_the_wal()

    def _require_last(self, table: str, expected: bytes | None) -> None:
        if self._one(schema.LAST, table) != expected:
            raise Conflict

    def _insert(self, kind: Literal["imported", "skip"], table: str, seq: int, lines: Sequence[bytes]) -> None:
        self._notify(kind, table, len(lines))
        self._sql.executemany(schema.INSERT, ((table, n, line) for n, line in enumerate(lines, seq)))

    def _notify(self, kind: Literal["imported", "removed", "skip"], table: str, rows: int = 0) -> None:
        """The notice covers the `rows` that follow it."""
        (end,) = self._sql.execute(schema.END).fetchone()
        self._sql.execute(schema.INSERT, ("", end + 1, f"{kind} {table} {rows}".encode()))

    def _lines(self, table: str) -> Iterator[bytes]:
        for start in count(0, BATCH_ROWS):
            page = self._database.read(schema.READ, (table, start, BATCH_ROWS))
            yield from (line for (line,) in page)
            if len(page) < BATCH_ROWS:
                return

    def _one(self, query: str, *values: object) -> bytes | None:
        return next((row[0] for row in self._database.read(query, values)), None)

    async def _value(self, key: str) -> bytes | None:
        return await while_busy(lambda: self._one(schema.GET, key))


def _batches(lines: Iterable[bytes]) -> Iterator[tuple[list[bytes], bool]]:
    """Each batch, and whether it is the last."""
    batch: list[bytes] = []
    size = 0
    for line in lines:
        if size >= BATCH_BYTES or len(batch) >= BATCH_ROWS:
            yield batch, False
            batch, size = [], 0
        batch.append(line)
        size += len(line)
    if batch:
        yield batch, True
