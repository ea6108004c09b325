"""Writes a backup: a SQLite store in one file, checked and sealed before it gets its name.

The seal is a checksum of every record and value. A backup can be played on like any store, so triggers take the seal
off at its first change.
"""

import asyncio
import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.files import atomic
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, files, refusals, schema
from doomclock.adapters.outbound.stores.sqlite.database import ROOM
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import NO_RECORD, digest

SEAL = "_seal"
PAGE = 512
_TRIGGERS = {
    "unseal_on_record": "AFTER INSERT ON records",
    "unseal_on_put": f"AFTER INSERT ON beside WHEN new.key != '{SEAL}' AND new.key NOT LIKE '{keys.SNAPSHOT}%'",
    "unseal_on_delete": "AFTER DELETE ON beside",
}


async def back_up(store: Store, path: Path) -> None:
    """Play goes on meanwhile."""
    if isinstance(store, SqliteStore) and store.path.is_file():  # A deleted one can still be read.
        return await asyncio.to_thread(copy_file, store.path, path)
    with new_database(path) as copy:
        for statement in schema.CREATE:
            copy.execute(statement)
        for table in await store.tables():
            seq, page = 0, [b""] * PAGE
            while len(page) == PAGE:
                page = await store.read(table, seq, PAGE)
                copy.executemany(schema.INSERT, ((table, n, line) for n, line in enumerate(page, seq)))
                seq += len(page)
                await asyncio.sleep(0)
        for key in await store.keys(""):
            if (
                not (keys.is_internal(key) or key.startswith(keys.SNAPSHOT))
                and (value := await store.get(key)) is not None
            ):
                copy.execute(schema.PUT, (key, value))
        return await asyncio.to_thread(_seal, copy, None)


def copy_file(store: Path, path: Path) -> None:
    """Back up a SQLite store, page by page. Raises `Damaged` if the store is."""
    with new_database(path) as copy, reading(store) as source:
        if files.free_bytes(path.parent) < store.stat().st_size + 2 * files.WAL_LIMIT + ROOM:
            raise Refused("unavailable", f"{path} cannot be written: the disk is nearly full.")
        source.execute("BEGIN")
        source.execute("PRAGMA schema_version")  # Holds one snapshot, or each command would start the copy again.
        draft = Path(copy.execute("PRAGMA database_list").fetchone()[2])
        # Synced bit by bit, since one long sync would hold up the store's own.
        source.backup(copy, pages=PAGE, progress=lambda *_: atomic.sync(draft))
        _seal(copy, store)


def verify(store: Path) -> None:
    """Read a store through, and raise `Damaged` if it is."""
    with reading(store) as source:
        source.execute("BEGIN")
        _require_sound(source, store)
        checksum(source, store)


def checksum(database: sqlite3.Connection, store: Path | None) -> bytes:
    """Of every record and value but the snapshots, which have their own. Raises `Damaged` at a broken hash chain."""
    total = hashlib.sha256()
    for (table,) in database.execute(schema.TABLES).fetchall():
        head = NO_RECORD
        for seq, (line,) in enumerate(database.execute(schema.READ, (table, 0, -1))):
            if head.encode() not in line:
                raise Damaged(store or "on JetStream", f'is damaged at record {max(seq - 1, 0)} of "{table}"')
            head = digest(line)
        total.update(f"{table} {head}\n".encode())
    for key, value in database.execute(f"{schema.VALUES} WHERE key NOT LIKE '{keys.SNAPSHOT}%' ORDER BY key"):
        if not keys.is_internal(key):
            total.update(f"{key} {digest(value)}\n".encode())
    return total.hexdigest().encode()


def is_replaceable(path: Path) -> bool:
    """True of a backup that nothing has changed or has open."""
    if files.sidecars(path)[0].exists():
        return False
    with contextlib.suppress(Refused, sqlite3.Error), reading(path) as database:
        return bool(database.execute(schema.GET, (SEAL,)).fetchall())
    return False


@contextlib.contextmanager
def reading(store: Path) -> Iterator[sqlite3.Connection]:
    """A connection of this thread's own, which changes none of the store's files."""
    mode = "mode=ro" if files.sidecars(store)[0].exists() else "immutable=1"
    try:
        with contextlib.closing(sqlite3.connect(f"{store.resolve().as_uri()}?{mode}", uri=True)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            yield connection
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if refusals.code_of(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise  # More likely the disk that is being written to.
        raise refusals.explained(store, error) from None


@contextlib.contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty database that appears at `path` whole, synced and in one file, or not at all."""
    try:
        with atomic.named(path) as draft:
            draft.touch(0o600)
            with contextlib.closing(sqlite3.connect(draft, isolation_level=None, check_same_thread=False)) as database:
                for setting in ("locking_mode = EXCLUSIVE", "journal_mode = OFF", "synchronous = OFF"):
                    database.execute(f"PRAGMA {setting}")
                yield database
                database.execute("PRAGMA journal_mode = WAL")
            atomic.sync(draft)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else "the disk may be full or failing"
        raise Refused("unavailable", f"{path} cannot be written: {cause}.") from None


def _seal(copy: sqlite3.Connection, store: Path | None) -> None:
    _require_sound(copy, store)
    copy.execute("PRAGMA journal_mode = OFF")  # The copied header says WAL, whose last write could fail unnoticed.
    copy.execute(schema.PUT, (SEAL, checksum(copy, store)))
    for name, event in _TRIGGERS.items():
        copy.execute(f"CREATE TRIGGER IF NOT EXISTS {name} {event} BEGIN DELETE FROM beside WHERE key = '{SEAL}'; END")


def _require_sound(database: sqlite3.Connection, store: Path | None) -> None:
    if not files.is_sound(database, thoroughly=True):
        raise Damaged(store)
