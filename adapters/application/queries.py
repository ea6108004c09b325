"""The read side: questions about a table, which append nothing."""

from collections.abc import AsyncIterator, Callable
from datetime import datetime
from math import inf
from typing import Any

from doomclock.adapters.application.catching_up import CatchingUp, Page
from doomclock.adapters.application.history import History
from doomclock.adapters.application.open_tables import OpenTables
from doomclock.adapters.application.preview import Preview, Spell, preview
from doomclock.adapters.application.retraction import RetractionPoint, retraction_point
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import timestamp
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.gm import Board
from doomclock.projections.story import timeline
from doomclock.projections.story.timeline import InForce
from doomclock.projections.transition import Transition


class Queries:
    def __init__(self, tables: OpenTables, clock: Callable[[], datetime]) -> None:
        self._clock = clock
        self._tables = tables
        self._catching_up = CatchingUp()

    async def history(self, table: str) -> History:
        """A table's history, up to date."""
        history = self._tables[table].history
        await history.log.refresh()
        return history

    async def board(self, table: str, *, at: int | None = None, in_public: bool = False) -> Board:
        history = await self.history(table)
        return await board_at(history, history.log.seq if at is None else at, in_public)

    async def public_board(self, table: str) -> Board:
        """The board for a caller who may be anyone, so that even its refusal holds nothing of the GM's."""
        try:
            return await self.board(table, in_public=True)
        except Refused as refusal:
            raise refusal.in_public() from None

    async def events(self, table: str, after: int, *, in_public: bool, most_bytes: float = inf) -> Page:
        """A page of what has happened since a public version or, for the GM, a record. See `CatchingUp.page`."""
        try:
            history = await self.history(table)
            page, seq = await self._catching_up.page(history, after, in_public, most_bytes)
            if not page["more"]:
                page["board"] = await board_at(history, seq, in_public)
        except Refused as refusal:
            raise refusal.in_public() if in_public else refusal from None
        return page

    async def timeline(self, table: str, start: int = 1, stop: int | None = None) -> AsyncIterator[dict[str, Any]]:
        """Each record from `start` to `stop`, or to the latest, as it happened and with what has become of it since."""
        history = await self.history(table)
        latest, undone = history.log.seq, bytearray()
        in_force = InForce(history.log.latest.record.tip if history.log.latest else 0)
        async for record in history.log.backward(start, latest):
            undone.append(in_force.undone(record))
        async for transition in history.replay(start, latest if stop is None else min(stop, latest)):
            seq = transition.record.seq
            yield timeline.line(transition, bool(undone[latest - seq]), in_force.revisions.get(seq))

    async def preview(self, table: str, request: Request, spell: Spell, *, dropping: bool = False) -> Preview:
        return await preview(await self.history(table), request, timestamp(self._clock()), spell, dropping=dropping)

    async def heard_of(self, table: str, line: bytes) -> tuple[Transition, RetractionPoint | None] | None:
        """The moment of a record that a subscription was given, and what it keeps if it is a correction."""
        history = self._tables[table].history
        if not (seq := history.log.learn(line).seq):  # Record 0 only opens the table.
            return None
        transition = await history.transition(seq)
        return transition, await retraction_point(history, transition.record)


async def board_at(history: History, seq: int, in_public: bool) -> Board:
    state = await history.state(seq)
    if not in_public:
        return gm.board(history.log.table, seq, state)
    return public.board(history.log.table, (await history.log.record(seq)).version if seq else 0, state)
