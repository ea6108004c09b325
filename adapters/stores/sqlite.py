"""Logs in one SQLite file, which any number of processes may share.

Calls run on the event loop: handing each commit to a thread would be a large part of its cost.
So that waiting for another process blocks nobody, a busy file is retried with `asyncio.sleep`.
"""

import asyncio
import contextlib
import os
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from doomclock.domain.refusal import Refused

APPLICATION_ID = int.from_bytes(b"DOOM")
SCHEMA_VERSION = 1
PATIENCE = 4.0
POLL = 0.01
_ROOM = 1024 * 1024

_SCHEMA = (
    """CREATE TABLE records (
        position INTEGER PRIMARY KEY, name TEXT NOT NULL, seq INTEGER NOT NULL, record BLOB NOT NULL, UNIQUE (name, seq)
    )""",
    "CREATE TABLE beside (key TEXT PRIMARY KEY, value BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_INSERT = "INSERT INTO records (name, seq, record) VALUES (?, ?, ?)"
_LINES = "SELECT CAST(record AS BLOB) FROM records"  # A row that was edited by hand has become text.
# Hops along the index from one name to the next, where DISTINCT would read every record.
_TABLES = """WITH RECURSIVE names (name) AS (
    SELECT min(name) FROM records
    UNION ALL SELECT (SELECT min(name) FROM records WHERE name > names.name) FROM names WHERE name IS NOT NULL
) SELECT name FROM names WHERE name IS NOT NULL"""
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a doomclock store. Choose another path; the file is untouched",
    sqlite3.SQLITE_READONLY: "is read-only. Make the file and its folder writable, or copy it elsewhere",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk may be full or failing",
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that you can write to",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a backup, or import an export into a new store",
}

T = TypeVar("T")


