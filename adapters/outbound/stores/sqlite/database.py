"""One connection to a store's file, which writes only while the file is sound.

Calls run on the event loop: handing each commit to a thread would be a large part of its cost.
So that waiting for another process blocks nobody, a busy file is retried with `asyncio.sleep`.
"""

import asyncio
import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.outbound.stores.sqlite import files, refusals, schema, swap, wal
from doomclock.adapters.outbound.stores.sqlite.files import WAL_LIMIT, FileWatch
from doomclock.adapters.outbound.stores.sqlite.refusals import Busy, Damaged, Unavailable
from doomclock.adapters.outbound.stores.sqlite.waits import at_least_a_tick
from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 4.0
ROOM = 1024 * 1024
_RETRY = at_least_a_tick(0.001)

_SETTINGS = (
    # NORMAL could lose acknowledged commands in a power cut, and on macOS so could a plain fsync.
    "PRAGMA synchronous = FULL",
    "PRAGMA fullfsync = ON",
    # A deleted table or seat leaves no bytes behind for a salvage to find.
    "PRAGMA secure_delete = ON",
    # `_checkpoint` does this instead, whenever the WAL has outgrown the size that it is cut back to.
    "PRAGMA wal_autocheckpoint = 0",
    f"PRAGMA journal_size_limit = {WAL_LIMIT}",
)

T = TypeVar("T")
_OPEN: "WeakKeyDictionary[Database, Path]" = WeakKeyDictionary()


async def while_busy(action: Callable[[], T]) -> T:
    """The result of `action`, which is tried again while another process holds the store's lock."""
    give_up = time.monotonic() + TIMEOUT
    while True:
        try:
            return action()
        except Busy:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(_RETRY)


