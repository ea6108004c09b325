"""From `--store` to an open store."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from doomclock.adapters.stores.sqlite import SqliteStore
from doomclock.adapters.stores.store import Store
from doomclock.domain.refusal import Refused


def home() -> Path:
    """Where the default store and the GM's token are kept."""
    if chosen := os.environ.get("DOOMCLOCK_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("doomclock", appauthor=False)


@dataclass(frozen=True)
class NatsAccess:
    """How to get into a NATS server, beside its URL."""

    creds: Path | None = None
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None


@dataclass(frozen=True)
class Location:
    """`address` is a file's path or a NATS URL. `replicas` applies when the JetStream stream is created."""

    address: str | None = None
    replicas: int | None = None
    access: NatsAccess = NatsAccess()

    def __str__(self) -> str:
        return self.address or os.environ.get("DOOMCLOCK_STORE") or str(home() / "doomclock.db")

    @property
    def path(self) -> Path:
        return Path(os.path.expanduser(str(self)))  # noqa: PTH111  Leaves an unknown `~user` alone, and does not raise.

    @property
    def on_nats(self) -> bool:
        return str(self).lower().startswith(("nats://", "tls://"))


@asynccontextmanager
async def open_store(location: Location, *, create: bool = True) -> AsyncIterator[Store]:
    """Without `create`, a store that does not exist reads as an empty one and is not made."""
    store: Store
    if location.on_nats:
        from doomclock.adapters.stores.jetstream import JetStreamStore

        store = await JetStreamStore.open(location, create=create)
    elif "://" in str(location):
        raise Refused("bad_command", "A store is the path of a SQLite file, or a nats:// or tls:// URL.")
    else:
        store = await SqliteStore.open(location.path if create or location.path.exists() else None)
    try:
        yield store
    finally:
        await store.close()
