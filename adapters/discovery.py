"""How `watch` and `seat` find a service on this machine: each leaves a card in the data folder while it runs."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from doomclock.adapters.stores.location import home


class Card(msgspec.Struct, frozen=True):
    """`own_nats` says that the service started that server, so its user `gm` has the GM token as password."""

    http: str
    share: str
    nats: str | None
    own_nats: bool
    store: str


@contextlib.contextmanager
def advertised(card: Card) -> Iterator[None]:
    path = home() / "services" / f"{os.getpid()}.json"
    with contextlib.suppress(OSError):  # A worker with no home is simply not found.
        for stale, other in _cards():
            if other.http == card.http:  # Its service was killed, or this one could not have the port.
                stale.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # A NATS URL may hold a password.
        path.write_bytes(msgspec.json.encode(card))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


def services() -> list[Card]:
    """The newest first. One that was killed may still be among them."""
    return [card for _, card in _cards()]


def _cards() -> list[tuple[Path, Card]]:
    found = []
    for path in (home() / "services").glob("*.json"):
        with contextlib.suppress(OSError, msgspec.DecodeError):
            found.append((path.stat().st_mtime, path, msgspec.json.decode(path.read_bytes(), type=Card)))
    return [(path, card) for _, path, card in sorted(found, key=lambda each: -each[0])]
