"""The interfaces to storage. A store keeps bytes, and knows nothing of the games.

Every method raises `Refused("unavailable", …)`, naming the cause, when the store cannot do its part.
"""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Protocol


class ImportEnd(bytes):
    """The last record of an import, as a follower is given it. It is history, and not news."""


class EventStore(Protocol):
    """One append-only log of records for each table."""

    async def append(self, table: str, seq: int, lines: Sequence[bytes]) -> bool:
        """Durably add the records from `seq` on. False, with nothing added, if another writer has taken `seq`.

        `lines` is one record or, for a new table, record 0 and record 1.
        """

    async def extend(self, table: str, seq: int, lines: Callable[[], Iterable[bytes]]) -> bool:
        """As `append`, for an import of any length. `lines` may be called again, to start over."""

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        """The records from `start` on: `limit` of them, unless the log ends first."""

    async def last(self, table: str) -> bytes | None:
        """The latest record, with every acknowledged append taken into account. None for an empty table."""

    async def tables(self) -> list[str]:
        """The tables that are not empty, in order of name."""

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        """Each record, with its table, that anyone appends once this call has returned. Outlives the store's faults.

        Of the records that one `extend` adds, only the last is given, as an `ImportEnd`.

        Followers that are `shared` may divide the records among them. Such a record is handled once its follower
        asks for the next, and goes to another follower if that never happens.
        """


class KeyValueStore(Protocol):
    """What is kept beside the logs: snapshots and seats. A key is dot-separated parts of a-z, 0-9, - and _."""

    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, value: bytes) -> None: ...

    async def delete(self, key: str) -> None: ...

    async def keys(self, prefix: str) -> list[str]:
        """The keys that begin with `prefix`, which ends in a dot."""


class Store(EventStore, KeyValueStore, Protocol):
    """Both, over one connection."""

    async def check(self) -> None:
        """Return only if the store could take a command now."""

    async def close(self) -> None: ...
