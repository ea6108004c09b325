"""Notices what happens to a store's three files behind SQLite's back: the database, its WAL and the WAL's index.

SQLite holds them open and caches their pages, so it goes on committing to files that were deleted or cut short.
"""

import contextlib
import os
import shutil
import sqlite3
import sys
import time
from pathlib import Path

from doomclock.adapters.outbound.stores.sqlite.refusals import Busy, Damaged, Unavailable, code_of

WAL_LIMIT = 4 * 1024 * 1024
QUICK_TO_VERIFY = 8 * 1024 * 1024  # A larger store is read through in the background, so that no command waits.
MAGIC = b"SQLite format 3\0"
CAN_VANISH = sys.platform != "win32"  # Windows lets nobody move or delete a file that SQLite has open.
_RESTART = "Stop every program that has it open, and start again"


def sidecars(path: Path) -> tuple[Path, Path]:
    real = os.path.realpath(path)
    return Path(f"{real}-wal"), Path(f"{real}-shm")


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def is_sound(connection: sqlite3.Connection, *, thoroughly: bool = False) -> bool:
    """Reads every page, from the disk and not from the cache. A thorough check compares the indexes with the rows."""
    check = "integrity_check" if thoroughly else "quick_check"
    try:
        connection.execute("PRAGMA shrink_memory")
        return bool(connection.execute(f"PRAGMA {check}(1)").fetchall() == [("ok",)])
    except sqlite3.DatabaseError as error:
        if code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        raise
    except UnicodeDecodeError:  # SQLite's complaint quotes a schema that is garbled.
        return False


def require_safe_to_open(path: Path) -> None:
    """Opening the store would itself do harm if its WAL and its database have been parted."""
    wal, index = sidecars(path)
    logged, kept = _stat(str(wal)), _stat(str(path))
    if not (kept and kept.st_size) and logged and logged.st_size:  # SQLite would delete the WAL.
        raise Damaged(path, "has been emptied" if kept else "is gone, and only its -wal file is left")
    if not (CAN_VANISH and kept) or (logged and index.exists()):
        return
    # With a sidecar missing, nobody should have the store open. A second WAL would fork the logs.
    try:
        with contextlib.closing(sqlite3.connect(path.absolute(), timeout=0)) as probe:
            probe.execute("PRAGMA locking_mode = EXCLUSIVE")
            probe.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if code_of(error) == sqlite3.SQLITE_BUSY:
            cause = "is locked by another program, or is open in one whose -wal or -shm file has been removed"
            raise Busy(path, f"{cause}. Stop that program and try again") from None


class FileWatch:
    """Checks the files before each commit: four system calls, unless they give a reason to read the store through."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path = path
        self._connection = connection
        wal, index = map(str, sidecars(path))
        self._main_name, self._index_name = str(path.absolute()), index
        self._main, self._index = _stat(self._main_name), _stat(index)
        self._wal = _Wal(wal) if _stat(wal) else None  # A store that is read-only, or not in WAL mode, has none.
        self._wal_size = 0
        self._verified = False

    def check(self, *, trusting: bool = False) -> None:
        """Raises if the store is damaged. A `trusting` check takes a change in the database for this process's own."""
        main, index = _stat(self._main_name), _stat(self._index_name)
        if not (main and self._main and os.path.samestat(main, self._main)):
            way = "download a backup from the console before you stop doomclock, and give it to `doomclock restore`"
            raise self._parted(f"has been moved or deleted. Put it back or, if it is gone, {way}")
        if main.st_size < self._main.st_size:
            raise Damaged(self._path, "has been cut short or replaced")
        if self._index and not (index and os.path.samestat(index, self._index)):
            raise self._parted(f"has lost its -shm file. {_RESTART}")
        if self._wal and not self._wal.is_in_place():
            raise self._parted(f"has lost its -wal file. {_RESTART}")
        if index and self._index and index.st_size < self._index.st_size:
            raise Unavailable(self._path, f"has had its -shm file cut short. {_RESTART}")
        wal_size = self._wal.size() if self._wal else 0
        shrunk = wal_size < min(self._wal_size, WAL_LIMIT)  # Another program's checkpoint may do that, and no harm.
        touched = not trusting and (not self._verified or main.st_mtime_ns != self._main.st_mtime_ns)
        if (shrunk or (touched and main.st_size <= QUICK_TO_VERIFY)) and not is_sound(self._connection):
            raise Damaged(self._path)
        self._main, self._index, self._wal_size, self._verified = main, index, wal_size, True

    def wal_is_full(self) -> bool:
        """To be asked after each commit, which also keeps its size in mind for the next check."""
        self._wal_size = self._wal.size() if self._wal else 0
        return self._wal_size > WAL_LIMIT

    def close(self) -> None:
        if self._wal:
            self._wal.file.close()
            self._wal = None

    def _parted(self, cause: str) -> Unavailable:
        """The newest records are in a WAL that no other process will find, so they are written through at once."""
        with contextlib.suppress(sqlite3.Error):
            self._connection.execute("PRAGMA wal_checkpoint")
        return Unavailable(self._path, cause)


class _Wal:
    """Seldom uses `stat`, after which Linux gives the next write a fresh timestamp that its sync must then save too.

    SQLite keeps no lock on this file, so unlike the other two it is safe to open and close.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self.file = open(name, "rb", buffering=0)  # noqa: PTH123, SIM115
        self._identity = os.fstat(self.file.fileno())
        self._trusted_until = 0.0

    def size(self) -> int:
        return self.file.seek(0, os.SEEK_END)

    def is_in_place(self) -> bool:
        if (now := time.monotonic()) < self._trusted_until:
            return os.access(self._name, os.F_OK)
        if in_place := bool((found := _stat(self._name)) and os.path.samestat(found, self._identity)):
            self._trusted_until = now + 0.05
        return in_place


def _stat(name: str) -> os.stat_result | None:
    try:
        return os.stat(name)  # noqa: PTH116  This runs on every commit, and `Path` would double its cost.
    except OSError:
        return None
