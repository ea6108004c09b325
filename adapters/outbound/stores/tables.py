"""Renaming and deleting a table, with all that is kept beside its log. A service may be running meanwhile."""

from pathlib import Path

from doomclock.adapters.application.ports import Conflict, Store
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.backups.automatic import BackedUpStore
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.refusal import Refused, did_you_mean


async def rename(store: Store, old: str, new: str) -> None:
    last = await require_table(store, old)
    sqlite = _changeable(store, f"Copy it instead: doomclock export --table {old} | doomclock import - --table {new}")
    if not last:
        raise Refused("wrong_state", f'Nothing has been played at "{old}" yet, so there is no table to rename.')
    await require_free(store, new)
    try:
        await sqlite.bulk.rename(old, new, last)
    except Conflict:
        raise Refused("conflict", "Someone has just played there, so nothing was renamed. Try again.") from None
    await store.delete(keys.RENAMED + new)
    for key in [keys.RENAMED + old, *await _old_names(store, old)]:
        await store.put(key, new.encode())
    if isinstance(sqlite, BackedUpStore):
        sqlite.back_up_soon()


async def delete(store: Store, table: str) -> Path:
    """Gives the backup that it made first."""
    last = await require_table(store, table)
    sqlite = require_deletable(store)
    try:
        await writing.back_up(store, backup := BackupFolder.beside(sqlite.path).next_path(f"before-deleting-{table}"))
    except OSError as error:
        raise Refused("unavailable", f"No backup could be made ({error.strerror}), so nothing was deleted.") from None
    try:
        await sqlite.bulk.remove(table, last)
    except Conflict:
        raise Refused("conflict", "Someone has just played there, so nothing was deleted. Try again.") from None
    for key in await _old_names(store, table):
        await store.delete(key)
    return backup


async def _old_names(store: Store, table: str) -> list[str]:
    """The keys that point from a table's earlier names to its present one."""
    return [key for key in await store.keys(keys.RENAMED) if await store.get(key) == table.encode()]


async def require_table(store: Store, table: str) -> bytes | None:
    """The table's last record. One that has only seats or settings so far has none."""
    last = await store.last(table)
    if not (last or await _has_values(store, table)):
        raise Refused("unknown_name", f'There is no table "{table}".{did_you_mean(table, await store.tables())}')
    return last


async def require_free(store: Store, table: str) -> None:
    """Seats that were given under the name would come to see another table's secrets."""
    if await store.last(table):
        raise Refused("name_taken", f'There is already a table "{table}". Choose another name.')
    if await store.keys(f"{keys.SEAT}{table}."):
        raise Refused("name_taken", f'The table "{table}" is empty, but has seats. Delete it, or choose another name.')


def require_deletable(store: Store) -> SqliteStore:
    way = "`doomclock backup`, restore that into a SQLite file, delete the table there, and restore into a new account"
    return _changeable(store, f"To be rid of it, run {way}")


def _changeable(store: Store, way_round: str) -> SqliteStore:
    if not isinstance(store, SqliteStore):
        raise Refused("forbidden", f"This store never removes a record, so a table keeps its name and log. {way_round}")
    return store


async def _has_values(store: Store, table: str) -> bool:
    return isinstance(store, SqliteStore) and any(keys.table_of(key) == table for key in await store.keys(""))
