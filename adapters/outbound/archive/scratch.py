"""Room on disk for work as long as a log. The files have no name, so no secret outlives even a killed process."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import msgspec

from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.adapters.outbound.stores.sqlite.database import Database


class Scratch(SqliteStore):
    """A store that lasts as long as one piece of work."""

    @classmethod
    @asynccontextmanager
    async def made(cls) -> AsyncIterator[Self]:
        scratch = cls(await Database.temporary(Path(tempfile.gettempdir())))
        try:
            yield scratch
        finally:
            await scratch.close()

    def lines(self, table: str, start: int) -> Iterator[bytes]:
        """As `read`, to the end and without waiting, for another store's `extend`."""
        rows = self._db.execute("SELECT record FROM records WHERE name = ? AND seq >= ? ORDER BY seq", (table, start))
        return (line for (line,) in rows)


class Spool:
    """A list of JSON values that is written once and then read."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(64 * 1024)  # noqa: SIM115
        self._length = 0

    def append(self, value: object) -> None:
        self._file.write(msgspec.json.encode(value) + b"\n")
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(msgspec.json.decode, self._file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
