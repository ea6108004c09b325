"""Lets the writes of many tables share one transaction, and so one sync.

No task leads the group and no timer runs. A writer joins the queue and gives the other ready tasks one turn of the
event loop to join it. Whichever of them runs next commits for all, so a writer that is cancelled strands nobody.
"""

import asyncio
import sqlite3
from collections.abc import Sequence

from msgspec import Struct

from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.outbound.stores.sqlite.database import Database, while_busy
from doomclock.adapters.outbound.stores.sqlite.refusals import Busy
from doomclock.domain.kernel.refusal import Refused

_YIELD_EVERY = 16  # A lone writer saves the turn of the loop, but for one write in so many.


class _Write(Struct, eq=False):
    statement: str
    values: tuple[object, ...]
    outcome: bool | Refused | None = None


class GroupCommit:
    """A write returns once it is synced. It raises `Conflict`, with nothing changed, if a constraint refuses it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Write] = []
        self._last_writer: object = None
        self._alone = 0

    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        """The first value, a table or a key, tells one writer from another."""
        self._alone = self._alone + 1 if values[0] == self._last_writer else 0
        self._last_writer = values[0]
        self._waiting.append(write := _Write(statement, values))
        try:
            if not self._alone % _YIELD_EVERY:
                await asyncio.sleep(0)
            await while_busy(lambda: self._commit() if write.outcome is None else None)
        finally:
            if write.outcome is None:
                self._waiting.remove(write)
        if isinstance(write.outcome, Refused):
            raise write.outcome
        if not write.outcome:
            raise Conflict

    def _commit(self) -> None:
        group = self._waiting
        outcomes: Sequence[bool | Refused]
        try:
            outcomes = self._database.write(lambda: [self._execute(each) for each in group], single=len(group) == 1)
        except Busy:
            raise
        except Refused as refusal:
            outcomes = [refusal] * len(group)
        for index, write in enumerate(group):
            write.outcome = outcomes[index]
        self._waiting = []

    def _execute(self, write: _Write) -> bool:
        try:
            self._database.connection.execute(write.statement, write.values)
        except sqlite3.IntegrityError:
            return False
        return True
