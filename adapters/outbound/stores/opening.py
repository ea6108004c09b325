"""From a location to an open store."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.adapters.outbound.stores.sqlite.backups import BackedUpStore
from doomclock.domain.kernel.refusal import Refused


@asynccontextmanager
async def open_store(location: Location, *, create: bool = True) -> AsyncIterator[Store]:
    """Without `create`, a store that does not exist reads as an empty one and is not made."""
    store: Store
    if location.on_nats:
        from doomclock.adapters.outbound.stores.jetstream import JetStreamStore

        store = await JetStreamStore.open(location, create=create)
    elif "://" in str(location):
        raise Refused("bad_command", "A store is the path of a SQLite file, or a nats:// or tls:// URL.")
    elif not (create or location.path.exists()):
        store = MemoryStore()
    else:
        store = await (BackedUpStore if location.is_default else SqliteStore).open(location.path)
    try:
        yield store
    finally:
        await store.close()
