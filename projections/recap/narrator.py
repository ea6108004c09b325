"""Turns the transitions of a story into the moments of a recap, for the GM or for the audience."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from doomclock.domain.kernel.state import TableState
from doomclock.domain.shared.night import Night, SessionEnded
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.gm import Board, EventJson
from doomclock.projections.recap.marks import Mark, mark_of, rank
from doomclock.projections.recap.secrets import secret_events
from doomclock.projections.transition import Transition

LONGEST_BREAK = timedelta(hours=6)  # A table that starts no game nights still goes home.


@dataclass(frozen=True)
class Moment:
    """One line of a recap: a record in force, with the `events` of it that the reader may see.

    A sitting is play with no long break in it, and `seconds` count from its start. Each of the `marks`, the
    weightiest first, comes with whether it is secret. A silent moment has no `text`, and only changes the board.
    """

    table: str
    in_public: bool
    transition: Transition
    events: list[EventJson]
    at: datetime
    seconds: float
    opens_sitting: bool
    secret: bool
    marks: list[tuple[Mark, bool]]

    @property
    def number(self) -> int:
        """The `seq`, or in public the `version`."""
        return self.transition.record.version if self.in_public else self.transition.record.seq

    @property
    def by(self) -> str | None:
        return self.transition.record.by

    @property
    def text(self) -> str:
        return gm.joined(self.events)

    @property
    def mark(self) -> Mark | None:
        return self.marks[0][0] if self.marks else None

    @property
    def night(self) -> Night | None:
        return night_of(self.transition)

    @property
    def ends_night(self) -> bool:
        return isinstance(self.transition.record.events[-1], SessionEnded)

    @cached_property
    def board(self) -> Board:
        return self._board(self.number, self.transition.after)

    @cached_property
    def board_before(self) -> Board:
        return self._board(self.number - 1, self.transition.before)

    def _board(self, number: int, state: TableState) -> Board:
        return (public.board if self.in_public else gm.board)(self.table, number, state)


class Narrator:
    """Is given each transition in order. In public it reads them only through the public projection."""

    def __init__(self, table: str, in_public: bool, one_night: bool = False) -> None:
        self._table = table
        self._in_public = in_public
        self._one_night = one_night
        self._sitting_began: datetime | None = None
        self._latest: datetime | None = None

    def events(self, transition: Transition) -> list[EventJson]:
        """What this reader may see of a record."""
        return public.events(transition) if self._in_public else gm.events(transition)

    def moment(self, transition: Transition, events: list[EventJson], at: datetime) -> Moment:
        """`at` is never earlier than that of the moment before."""
        if not any(event["text"] for event in events):
            return Moment(self._table, self._in_public, transition, events, at, 0, False, False, [])
        secrets = [False] * len(events) if self._in_public else secret_events(transition, events)
        if self._one_night and not self._latest:  # Its start may also end the night before, which is another story.
            events, secrets = events[-1:], secrets[-1:]
        marks = [(mark, secret) for event, secret in zip(events, secrets, strict=True) if (mark := mark_of(event))]
        marks.sort(key=lambda marked: rank(marked[0]))
        opens = not self._latest or at - self._latest > LONGEST_BREAK or any(mark.kind == "night" for mark, _ in marks)
        self._latest, self._sitting_began = at, at if opens else self._sitting_began or at
        seconds = (at - self._sitting_began).total_seconds()
        return Moment(self._table, self._in_public, transition, events, at, seconds, opens, any(secrets), marks)


def night_of(transition: Transition) -> Night | None:
    """The game night that a record belongs to, as does the record that ends one."""
    nights = (table.part(Night) for table in (transition.after, transition.before))
    return next((night for night in nights if night.phase == "open"), None)
