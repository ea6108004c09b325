"""The story of a night: the moments still in force, as one audience heard them, with the turning points marked."""

from datetime import datetime, timedelta

from msgspec import Struct

from doomclock.domain.kernel.countdown import Cleared
from doomclock.domain.kernel.state import TableState
from doomclock.domain.shared.night import Night, SessionEnded
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.gm import Board, EventJson
from doomclock.projections.presentation.view import Shown
from doomclock.projections.recap.marks import Mark, mark_of, rank
from doomclock.projections.recap.secrets import unheard
from doomclock.projections.transition import Transition

ADJOURNED = timedelta(hours=6)  # A table that starts no game nights still goes home.


class Beat(Struct, frozen=True, gc=False):
    """`number` is the `seq`, or in public the `version`. `seconds` count from the start of the sitting.

    Each of the `marks`, the weightiest first, comes with whether it is secret.
    """

    number: int
    at: datetime
    seconds: float
    opens_sitting: bool
    by: str | None
    text: str
    secret: bool
    events: list[EventJson]
    marks: list[tuple[Mark, bool]]
    board: Board
    night: Night | None

    @property
    def mark(self) -> Mark | None:
        return self.marks[0][0] if self.marks else None


class Narrator:
    """Shown the moments in force. In public it tells only what the public filter gives."""

    def __init__(self, table: str, in_public: bool, one_night: bool = False) -> None:
        self._table = table
        self._in_public = in_public
        self._one_night = one_night
        self._sat_down: datetime | None = None
        self._latest: datetime | None = None
        self._outcomes: dict[str, Shown] = {}

    def hear(self, transition: Transition) -> list[EventJson]:
        """The events of a moment for this audience, or none if they make no sentence."""
        events = public.events(transition) if self._in_public else gm.events(transition)
        return events if any(event["text"] for event in events) else []

    def tell(self, transition: Transition, events: list[EventJson], at: datetime) -> Beat:
        """`events` are what was heard of the moment, and `at` is never earlier than that of the last one."""
        record = transition.record
        secrets = [False] * len(events) if self._in_public else unheard(transition, events)
        if self._one_night and not self._latest:  # Its start may also end the night before, which is another story.
            events, secrets = events[-1:], secrets[-1:]
        marks = [(mark, secret) for event, secret in zip(events, secrets, strict=True) if (mark := mark_of(event))]
        marks.sort(key=lambda marked: rank(marked[0]))
        opens = not self._latest or at - self._latest > ADJOURNED or any(mark.kind == "night" for mark, _ in marks)
        self._latest, self._sat_down = at, at if opens else self._sat_down or at
        number = record.version if self._in_public else record.seq
        board = self._with_outcomes(transition, self._board(number, transition.after), opens)
        seconds = (at - self._sat_down).total_seconds()
        return Beat(
            number,
            at,
            seconds,
            opens,
            record.by,
            gm.joined(events),
            any(secrets),
            events,
            marks,
            board,
            _night(transition),
        )

    def _board(self, number: int, table: TableState) -> Board:
        return (public.board if self._in_public else gm.board)(self._table, number, table)

    def _with_outcomes(self, transition: Transition, board: Board, opens: bool) -> Board:
        """The board at the end of a night keeps each countdown that ended in it, though it has been cleared."""
        events, before = transition.record.events, transition.before
        if cleared := {event.name for event in events if isinstance(event, Cleared)}:
            for shown in self._board(0, before)["countdowns"]:
                if shown["name"] in cleared and before.countdowns[shown["name"]].ended:
                    self._outcomes[shown["name"]] = shown
        if opens:
            self._outcomes.clear()
        if not isinstance(events[-1], SessionEnded):
            return board
        standing = {shown["name"]: shown for shown in board["countdowns"]}
        return {**board, "countdowns": list((self._outcomes | standing).values())}


def _night(transition: Transition) -> Night | None:
    """The game night that a moment belongs to, as does the one that ends it."""
    nights = (table.part(Night) for table in (transition.after, transition.before))
    return next((night for night in nights if night.phase == "open"), None)
