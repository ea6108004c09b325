"""The event store and the key-value store, as two tables of one database."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from doomclock.adapters.application.ports import Conflict, ImportEnd
from doomclock.adapters.outbound.stores.sqlite.database import Database, patiently
from doomclock.adapters.outbound.stores.sqlite.group_commit import GroupCommit
from doomclock.adapters.outbound.stores.sqlite.waits import at_least_a_tick
from doomclock.domain.kernel.refusal import Refused

POLL = at_least_a_tick(0.01)

_INSERT = "INSERT INTO records (name, seq, record) VALUES (?, ?, ?)"
_PUT = "INSERT OR REPLACE INTO beside VALUES (?, ?)"
_LINES = "SELECT CAST(record AS BLOB) FROM records"  # A row that was edited by hand has become text.
_END = "SELECT coalesce(max(position), 0) FROM records"
# Hops along the index from one name to the next, where DISTINCT would read every record.
_TABLES = """WITH RECURSIVE names (name) AS (
    SELECT min(name) FROM records
    UNION ALL SELECT (SELECT min(name) FROM records WHERE name > names.name) FROM names WHERE name IS NOT NULL
) SELECT name FROM names WHERE name IS NOT NULL"""
# An import leaves the position of its last record under the key `import.<the position of its first>`.
_NEWS = """SELECT position, name, CAST(record AS BLOB), CAST(value AS INTEGER)
    FROM records LEFT JOIN beside ON key = 'import.' || position WHERE position > ? ORDER BY position LIMIT 256"""


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._db = database.connection
        self._commits = GroupCommit(database)
        self._followers: set[asyncio.Event] = set()

    @classmethod
    async def open(cls, path: Path | None) -> Self:
        """Open or create the store at `path`. With None it is in memory, and gone when closed."""
        return cls(await Database.open(path))

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> bool:
        if len(lines) == 1:
            return self._told(await self._commits.write(_INSERT, (table, seq, lines[0])))
        return await self._all_or_none(lambda: self._insert(table, seq, lines))

    async def extend(self, table: str, seq: int, lines: Callable[[], Iterable[bytes]]) -> bool:
        def insert_and_mark() -> None:
            (before,) = self._db.execute(_END).fetchone()
            if added := self._insert(table, seq, lines()):
                self._db.execute(_PUT, (f"import.{before + 1}", b"%d" % (before + added)))

        return await self._all_or_none(insert_and_mark)

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        return await self._column(f"{_LINES} WHERE name = ? AND seq >= ? ORDER BY seq LIMIT ?", table, start, limit)

    async def last(self, table: str) -> bytes | None:
        return next(iter(await self._column(f"{_LINES} WHERE name = ? ORDER BY seq DESC LIMIT 1", table)), None)

    async def tables(self) -> list[str]:
        return await self._column(_TABLES)

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        (position,) = await self._column(_END)
        return self._records_after(position)

    async def get(self, key: str) -> bytes | None:
        return next(iter(await self._column("SELECT CAST(value AS BLOB) FROM beside WHERE key = ?", key)), None)

    async def put(self, key: str, value: bytes) -> None:
        await self._commits.write(_PUT, (key, value))

    async def delete(self, key: str) -> None:
        await self._commits.write("DELETE FROM beside WHERE key = ?", (key,))

    async def keys(self, prefix: str) -> list[str]:
        return await self._column(
            "SELECT key FROM beside WHERE key >= ? AND key < ? ORDER BY key", prefix, f"{prefix}\x7f"
        )

    async def check(self) -> None:
        if self._database.disk_has_failed:  # Only a real write shows whether it still does.
            await self.put("check", os.urandom(8))
        await self.delete("")  # Needs sound files and the write lock, and changes nothing.
        self._database.require_room()

    async def close(self) -> None:
        self._database.close()

    def _insert(self, table: str, seq: int, lines: Iterable[bytes]) -> int:
        return self._db.executemany(_INSERT, ((table, n, line) for n, line in enumerate(lines, seq))).rowcount

    async def _all_or_none(self, action: Callable[[], object]) -> bool:
        return self._told(await patiently(lambda: self._commits.write_apart(action)))

    def _told(self, appended: bool) -> bool:
        if not appended:
            raise Conflict
        for follower in self._followers:
            follower.set()
        return appended

    async def _records_after(self, position: int) -> AsyncIterator[tuple[str, bytes]]:
        """This connection's appends wake the follower at once; another process's are found by the next poll."""
        woken = asyncio.Event()
        self._followers.add(woken)
        try:
            while True:
                woken.clear()
                news = []
                with contextlib.suppress(Refused):
                    news = self._news(position)
                for position, table, line in news:  # noqa: B007
                    yield table, line
                if not news:
                    self._database.look_after()
                poll = asyncio.get_running_loop().call_later(0 if len(news) > 1 else POLL, woken.set)
                await woken.wait()
                poll.cancel()
        finally:
            self._followers.discard(woken)

    def _news(self, after: int) -> list[tuple[int, str, bytes]]:
        news: list[tuple[int, str, bytes]] = []
        for position, table, line, import_end in self._database.read(_NEWS, (after,)):
            if import_end and (last := self._database.read(f"{_LINES} WHERE position = ?", (import_end,))):
                return [*news, (import_end, table, ImportEnd(last[0][0]))]
            news.append((position, table, line))
        return news

    async def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in await patiently(lambda: self._database.read(query, values))]
