"""Reads a store or a backup into memory, for a restore: whole if it is sound, and otherwise what is left of it.

None of this changes a file. It opens them directly, so this process must not have the store open.
"""

import contextlib
import re
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.sqlite import files, refusals, schema
from doomclock.adapters.outbound.stores.sqlite.carving import Carving
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged, Unavailable

_REVOCATION = re.compile(rb"revoked\.[a-z0-9_-]+\.[a-z-]*[0-9a-f]{64}")


@dataclass
class Contents:
    """A `sound` one's logs are in order. Otherwise they are every copy of every line found, whole or not.

    A backup that is not `sealed` may date from before revocations were recorded. With `all_values`, a seat that is not
    among them is known not to exist.
    """

    logs: dict[str, list[bytes]] = field(default_factory=dict)
    values: dict[str, bytes] = field(default_factory=dict)
    sound: bool = True
    sealed: bool = False
    all_values: bool = True


def read(path: Path) -> Contents:
    """Raises `Unavailable`, or its `Damaged`, `Foreign` or `TooNew`, unless the file is a sound store."""
    if not (size := path.stat().st_size):
        raise Damaged(path, "is empty")
    try:
        with writing.reading(path) as database:
            database.execute("BEGIN")
            refusals.require_known_format(path, database)
            if size % database.execute("PRAGMA page_size").fetchone()[0]:
                raise Damaged(path, "is cut short")
            if not files.is_sound(database, thoroughly=True):
                raise Damaged(path)
            values, checksum = dict(database.execute(schema.VALUES)), writing.checksum(database, path)
            if values.get(writing.SEAL, checksum) != checksum:
                raise Damaged(path, "is not as it was written")
            logs = {
                table: [line for (line,) in database.execute(schema.READ, (table, 0, -1))]
                for (table,) in database.execute(schema.TABLES).fetchall()
            }
    except sqlite3.Error as error:
        raise refusals.explained(path, error) from None
    return Contents(logs, _carried(values), sealed=writing.SEAL in values)


def salvage(path: Path) -> Contents:
    found: defaultdict[str, dict[bytes, None]] = defaultdict(dict)
    with contextlib.ExitStack() as stack:
        carving = Carving(path, stack)
        values = carving.values()
        for row in carving.rows():
            if (line := row.record()).startswith(b"{") and row.seq < _first_hidden(values, row.table):
                found[row.table][line] = None
    legible = {key: value for key, value in _carried(values).items() if _is_legible(value)}
    logs = {table: list(lines) for table, lines in found.items()}
    return Contents(logs, legible, sound=False, all_values=_values_in(path) == legible)


def revocations_in(store: Path) -> set[str]:
    """The keys of the revocations that a store's or a backup's bytes hold, whatever state it is in."""
    found: set[str] = set()
    for path in (store, files.sidecars(store)[0]):
        with contextlib.suppress(OSError):
            found.update(key.decode() for key in _REVOCATION.findall(path.read_bytes()))
    return found


def _carried(values: dict[str, bytes]) -> dict[str, bytes]:
    return {key: value for key, value in values.items() if not keys.is_internal(key)}


def _first_hidden(values: dict[str, bytes], table: str) -> float:
    seq = values.get(schema.HIDDEN + table, b"").partition(b" ")[0]
    return int(seq) if seq.isdigit() else float("inf")


def _is_legible(value: bytes) -> bool:
    """A value has no checksum, but each is text, and most are JSON."""
    try:
        if value.startswith(b"{"):
            msgspec.json.decode(value)
        return min(value.decode(), default="") >= " "
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False


def _values_in(path: Path) -> dict[str, bytes] | None:
    """As SQLite reads them, if it still can. Not with a WAL, whose index it would rebuild."""
    if path.is_file() and not files.sidecars(path)[0].exists():
        with contextlib.suppress(Unavailable, sqlite3.Error), writing.reading(path) as database:
            database.execute("PRAGMA writable_schema = ON")  # Lets SQLite read a file that is cut short.
            rows = database.execute(f"{schema.VALUES} WHERE typeof(key) = 'text' AND typeof(value) = 'blob'")
            return {key: value for key, value in _carried(dict(rows)).items() if _is_legible(value)}
    return None
