"""Every countdown that a table has had, and the steps of one countdown's own story.

A countdown is known by its `origin`, which it keeps through a rename and shares with no namesake.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from doomclock.domain.kernel.countdown import Cleared, CountdownEvent, Renamed
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import name_key
from doomclock.domain.secrecy.audience import EventInContext, disclose, events_in_context
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.recap.narrator import night_of
from doomclock.projections.transition import Transition


class Step(TypedDict):
    """One record of a countdown's story. `gauges` are its meters afterwards, and none once it has left the board."""

    seq: NotRequired[int]
    version: NotRequired[int]
    at: str
    night: int | None
    by: str | None
    text: str
    reason: str | None
    gauges: list[dict[str, Any]]
    events: list[EventJson]


@dataclass(frozen=True)
class Entry:
    """A countdown as it last stood, with the names that it `was` called before.

    `started` and `last` are the first and the last record about it, and `at` and `night` say when the last was.
    """

    state: Countdown
    was: tuple[str, ...]
    started: int
    last: int
    at: str
    night: int | None
    on_board: bool

    def shown(self) -> dict[str, Any]:
        """As on the GM's board, with the rest of the entry."""
        when = {"started": self.started, "seq": self.last, "at": self.at, "night": self.night}
        return {**gm.show(self.state), "was": self.was, **when}


class Index:
    """Is given each transition of a story from its start, and keeps an entry for each countdown, the oldest first."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}

    def see(self, transition: Transition) -> None:
        record = transition.record
        for in_context, countdown in subjects(transition):
            if countdown:
                event, known, night = in_context.event, self.entries.get(countdown.origin), night_of(transition)
                was = (*(known.was if known else ()), *([event.was] if isinstance(event, Renamed) else ()))
                started, number = known.started if known else record.seq, night.number if night else None
                entry = Entry(countdown, was, started, record.seq, record.at, number, not isinstance(event, Cleared))
                self.entries[countdown.origin] = entry


def called(entries: list[Entry], name: str) -> list[Entry]:
    """Those that have a name, and then those that once had it. The one on the board comes first, then the latest."""
    key = name_key(name)
    found = (each for each in entries if key in map(name_key, (each.state.name, *each.was)))
    return sorted(found, key=lambda each: (name_key(each.state.name) != key, not each.on_board, -each.last))


def step(transition: Transition, origin: int, in_public: bool = False) -> Step | None:
    """What a record says of one countdown, if it says anything."""
    about = list(subjects(transition))
    if not any(countdown and countdown.origin == origin for _, countdown in about):
        return None
    readable = [countdown for in_context, countdown in about if not in_public or disclose(in_context)]
    every = public.events(transition) if in_public else gm.events(transition)
    events = [event for each, event in zip(readable, every, strict=True) if each and each.origin == origin]
    if not (text := gm.joined(events)):
        return None
    record, night, after = transition.record, night_of(transition), transition.after
    board = (public.board if in_public else gm.board)("", 0, after)
    shown = (each for each in board["countdowns"] if after.countdowns[each["name"]].origin == origin)
    found = Step(
        at=record.at,
        night=night.number if night else None,
        by=events[0]["by"],
        text=text,
        reason=next((event["reason"] for event in events if event.get("reason")), None),
        gauges=next((each.get("gauges", []) for each in shown), []),
        events=events,
    )
    found["version" if in_public else "seq"] = record.version if in_public else record.seq
    return found


def subjects(transition: Transition) -> Iterator[tuple[EventInContext, Countdown | None]]:
    """Each event of a record, with the countdown that it is about, if any, as the event left it."""
    record = transition.record
    every = list(events_in_context(transition.before, record.events, record.by))
    for in_context, after in zip(every, [*(each.before for each in every[1:]), transition.after], strict=True):
        event, table = in_context.event, in_context.before if isinstance(in_context.event, Cleared) else after
        yield in_context, table.countdowns[event.name] if isinstance(event, CountdownEvent) else None
