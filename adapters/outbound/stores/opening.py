"""From a location to an open store."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.backups.automatic import BackedUpStore
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import swap
from doomclock.adapters.outbound.stores.sqlite.refusals import restore_command
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.backups")


@asynccontextmanager
async def open_store(location: Location, *, create: bool = True) -> AsyncIterator[Store]:
    """Without `create`, a store that does not exist reads as an empty one and is not made."""
    store = await _opened(location, create)
    try:
        yield store
    finally:
        await store.close()


async def _opened(location: Location, create: bool) -> Store:
    if location.on_nats:
        from doomclock.adapters.outbound.stores.jetstream import JetStreamStore

        return await JetStreamStore.open(location, create=create)
    path = file_of(location)
    if not (path.exists() or swap.replacement_of(path).exists()):
        if BackupFolder.beside(path).backups():
            log.warning("The store %s is gone, but it has backups. `%s` brings it back.", path, restore_command(path))
        if not create:
            return MemoryStore()
    return await BackedUpStore.open(path)


def file_of(location: Location) -> Path:
    if "://" in str(location):
        raise Refused("bad_command", "A store is the path of a SQLite file, or a nats:// or tls:// URL.")
    return location.path