class Database:
    """Once `damage` is known, reads go on as far as they can, and nothing more is written."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.connection = connection
        self.damage: Damaged | None = None
        self.disk_has_failed = False
        self._files: FileWatch | None = None
        _OPEN[self] = path.resolve()

    @classmethod
    async def open(cls, path: Path, *, read_only: bool = False) -> Self:
        try:
            swap.finish(path)
            _require_a_whole_wal(path)
            await while_busy(lambda: files.require_safe_to_open(path))
            database = cls(path, _connect(path, read_only))
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(path, f"cannot be opened: {getattr(error, 'strerror', error)}") from None
        await database._prepared()
        if not read_only:
            database._files = FileWatch(path, database.connection)
        return database

    @classmethod
    async def temporary(cls, folder: Path) -> Self:
        """In a file that has no name. `folder` stands for it in refusals."""
        return await cls(folder, sqlite3.connect("", isolation_level=None))._prepared()

    def read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return self._run(lambda: self.connection.execute(query, values).fetchall())

    def write(self, action: Callable[[], T], *, single: bool = False) -> T:
        """Run `action` in a transaction, which a `single` statement is by itself, and sync it."""

        def commit() -> T:
            self._require_sound()
            if single:
                result = action()
            else:
                with self.connection:
                    self.connection.execute("BEGIN IMMEDIATE")
                    result = action()
            self.disk_has_failed = False
            if self._files and self._files.wal_is_full():
                self._checkpoint()
                self._files.check(trusting=True)
            return result

        return self._run(commit)

    async def transact(self, action: Callable[..., object], *arguments: object) -> None:
        """Run `action` in a transaction of its own. A row that a constraint refuses undoes it, as a `Conflict`."""
        try:
            await while_busy(lambda: self.write(lambda: action(*arguments)))
        except sqlite3.IntegrityError:
            raise Conflict from None

    async def empty_the_wal(self) -> None:
        """This kind of checkpoint takes the write lock itself, so it needs no guard.

        Other processes read the store through when they see its WAL shrink, so a large store's is left as it is.
        """

        def attempt() -> None:
            if self.read("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                raise Busy(self.path, "is being read by another program")
            if self._files:
                self._files.wal_is_full()
                self._files.check(trusting=True)

        if self._pragma("page_count") * self._pragma("page_size") <= files.QUICK_TO_VERIFY:
            await while_busy(attempt)

    def verify(self) -> None:
        if not self._run(lambda: files.is_sound(self.connection)):
            self.damage = Damaged(self.path)
            raise self.damage

    def require_room(self) -> None:
        if files.free_bytes(self.path.resolve().parent) < ROOM:
            raise Unavailable(self.path, refusals.FULL)

    def check_files(self) -> None:
        """For idle times: records that only a deleted WAL holds are saved as soon as that is seen."""
        if files.CAN_VANISH:
            with contextlib.suppress(Refused):
                self._run(self._require_sound)

    def close(self) -> None:
        if self._files:
            with contextlib.suppress(Refused, sqlite3.Error):  # A store that was moved takes its newest records along.
                self._files.check(trusting=True)
            self._files.close()
        with contextlib.ExitStack() as stack:
            if self.damage and self.path.is_file() and files.sidecars(self.path)[0].exists():
                # The last writer to close deletes the WAL, whose older frames may hold what the database has lost.
                with contextlib.suppress(sqlite3.Error, OSError):
                    reader = stack.enter_context(contextlib.closing(_connect(self.path, read_only=True)))
                    reader.execute("PRAGMA schema_version")
            self.connection.close()
        _OPEN.pop(self, None)

    def _require_sound(self) -> None:
        if self.damage:
            raise self.damage.with_traceback(None)
        if self._files:
            self._files.check()

    def _checkpoint(self) -> None:
        """Copy the WAL into the database while a second connection keeps every writer out.

        Before 3.51.3, SQLite can lose records if another process commits just as a checkpoint begins.
        If either step fails, the records are safe in the WAL, and the next write tries again.
        """
        with contextlib.suppress(sqlite3.OperationalError), contextlib.closing(_connect(self.path)) as guard:
            guard.execute("BEGIN IMMEDIATE")
            self.connection.execute("PRAGMA wal_checkpoint")

    def _run(self, action: Callable[[], T]) -> T:
        try:
            try:
                return action()
            except sqlite3.IntegrityError:
                raise
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                self.disk_has_failed |= refusals.code_of(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
                raise refusals.explained(self.path, error) from None
        except Damaged as damage:
            self.damage = damage
            raise

    async def _prepared(self) -> Self:
        try:
            await while_busy(lambda: self._run(self._prepare))
        except BaseException:
            self.close()
            raise
        return self

    def _prepare(self) -> None:
        # SQLite takes a file of one byte for an empty one.
        if self._is_blank() and self.path.stat().st_size != 1:
            self.connection.execute("PRAGMA journal_mode = WAL")
            with self.connection:
                self.connection.execute("BEGIN IMMEDIATE")
                for statement in schema.CREATE if self._is_blank() else ():  # Another process may have been quicker.
                    self.connection.execute(statement)
        refusals.require_known_format(self.path, self.connection)
        for setting in _SETTINGS:
            self.connection.execute(setting)

    def _is_blank(self) -> bool:
        return self._pragma("schema_version") == 0 and self._pragma("application_id") == 0

    def _pragma(self, name: str) -> int:
        return int(self.read(f"PRAGMA {name}")[0][0])


def _require_a_whole_wal(path: Path) -> None:
    """After a crash, SQLite would drop every commit beyond a flaw in the WAL, and later ones would overwrite them.

    The check opens the files, which would drop any locks that this process has on them.
    """
    crashed = any(map(Path.exists, files.sidecars(path))) and path.resolve() not in [*_OPEN.values()]
    if crashed and not swap.is_in_use(path) and wal.has_lost_commits(path):
        raise Damaged(path, wal.DAMAGED)


def _connect(path: Path, read_only: bool = False) -> sqlite3.Connection:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # The log holds the GM's secrets.
    has_wal = files.sidecars(path)[0].exists()
    # In a folder that cannot be written, WAL has nowhere for its index; with no writer about, it needs none.
    if not os.access(path.parent, os.W_OK) and not has_wal:
        return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, isolation_level=None)
    if read_only and has_wal:  # Any other connection would write the WAL into the database as it closes.
        return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=0, isolation_level=None)
    return sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)
