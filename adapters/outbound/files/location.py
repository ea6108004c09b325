"""Where things are: the data folder, and the store that `--store` names."""

import os
from pathlib import Path

from msgspec import Struct
from platformdirs import user_data_path

DEFAULT_STORE = "doomclock.db"


def home() -> Path:
    """Where the default store and the GM's token are kept."""
    return Path(os.environ.get("DOOMCLOCK_HOME") or user_data_path("doomclock", appauthor=False))


class NatsAccess(Struct, frozen=True):
    """How to get into a NATS server, beside its URL."""

    creds: Path | None = None
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None


class Location(Struct, frozen=True):
    """`address` is a file's path or a NATS URL. `replicas` applies when the JetStream stream is created."""

    address: str | None = None
    replicas: int | None = None
    access: NatsAccess = NatsAccess()

    def __str__(self) -> str:
        return self.address or os.environ.get("DOOMCLOCK_STORE") or str(home() / DEFAULT_STORE)

    @property
    def path(self) -> Path:
        return Path(os.path.expanduser(str(self)))  # noqa: PTH111  Leaves an unknown `~user` alone, and does not raise.

    @property
    def on_nats(self) -> bool:
        return str(self).lower().startswith(("nats://", "tls://"))
