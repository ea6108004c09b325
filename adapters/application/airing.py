"""One message of a table's public feed, and what a held-back feed says as it moves from one position to the next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from doomclock.adapters.application.grace import Position
from doomclock.adapters.application.history import History
from doomclock.adapters.application.public_story import in_force_backward, story_for_feeds
from doomclock.adapters.application.retraction import retraction_between
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy.audience import SECRECY, Appeared, Disclosure, Vanished
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.event_json import EventJson
from doomclock.projections.boards.values import Values, values_of
from doomclock.projections.story.withdrawals import visibilities
from doomclock.projections.transition import Transition


@dataclass
class Airing:
    """A public board, with the events and cues that go out with it. `clock` gives the time that is on air.

    With no events, the board replaces whatever was said before. One that is `cues_only` has no news for the audience.
    `waited_for` is the record whose grace has just ended, and 0 for a change that acts at once.
    """

    table: str
    version: int
    state: TableState
    clock: Callable[[], datetime]
    events: list[EventJson] = field(default_factory=list)
    cue_events: list[EventJson] = field(default_factory=list)
    cues_only: bool = False
    held: bool = False
    waited_for: int = 0

    @cached_property
    def board(self) -> Board:
        return public.board(self.table, self.version, self.state)

    @cached_property
    def renamed(self) -> dict[str, str]:
        return public.renamed(self.state)

    def values(self) -> Values:
        return values_of(self.board, self.clock(), self.renamed)

    @property
    def caption(self) -> str:
        return gm.joined(self.events)

    @property
    def cues(self) -> list[str]:
        return [event["label"] for event in self.cue_events]


async def events_between(history: History, old: Position, new: Position) -> tuple[list[EventJson], list[EventJson]]:
    """The public events and the cues that take a listener from one position to another, and no slip between them."""
    events, cues = list(_withdrawn(old.state, new)), list[EventJson]()
    if new.seq == old.seq:
        return events, cues
    if correction := await _correction(history, old.seq, new.seq):
        events = [correction]
    async for transition in story_for_feeds(history, old.seq + 1, new.seq, new.limits):
        events += public.events(transition)
        if has_cues(transition.record):
            cues += await _standing_cues(history, transition)
    return events, cues


def has_cues(record: Record) -> bool:
    return any(isinstance(event, Cued) for event in record.events)


def _withdrawn(before: TableState, new: Position) -> Iterator[EventJson]:
    """A hide or a veil is announced when it acts, which is before its record's turn."""
    now = visibilities(new.state)
    gone = (
        was for was in before.countdowns.values() if SECRECY[now.get(was.origin, "public")] > SECRECY[was.visibility]
    )
    for n, was in enumerate(gone):
        event = Vanished(was.name) if now[was.origin] == "hidden" else Appeared(was.name, "veiled")
        yield public.event_json(Disclosure(event, None, False, None), new.version, n)


async def _correction(history: History, old: int, new: int) -> EventJson | None:
    """The last public correction between two records, if between them something that had aired was taken back."""
    earlier, later = await history.log.record(old), await history.log.record(new)
    keep = (await retraction_between(history, earlier, later)).version
    if keep < earlier.version or later.version - earlier.version > new - old:  # Or a restore lies between.
        async for record in history.log.backward(old + 1, new):
            if record.is_correction and (events := public.events(await history.transition(record.seq))):
                return {**events[0], "keep": keep}
    return None


async def _standing_cues(history: History, transition: Transition) -> list[EventJson]:
    """A cue is secret, and so is the undo that drops it, so no position accounts for that."""
    seq = transition.record.seq
    async for record in in_force_backward(history, seq, history.log.seq):
        if record.seq == seq:
            labels = {event.label for event in record.events if isinstance(event, Cued)}
            return [each for each in gm.events(transition) if each["type"] == Cued.tag() and each["label"] in labels]
    return []
