"""How `watch` and `seat` find a service on this machine: each leaves a card in the data folder while it runs."""

import contextlib
import os
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

import msgspec

from doomclock.adapters.outbound.files.location import home


class Card(msgspec.Struct, frozen=True):
    """`own_nats` says that the service started that server, so its user `gm` has the GM token as password."""

    http: str
    share: str
    nats: str | None
    own_nats: bool
    store: str
    token: str | None = None  # Only a scratch service's, which is kept nowhere else.


@contextlib.contextmanager
def advertised(card: Card) -> Iterator[None]:
    path = home() / "services" / f"{os.getpid()}.json"
    with contextlib.suppress(OSError):  # A worker with no home is simply not found.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # A NATS URL may hold a password.
        path.write_bytes(msgspec.json.encode(card))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


def services() -> list[Card]:
    """The newest first."""
    found = []
    for path in (home() / "services").glob("*.json"):
        with contextlib.suppress(OSError, msgspec.DecodeError):
            card = msgspec.json.decode(path.read_bytes(), type=Card)
            address = urlsplit(card.http)
            try:
                socket.create_connection((address.hostname, address.port or 80), timeout=3).close()
            except ConnectionRefusedError:  # It was killed, and could not take its card back.
                path.unlink()
            else:
                found.append((path.stat().st_mtime, card))
    return [card for _, card in sorted(found, key=lambda each: -each[0])]


def service_of(store: str) -> Card | None:
    return next((card for card in services() if card.store == store), None)
