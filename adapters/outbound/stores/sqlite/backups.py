"""A store that copies itself whenever a game night ends, and keeps the recent copies."""

import asyncio
import contextlib
import logging
import os
import sqlite3
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from doomclock.adapters.outbound.files import atomic
from doomclock.adapters.outbound.stores.sqlite import files
from doomclock.adapters.outbound.stores.sqlite.database import ROOM, Database
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged
from doomclock.adapters.outbound.stores.sqlite.store import SqliteStore
from doomclock.domain.log.record import decode
from doomclock.domain.shared.night import SessionEnded

log = logging.getLogger("doomclock.backups")
NEWEST = 5
DAYS = 10
_ENDED = SessionEnded.tag().encode()
_DAY, _TIME = "????-??-??".replace("?", "[0-9]"), "[0-9]" * 6


class BackedUpStore(SqliteStore):
    """The copy is made by a thread with a connection of its own, so no command waits for it. Only `close` does."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._copier = ThreadPoolExecutor(1, "doomclock-backup")
        self._copy: Future[None] | None = None

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> bool:
        appended = await super().append(table, seq, lines, after=after)
        if appended and any(map(_ends_a_night, lines)):
            if self._copy:
                self._copy.cancel()  # If it has not begun, the next holds all that it would have.
            self._copy = self._copier.submit(self._back_up)
        return appended

    async def close(self) -> None:
        try:
            if self._copy and not self._copy.cancelled():
                await asyncio.shield(asyncio.wrap_future(self._copy))
        finally:
            self._copier.shutdown(wait=False)
            await super().close()

    def _back_up(self) -> None:
        assert self._database.path
        try:
            rotate(self._database.path, back_up(self._database.path))
        except (Damaged, OSError, sqlite3.Error) as error:
            if isinstance(error, Damaged):
                self._database.damage = error
            log.warning("The game night was not backed up: %s", error)


def backups_of(store: Path) -> list[Path]:
    """The newest first."""
    return sorted((store.parent / "backups").glob(f"{store.stem}-{_DAY}-{_TIME}.db"), reverse=True)


def back_up(store: Path) -> Path:
    """A copy gets its name only once it is whole, synced and found sound."""
    backup = store.parent / "backups" / f"{store.stem}-{time.strftime('%Y-%m-%d-%H%M%S')}.db"
    backup.parent.mkdir(0o700, exist_ok=True)
    if files.free_bytes(backup.parent) < 2 * (store.stat().st_size + files.WAL_LIMIT) + ROOM:
        raise OSError("the disk is nearly full, and the game needs the room that is left.")
    with atomic.named(backup) as draft:
        draft.touch(0o600)
        with contextlib.closing(sqlite3.connect(store)) as source, contextlib.closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
            if not files.is_sound(copy):
                raise Damaged(store)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
    return backup


def rotate(store: Path, just_made: Path) -> None:
    """Keep the newest few and each recent day's last, so that no run of slips in one evening pushes out the rest."""
    backups = backups_of(store)
    last_of_day = {backup.stem.rpartition("-")[0]: backup for backup in reversed(backups)}
    for stale in {*backups} - {just_made, *backups[:NEWEST], *[*last_of_day.values()][-DAYS:]}:
        for path in (*files.sidecars(stale), stale):
            with contextlib.suppress(OSError):  # Someone may be reading it. The next rotation tries again.
                path.unlink()


def _ends_a_night(line: bytes) -> bool:
    return _ENDED in line and any(isinstance(event, SessionEnded) for event in decode(line).events)
