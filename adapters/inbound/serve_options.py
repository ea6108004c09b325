"""How a service is asked to run."""

from dataclasses import dataclass, field
from pathlib import Path

from doomclock.adapters.inbound import sockets
from doomclock.adapters.inbound.nats import local_server
from doomclock.adapters.outbound.files.location import Location, NatsAccess

USUAL_PORT = 3666  # DOOM, on a telephone's keys.


@dataclass(frozen=True)
class ServeOptions:
    """`table` is the one whose text files are written. With no `port`, the usual one or else any."""

    table: str = "main"
    host: str = sockets.LOOPBACK
    port: int | None = None
    nats: str | None = None
    nats_port: int = local_server.USUAL_PORT
    access: NatsAccess = field(default_factory=NatsAccess)
    text_dir: Path | None = None
    obs: str | None = None
    share_url: str | None = None
    allow_hosts: tuple[str, ...] = ()
    allow_origins: tuple[str, ...] = ()
    store_name: str = ""
    location: Location | None = None  # Of the store, if another process can open it.
    only_table: str | None = None  # For a scratch store, which may share its NATS server with a real service.
