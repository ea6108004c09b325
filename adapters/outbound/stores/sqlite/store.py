"""The event store and the key-value store, as two tables of one database."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.outbound.stores.keys import RENAMED
from doomclock.adapters.outbound.stores.sqlite import schema
from doomclock.adapters.outbound.stores.sqlite.bulk import Bulk
from doomclock.adapters.outbound.stores.sqlite.database import Database, while_busy
from doomclock.adapters.outbound.stores.sqlite.group_commit import GroupCommit
from doomclock.adapters.outbound.stores.sqlite.waits import at_least_a_tick
from doomclock.domain.kernel.refusal import Refused

POLL = at_least_a_tick(0.01)
_NEWS = "SELECT position, name, CAST(record AS BLOB) FROM records WHERE position > ? ORDER BY position LIMIT 256"


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self.path = database.path
        self.bulk = Bulk(database)
        self._database = database
        self._db = database.connection
        self._commits = GroupCommit(database)
        self._followers: list[asyncio.Event] = []

    @classmethod
    async def open(cls, path: Path) -> Self:
        """Open or create the store at `path`."""
        return cls(await Database.open(path))

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        if not seq and (new := await self.get(RENAMED + table)):  # An old link would quietly start a second game.
            way = f"Use the new name, or free the old one with: doomclock tables delete {table}"
            raise Refused("unknown_name", f'The table "{table}" has been renamed "{new.decode()}". {way}')
        try:
            await self._append(table, seq, lines, after)
        except Conflict:
            if not await self.bulk.purge(table):  # Play wins over an import that has not finished.
                raise
            await self._append(table, seq, lines, after)
        for follower in self._followers:
            follower.set()

    async def extend(self, table: str, seq: int, lines: Iterable[bytes]) -> None:
        await self.bulk.extend(table, seq, lines)

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        return await self._column(schema.READ, table, start, limit)

    async def last(self, table: str) -> bytes | None:
        return next(iter(await self._column(schema.LAST, table)), None)

    async def tables(self) -> list[str]:
        return await self._column(schema.TABLES)

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        (position,) = await self._column(schema.END)
        return self._records_after(position)

    async def get(self, key: str) -> bytes | None:
        return next(iter(await self._column(schema.GET, key)), None)

    async def put(self, key: str, value: bytes) -> None:
        await self._commits.write(schema.PUT, (key, value))

    async def delete(self, key: str) -> None:
        await self._commits.write(schema.DELETE, (key,))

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

    async def _append(self, table: str, seq: int, lines: Sequence[bytes], after: bytes | None) -> None:
        if len(lines) == 1:
            await self._commits.write(schema.APPEND, (table, seq, lines[0], after))
        else:
            rows = [(table, n, line, after if n == seq else None) for n, line in enumerate(lines, seq)]
            await self._database.transact(self._db.executemany, schema.APPEND, rows)

    async def _records_after(self, position: int) -> AsyncIterator[tuple[str, bytes]]:
        """This connection's appends wake the follower at once; anything else is found by the next poll."""
        woken = asyncio.Event()
        self._followers.append(woken)
        try:
            while True:
                woken.clear()
                before, news = position, list[tuple[str, bytes]]()
                with contextlib.suppress(Refused):
                    position, news = self._news(position)
                for each in news:
                    yield each
                if not news:
                    self._database.check_files()
                poll = asyncio.get_running_loop().call_later(0 if position > before + 1 else POLL, woken.set)
                await woken.wait()
                poll.cancel()
        finally:
            self._followers.remove(woken)

    def _news(self, position: int) -> tuple[int, list[tuple[str, bytes]]]:
        """Some of what follows a position, and the position that it reaches."""
        news: list[tuple[str, bytes]] = []
        for found, table, line in self._database.read(_NEWS, (position,)):
            if found > position:
                position, given = (found, [(table, line)]) if table else self.bulk.news_in(found, line)
                news += given
        return position, news

    async def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in await while_busy(lambda: self._database.read(query, values))]
