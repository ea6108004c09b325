"""The read side: questions about a table, which append nothing."""

from collections.abc import AsyncIterator, Callable
from datetime import datetime
from math import inf
from typing import Any

from doomclock.adapters.application import settings
from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.catching_up import CatchingUp, Page
from doomclock.adapters.application.grace import Delay, DelayedView
from doomclock.adapters.application.history import History
from doomclock.adapters.application.missed_events import View
from doomclock.adapters.application.open_tables import OPEN_TABLES, OpenTables
from doomclock.adapters.application.preview import Preview, Spell, preview
from doomclock.adapters.application.retraction import RetractionPoint, retraction_point
from doomclock.adapters.application.unparsed_line import UnparsedLine
from doomclock.domain.kernel.context import timestamp
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.refusal import Refused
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
        self._graces: dict[str, DelayedView] = {}

    async def history(self, table: str) -> History:
        """A table's history, up to date."""
        history = self._tables[table].history
        await history.log.refresh()
        return history

    async def board(self, table: str, *, at: int | None = None, in_public: bool = False) -> Board:
        history = await self.history(table)
        return await board_at(history, history.log.seq if at is None else at, in_public)

    async def on_air(self, table: str, at_least: float = 0, *, held: bool = True) -> Airing:
        """The public side now, for a caller who may be anyone. A seat at the table is not `held` by the grace."""
        try:
            grace, delay = await self.grace(table, at_least)
            delay = delay if held else Delay()
            position = await grace.position(delay, self._clock().timestamp() if delay else 0)
        except Refused as refusal:
            raise refusal.in_public() from None
        return Airing(grace.history.log.table, position.version, position.state, lambda: delay.on_air(self._clock()))

    async def grace(self, table: str, at_least: float) -> tuple[DelayedView, Delay]:
        """A table's positions, up to date, and how far behind its settings put a feed."""
        history = await self.history(table)
        if (grace := self._graces.get(history.log.table)) is None or grace.history is not history:
            grace = self._graces[history.log.table] = DelayedView(history)
            if len(self._graces) > OPEN_TABLES:
                del self._graces[next(iter(self._graces))]
        return grace, Delay(await settings.load(history.log.store, history.log.table), at_least)

    async def events(
        self, table: str, after: int, *, in_public: bool, held: bool = False, most_bytes: float = inf
    ) -> Page:
        """A page of what has happened since a public version or, for the GM, a record. The audience's is `held`."""
        try:
            grace, delay = await self.grace(table, 0)
            history, delay = grace.history, delay if held else Delay()
            position = await grace.position(delay, self._clock().timestamp() if delay else 0)
            view = View(position.seq, in_public, bool(delay), position.limits)
            page = await self._catching_up.page(history, after, view, most_bytes)
        except Refused as refusal:
            raise refusal.in_public() if in_public else refusal from None
        if not page["more"]:
            draw, place = (public.board, position.version) if in_public else (gm.board, position.seq)
            page["board"] = draw(history.log.table, place, position.state)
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

    async def preview(
        self, table: str, request: Request | UnparsedLine, spell: Spell, *, dropping: bool = False
    ) -> Preview:
        return await preview(await self.history(table), request, timestamp(self._clock()), spell, dropping=dropping)

    async def transition_of(self, table: str, line: bytes) -> tuple[Transition, RetractionPoint | None] | None:
        """The transition of a record that a subscription was given, and its retraction point if it has one."""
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
