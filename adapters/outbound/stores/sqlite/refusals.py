"""What a user is told when a SQLite store cannot do its part."""

import sqlite3
from pathlib import Path

from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.sqlite import schema
from doomclock.domain.kernel.refusal import Refused

_IMPLAUSIBLE_VERSION = 16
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


class Foreign(Unavailable):
    """The file is some other program's database."""


class TooNew(Unavailable):
    """The file is sound, and a later doomclock wrote it."""


class Damaged(Unavailable):
    def __init__(self, store: object, how: str = "is damaged") -> None:
        super().__init__(store, f"{how}. Stop doomclock, and run `{restore_command(store)}`")


def restore_command(store: object, backup: Path | None = None) -> str:
    named = isinstance(store, Path) and store.resolve() != Location().path.resolve()
    return "doomclock restore" + f' "{backup}"' * bool(backup) + f' --store "{store}"' * named


def require_known_format(store: object, connection: sqlite3.Connection) -> None:
    (owner,), (version,) = (
        connection.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if owner != schema.APPLICATION_ID:
        raise Foreign(store, "is not a doomclock store. Choose another path; the file is untouched")
    if not 0 < version < _IMPLAUSIBLE_VERSION:
        raise Damaged(store)
    if version > schema.VERSION:
        cause = f"has format version {version}, and this doomclock reads version {schema.VERSION}"
        raise TooNew(store, f"{cause}. It is from a newer doomclock: upgrade to open it")


def code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def explained(store: object, error: sqlite3.Error | UnicodeDecodeError) -> Unavailable:
    """The statements are fixed, so one that SQLite cannot make sense of has met a garbled schema."""
    code = code_of(error)
    if code == sqlite3.SQLITE_BUSY:
        return Busy(store, "is locked by another program. Try again")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR) or isinstance(error, UnicodeDecodeError):
        return Damaged(store)
    if code == sqlite3.SQLITE_NOTADB:
        return Damaged(store, "is not a doomclock store, or its start is damaged. The file is untouched")
    return Unavailable(store, _CAUSES.get(code, f"failed: {error}"))
