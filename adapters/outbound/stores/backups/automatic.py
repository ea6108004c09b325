"""A SQLite store that backs itself up, and that a service reads through for damage."""

import asyncio
import contextlib
import logging
import re
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, schema
from doomclock.adapters.outbound.stores.sqlite.database import Database
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged
from doomclock.domain.kernel.countdown import Cleared, Renamed, VisibilityChanged
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.shared.corrections import Amended, Redone, Rewound, Undone
from doomclock.domain.shared.night import SessionEnded

log = logging.getLogger("doomclock.backups")
INTERVAL = 300.0
WORTH_A_BACKUP = 20  # Records, for a program that closes the store sooner than the interval.
_MAY_TAKE_OFF_THE_AIR = (VisibilityChanged, Cleared, Renamed, Undone, Redone, Rewound, Amended)
_URGENT = re.compile("|".join(f'"type":"{event.tag()}"' for event in (SessionEnded, *_MAY_TAKE_OFF_THE_AIR)).encode())


class BackedUpStore(SqliteStore):
    """A night's end is backed up at once, and so is any change whose loss could show a secret again.

    Anything else is backed up within `INTERVAL`.
    A thread with a connection of its own does the work, so no command waits for it. Only `close` does.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._file = database.path.absolute()
        self._folder = BackupFolder.beside(database.path)
        self._worker = ThreadPoolExecutor(1, "doomclock-backup")
        self._backup: Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._last_attempt = float("-inf")
        self._backed_up_to = self._end()
        self._serving = False

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        await super().append(table, seq, lines, after=after)
        self._changed(urgently=bool(_URGENT.search(lines[-1])))

    async def extend(self, table: str, seq: int, lines: Iterable[bytes]) -> None:
        await super().extend(table, seq, lines)
        self._changed(urgently=True)

    async def put(self, key: str, value: bytes) -> None:
        await super().put(key, value)
        self._value_changed(key)

    async def delete(self, key: str) -> None:
        await super().delete(key)
        self._value_changed(key)

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        """Only a service follows. It stays open long enough to find damage anywhere in the file."""
        if not self._serving:
            self._serving = True
            self._worker.submit(self._guarded, "The store was not checked", lambda: writing.verify(self._file))
        return await super().follow(shared=shared)

    async def close(self) -> None:
        try:
            unsaved = self._end() - self._backed_up_to
            if (self._serving and (unsaved or self._timer)) or (self._timer and unsaved >= WORTH_A_BACKUP):
                self.back_up_soon()
            if self._timer:
                self._timer.cancel()
            if self._backup or self._serving:
                await asyncio.shield(asyncio.wrap_future(self._worker.submit(lambda: None)))
        finally:
            self._worker.shutdown(wait=False)
            await super().close()

    def back_up_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._backup:
            self._backup.cancel()  # If it has not begun, the next holds all that it would have.
        self._timer, self._last_attempt, self._backed_up_to = None, time.monotonic(), self._end()
        self._backup = self._worker.submit(self._guarded, "The store was not backed up", self._back_up)

    def _value_changed(self, key: str) -> None:
        if not (keys.is_internal(key) or key.startswith((keys.SNAPSHOT, keys.REVOKED))):
            self._changed(urgently=key.startswith((keys.SEAT, keys.SETTINGS)))

    def _changed(self, *, urgently: bool) -> None:
        if urgently:
            self.back_up_soon()
        elif not self._timer:
            wait = INTERVAL - min(self._folder.seconds_since_the_last(), time.monotonic() - self._last_attempt)
            if wait > 0:
                self._timer = asyncio.get_running_loop().call_later(wait, self.back_up_soon)
            else:
                self.back_up_soon()

    def _end(self) -> int:
        with contextlib.suppress(Refused):
            return int(self._database.read(schema.END)[0][0])
        return 0

    def _back_up(self) -> None:
        writing.copy_file(self._file, path := self._folder.next_path())
        self._folder.rotate(path)

    def _guarded(self, failure: str, work: Callable[[], None]) -> None:
        try:
            if not self._database.damage:
                work()
        except Damaged as damage:
            self._database.damage = damage
            log.error("%s", damage)
        except (Refused, OSError, sqlite3.Error) as error:
            log.warning("%s: %s", failure, error)
