"""The interfaces to storage. A store keeps bytes, and knows nothing of the games.

Every method raises `Refused("unavailable", …)`, naming the cause, when the store cannot do its part.
"""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Protocol


class Conflict(Exception):
    """The log does not end where the writer expected, and nothing was added. Load it again, and decide again."""


class LastImportedLine(bytes):
    """The last record of an import, as a follower is given it. Its boards are published, and its events are not."""


class LogRemoved(bytes):
    """What a follower is given, in place of a record, when a table's log is deleted or renamed. It is empty."""


class EventStore(Protocol):
    """One append-only log of records for each table."""

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        """Durably add the records from `seq` on: one record or, for a new table, record 0 and record 1.

        Raises `Conflict` if another writer has taken `seq`, or if the record before it is not `after`, as when the
        table has been deleted since it was loaded.
        """

    async def extend(self, table: str, seq: int, lines: Iterable[bytes]) -> None:
        """As `append`, for an import of any length. Writers to other tables do not wait for it."""

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        """The records from `start` on: `limit` of them, unless the log ends first."""

    async def last(self, table: str) -> bytes | None:
        """The latest record, with every acknowledged append taken into account. None for an empty table."""

    async def tables(self) -> list[str]:
        """The tables that are not empty, in order of name."""

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        """Each record, with its table, that anyone appends once this call has returned. Outlives the store's faults.

        Of the records that one `extend` adds, only the last is given, as a `LastImportedLine`. A log that is deleted
        or renamed is given as `LogRemoved`.

        Followers that are `shared` may divide the records among them. Such a record is handled once its follower
        asks for the next, and goes to another follower if that never happens.
        """


class KeyValueStore(Protocol):
    """What is kept beside the logs. A key is dot-separated parts of a-z, 0-9, - and _.

    A value that belongs to a table has the key `KIND.TABLE` or `KIND.TABLE.…`.
    """

    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, value: bytes) -> None: ...

    async def delete(self, key: str) -> None: ...

    async def keys(self, prefix: str) -> list[str]:
        """The keys that begin with `prefix`, which is empty or ends in a dot, in order."""


class Store(EventStore, KeyValueStore, Protocol):
    """Both, over one connection."""

    async def check(self) -> None:
        """Return only if the store could take a command now."""

    async def close(self) -> None: ...
