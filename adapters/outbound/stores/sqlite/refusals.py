"""What a user is told when a SQLite store cannot do its part."""

import sqlite3

from doomclock.domain.kernel.refusal import Refused

FULL = "cannot grow, because the disk is full. Free some space and try again"
_CAUSES = {
    sqlite3.SQLITE_READONLY: "is read-only. Make the file and its folder writable, or copy it elsewhere",
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk may be full or failing",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that you can write to",
}


class Unavailable(Refused):
    """`cause` says what is wrong and then, after a full stop, what to do. `what` is the first part alone."""

    def __init__(self, store: object, cause: str) -> None:
        super().__init__("unavailable", f"The store {store} {cause}.")
        self.what = f"The store {store} {cause.partition('. ')[0]}."


class Busy(Unavailable):
    """Worth another try."""


class TooNew(Unavailable):
    """The file is sound, and a later doomclock wrote it."""


class Damaged(Unavailable):
    def __init__(self, store: object, how: str = "is damaged") -> None:
        way = "`doomclock export` saves what can still be read, and docs/guide/backups.md says how to restore a backup"
        super().__init__(store, f"{how}. {way}")


def code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def explained(store: object, error: sqlite3.Error) -> Unavailable:
    code = code_of(error)
    if code == sqlite3.SQLITE_BUSY:
        return Busy(store, "is locked by another program. Try again")
    if code == sqlite3.SQLITE_CORRUPT:
        return Damaged(store)
    if code == sqlite3.SQLITE_NOTADB:
        return Damaged(store, "is not a doomclock store, or its start is damaged. The file is untouched")
    return Unavailable(store, _CAUSES.get(code, f"failed: {error}"))
