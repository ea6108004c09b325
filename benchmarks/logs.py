"""Logs to measure on, and a bare commit to measure against."""

import sqlite3
from contextlib import suppress
from functools import cache
from pathlib import Path

from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from tests.support.games import random_lines, seeded_service


async def write_campaign(path: Path, records: int) -> None:
    """Every mechanic, played through the service, with an undo or a redo about every tenth record."""
    store = await SqliteStore.open(path)
    store._db.execute("PRAGMA synchronous = OFF")  # Writing it is not what is measured.
    service = seeded_service(store)
    read = cache(parse)
    for line in random_lines(seed=1, how_many=10 * records):
        with suppress(Refused):
            if "rewind" not in line and (await service.commands.submit("main", read(line), GM))["seq"] == records:
                break
    await store.close()


class BareCommits:
    """The floor: one synced insert, with no index and no Python of ours."""

    RECORD = b"x" * 450  # About the size of a real one.

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (record BLOB)")

    def commit(self) -> None:
        self._db.execute("INSERT INTO log VALUES (?)", (self.RECORD,))
