"""A subscription to the log, so that listeners get every record, whichever process wrote it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from doomclock.adapters.application.airing import Airing, has_cues
from doomclock.adapters.application.ports import LastImportedLine, LogRemoved
from doomclock.adapters.application.retraction import RetractionPoint
from doomclock.adapters.application.service import Service
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import UnreadableRecord
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.gm import Board, EventJson
from doomclock.projections.transition import Transition

logger = logging.getLogger("doomclock.feed")


class Replayed(bytes):
    """A record as the store of a replay gives it. Everything in it happens again but its cues."""


@dataclass
class Change:
    """What one record means to each audience, before any grace.

    A correction has a `retraction`: listeners drop whatever follows that point, which is published as `keep`.
    Of an import, the subscription gives only the last record. Its boards are sent, and its events are not.
    """

    table: str
    transition: Transition
    retraction: RetractionPoint | None = None
    imported: bool = False
    replayed: bool = False

    @property
    def airs(self) -> bool:
        """If not, nothing public may be sent at all."""
        return self.transition.record.version > 0 if self.imported else bool(self.public_events)

    @cached_property
    def gm_board(self) -> Board:
        return gm.board(self.table, self.transition.record.seq, self.transition.after)

    @cached_property
    def gm_events(self) -> list[EventJson]:
        events = [] if self.imported else _keeping(gm.events(self.transition), self.retraction and self.retraction.seq)
        return [event for event in events if event["type"] != Cued.tag()] if self.replayed else events

    @cached_property
    def public_board(self) -> Board:
        return public.board(self.table, self.transition.record.version, self.transition.after)

    @cached_property
    def public_events(self) -> list[EventJson]:
        return (
            []
            if self.imported
            else _keeping(public.events(self.transition), self.retraction and self.retraction.version)
        )

    def airing(self, clock: Callable[[], datetime]) -> Airing | None:
        """The public side of the change, if it has one."""
        record, after = self.transition.record, self.transition.after
        cues = [event for event in self.gm_events if event["type"] == Cued.tag()] if has_cues(record) else []
        if not (self.airs or cues):
            return None
        return Airing(self.table, record.version, after, clock, self.public_events, cues, cues_only=not self.airs)


@dataclass
class Removal:
    """A table has been deleted, renamed or replaced."""

    table: str


def _keeping(events: list[EventJson], keep: int | None) -> list[EventJson]:
    return events if keep is None else [{**event, "keep": keep} for event in events]


async def follow(service: Service, *, shared: bool = False) -> AsyncIterator[Change | Removal]:
    """Each change made once this call has returned. See `Store.follow` for `shared`."""
    return _changes(service, await service.store.follow(shared=shared))


async def _changes(service: Service, records: AsyncIterator[tuple[str, bytes]]) -> AsyncIterator[Change | Removal]:
    async for table, line in records:
        if isinstance(line, LogRemoved):
            yield Removal(table)
        elif change := await _change(service, table, line):
            yield change


async def _change(service: Service, table: str, line: bytes) -> Change | None:
    """Wait out a fault of the store, since this may be a table's last record. Pass over one that cannot be read."""
    while True:
        try:
            found = await service.queries.transition_of(table, line)
            return found and Change(table, *found, isinstance(line, LastImportedLine), isinstance(line, Replayed))
        except Refused as refusal:
            logger.warning("a record cannot be published", extra={"table": table, "cause": refusal.message})
            if refusal.code != "unavailable" or isinstance(refusal, UnreadableRecord):
                return None
        await asyncio.sleep(0.25)
