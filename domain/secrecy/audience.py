"""What the audience may know. It is an allow-list: only the fields that are marked `Public` get through."""

from collections.abc import Iterator
from functools import cache

from msgspec import UNSET, Struct
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import Credited
from doomclock.domain.aggregate.table import TABLE_MECHANICS, evolve
from doomclock.domain.kernel.countdown import (
    Cleared,
    CountdownEvent,
    Edited,
    Ended,
    Renamed,
    Reordered,
    Started,
    StatusChanged,
    VisibilityChanged,
)
from doomclock.domain.kernel.fields import Public, marked, redacted
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TablePart, TableState
from doomclock.domain.kernel.values import Visibility, visible_name_key

SECRECY: dict[Visibility, int] = {"public": 0, "veiled": 1, "hidden": 2}
PUBLIC_PARTS = tuple(each.part for each in TABLE_MECHANICS if marked(each.part, "public"))

# What the audience is told in place of an event that would betray a countdown's kind. None is ever in the log.


class Appeared(CountdownEvent, frozen=True, tag="appeared"):
    visibility: Public[Visibility]


class Vanished(CountdownEvent, frozen=True, tag="vanished"):
    """Hiding looks like clearing."""


class ChangedBehindTheVeil(CountdownEvent, frozen=True, tag="status_changed"):
    status: Public[str]


StandIn = Appeared | Vanished | ChangedBehindTheVeil


class Veiled(Struct, frozen=True):
    """All that the audience has of a veiled countdown."""

    name: str
    status: str
    pinned: bool


class EventInContext(Struct, frozen=True):
    """One event of a record, with who it is by and the table just before it."""

    event: Event
    by: str | None
    before: TableState


class Disclosure(Struct, frozen=True):
    """An event as the audience gets it. `physical` is None unless it is a roll."""

    event: Event
    by: str | None
    ended: bool
    physical: bool | None


def events_in_context(table: TableState, events: Events, by: str | None) -> Iterator[EventInContext]:
    """A record may hold several commands, so each event is judged on the table as the one before it left it."""
    for place, event in enumerate(events):
        if place:
            table = evolve(table, events[place - 1])
        if isinstance(event, Credited):
            by = event.credit
        yield EventInContext(event, by, table)


def departures(table: TableState, events: Events) -> list[Countdown]:
    """The countdowns that the events take off the board, each as it was when it left."""
    if not any(type(event) is Cleared for event in events):
        return []
    each_event = events_in_context(table, events, None)
    return [each.before.countdowns[each.event.name] for each in each_event if isinstance(each.event, Cleared)]


def shown_more(before: TableState, after: TableState) -> list[Countdown]:
    """The countdowns that are on both boards, and less secret on the second."""
    was = {each.origin: SECRECY[each.visibility] for each in before.countdowns.values()}
    return [each for each in after.countdowns.values() if SECRECY[each.visibility] < was.get(each.origin, 0)]


def disclosures(table: TableState, events: Events, by: str | None) -> Iterator[Disclosure]:
    """What the audience gets of one record's events."""
    return filter(None, map(disclose, events_in_context(table, events, by)))


def disclose(in_context: EventInContext) -> Disclosure | None:
    event, table = in_context.event, in_context.before
    shown = _of_countdown(event, table) if isinstance(event, CountdownEvent) else _as_marked(event, table)
    if shown is None:
        return None
    rolled = event.shown_roll() if type(shown) is type(event) else None
    return Disclosure(shown, in_context.by, isinstance(event, Ended), rolled.physical if rolled else None)


def visibility_at(event: CountdownEvent, table: TableState) -> Visibility:
    if isinstance(event, Started):
        return event.visibility
    return table.countdowns[event.was if isinstance(event, Renamed) else event.name].visibility


def _of_countdown(event: CountdownEvent, table: TableState) -> Event | None:
    visibility = visibility_at(event, table)
    match event:
        case VisibilityChanged() if event.visibility == visibility:
            return None
        case VisibilityChanged(visibility="public" | "veiled") | Started(visibility="veiled"):
            return Appeared(event.name, event.visibility)
        case _ if visibility == "hidden":
            return None
        case VisibilityChanged() | Cleared():
            return Vanished(event.name)
        case StatusChanged() if visibility == "veiled":
            return ChangedBehindTheVeil(event.name, event.status)
        case Edited() if visibility == "veiled":
            return None if event.pinned is UNSET else Edited(event.name, pinned=event.pinned)
        case Reordered():
            return _as_marked(event, table)
    return _as_marked(event, table) if visibility == "public" or isinstance(event, Renamed) else None


def _as_marked(event: Event, table: TableState) -> Event | None:
    return redacted(event) if can_air(type(event)) and event.may_air(table) else None


@cache
def can_air(event: type[Event]) -> bool:
    """True if the event has a public field other than its countdown's name, or changes the board's order."""
    return event is Reordered or marked(event, "public") not in ((), marked(CountdownEvent, "public"))


def public_state(table: TableState) -> tuple[list[Countdown | Veiled], list[TablePart]]:
    """All that the public board is made from."""
    countdowns = [in_public(each) for each in table.countdowns.values() if each.visibility != "hidden"]
    return countdowns, [redacted(table.part(part)) for part in PUBLIC_PARTS]


def in_public(countdown: Countdown) -> Countdown | Veiled:
    return (
        redacted(countdown)
        if countdown.visibility == "public"
        else Veiled(countdown.name, countdown.status, countdown.pinned)
    )


class _SeatTable(TableState, frozen=True, gc=False):
    """A seat can read a veiled countdown's name on the public board, so it is told why that one does not move."""

    veiled: tuple[str, ...] = ()

    def names(self) -> list[str]:
        return [*self.countdowns, *self.veiled]

    def find(self, name: str) -> Countdown:
        for veiled in self.veiled:
            if visible_name_key(veiled) == visible_name_key(name) and not self.look_for(name):
                raise Refused("unknown_name", f'"{veiled}" is veiled, so only the GM can move it.')
        return super().find(name)


def table_for_a_seat(table: TableState) -> TableState:
    """The table that a seat plays on: no answer to it can depend on a secret countdown, a memo or a secret part.

    Its countdowns still hold the stages that a move may reach, so it is for deciding and never for showing.
    """
    public = (each for each in table.countdowns.values() if each.visibility == "public")
    countdowns = {each.name: replace(each, memo=None) if each.memo else each for each in public}
    parts = {kind: part for kind, part in table.parts.items() if kind in PUBLIC_PARTS}
    veiled = tuple(each.name for each in table.countdowns.values() if each.visibility == "veiled")
    return _SeatTable(countdowns, parts, veiled=veiled) if veiled else TableState(countdowns, parts)