class SqliteStore:
    def __init__(self, path: Path | None, connection: sqlite3.Connection) -> None:
        self._path = path
        self._db = connection
        self._file = path and _identity(path)
        self._followers: set[asyncio.Event] = set()

    @classmethod
    async def open(cls, path: Path | None) -> Self:
        """Open or create the store at `path`. With None it is in memory, and gone when closed."""
        try:
            store = cls(path, _connect(path))
        except (OSError, sqlite3.Error) as error:
            raise Refused(
                "unavailable", f"The store {path} cannot be opened: {getattr(error, 'strerror', error)}."
            ) from None
        try:
            await store._attempt(store._prepare)
        except BaseException:
            await store.close()
            raise
        return store

    async def append(self, table: str, seq: int, lines: Sequence[bytes]) -> bool:
        if len(lines) != 1:
            return await self.extend(table, seq, lambda: lines)
        return await self._insert(lambda: self._db.execute(_INSERT, (table, seq, lines[0])))  # Its own transaction.

    async def extend(self, table: str, seq: int, lines: Callable[[], Iterable[bytes]]) -> bool:
        def all_or_none() -> None:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                self._db.executemany(_INSERT, ((table, n, line) for n, line in enumerate(lines(), seq)))

        return await self._insert(all_or_none)

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        return await self._column(f"{_LINES} WHERE name = ? AND seq >= ? ORDER BY seq LIMIT ?", table, start, limit)

    async def last(self, table: str) -> bytes | None:
        return next(iter(await self._column(f"{_LINES} WHERE name = ? ORDER BY seq DESC LIMIT 1", table)), None)

    async def tables(self) -> list[str]:
        return await self._column(_TABLES)

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        (position,) = await self._column("SELECT coalesce(max(position), 0) FROM records")
        return self._records_after(position)

    async def get(self, key: str) -> bytes | None:
        return next(iter(await self._column("SELECT value FROM beside WHERE key = ?", key)), None)

    async def put(self, key: str, value: bytes) -> None:
        await self._column("INSERT OR REPLACE INTO beside VALUES (?, ?)", key, value)

    async def delete(self, key: str) -> None:
        await self._column("DELETE FROM beside WHERE key = ?", key)

    async def keys(self, prefix: str) -> list[str]:
        return await self._column(
            "SELECT key FROM beside WHERE key >= ? AND key < ? ORDER BY key", prefix, f"{prefix}\x7f"
        )

    async def check(self) -> None:
        self._require_in_place()
        if self._path and shutil.disk_usage(self._path).free < _ROOM:
            raise Refused("unavailable", f"The store {self._path} {_CAUSES[sqlite3.SQLITE_FULL]}.")
        await self.delete("")  # Needs the write lock, and changes nothing.

    async def close(self) -> None:
        self._has_moved()
        self._db.close()

    async def _insert(self, write: Callable[[], object]) -> bool:
        self._require_in_place()
        try:
            await self._attempt(write)
        except sqlite3.IntegrityError:  # The unique index has found `seq` taken.
            return False
        for follower in self._followers:
            follower.set()
        return True

    async def _records_after(self, position: int) -> AsyncIterator[tuple[str, bytes]]:
        """This connection's appends wake the follower at once; another process's are found by the next poll."""
        query = (
            "SELECT position, name, CAST(record AS BLOB) FROM records WHERE position > ? ORDER BY position LIMIT 256"
        )
        woken = asyncio.Event()
        self._followers.add(woken)
        try:
            while True:
                woken.clear()
                self._has_moved()
                rows = []
                with contextlib.suppress(sqlite3.OperationalError):
                    rows = self._db.execute(query, (position,)).fetchall()
                for position, table, line in rows:  # noqa: B007
                    yield table, line
                poll = asyncio.get_running_loop().call_later(0 if len(rows) > 1 else POLL, woken.set)
                await woken.wait()
                poll.cancel()
        finally:
            self._followers.discard(woken)

    def _has_moved(self) -> bool:
        """If so, its newest records are in a WAL that stayed behind, and are at once written through to the file."""
        if not self._path or _identity(self._path) == self._file:
            return False
        with contextlib.suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint")
        return True

    def _require_in_place(self) -> None:
        if self._has_moved():
            way = "Put it back or, if it is gone, download the log from the console before stopping the service."
            raise Refused("unavailable", f"The store {self._path} has been moved or deleted. {way}")

    def _prepare(self) -> None:
        # SQLite takes a file of one byte for an empty one.
        if self._is_blank() and not (self._path and self._path.stat().st_size == 1):
            self._db.execute("PRAGMA journal_mode = WAL")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if self._is_blank() else ():  # Another process may have been quicker.
                    self._db.execute(statement)
        if self._pragma("application_id") != APPLICATION_ID:
            raise Refused("unavailable", f"The store {self._path} {_CAUSES[sqlite3.SQLITE_NOTADB]}.")
        if (version := self._pragma("user_version")) > SCHEMA_VERSION:
            message = f"has format version {version}, and this doomclock reads version {SCHEMA_VERSION}"
            raise Refused(
                "unavailable", f"The store {self._path} {message}. It is from a newer doomclock: upgrade to open it."
            )
        # NORMAL could lose acknowledged commands in a power cut, and on macOS so could a plain fsync.
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")

    def _is_blank(self) -> bool:
        return self._pragma("schema_version") == 0 and self._pragma("application_id") == 0

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    async def _column(self, query: str, *values: object) -> list[Any]:
        return await self._attempt(lambda: [row[0] for row in self._db.execute(query, values).fetchall()])

    async def _attempt(self, action: Callable[[], T]) -> T:
        give_up = time.monotonic() + PATIENCE
        while True:
            try:
                return action()
            except sqlite3.IntegrityError:
                raise
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise Refused(
                        "unavailable", f"The store {self._path} {_CAUSES.get(code, f'failed: {error}')}."
                    ) from None
            await asyncio.sleep(0.001)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _connect(path: Path | None) -> sqlite3.Connection:
    if path is None:
        return sqlite3.connect(":memory:", isolation_level=None)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # The log holds the GM's secrets.
    # In a folder that cannot be written, WAL has nowhere for its index; with no writer about, it needs none.
    if not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists():
        return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, isolation_level=None)
    return sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)
