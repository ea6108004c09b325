"""The sentences of the events that every kind of countdown shares, and of those about the log."""

from collections.abc import Iterator

from msgspec import UNSET

from doomclock.domain.kernel.countdown import (
    Cleared,
    Edited,
    Halted,
    Paused,
    ReasonGiven,
    Renamed,
    Reordered,
    Resumed,
    SharedEvent,
    VisibilityChanged,
)
from doomclock.domain.kernel.stages import Staged, StageEvent, StageReached, StageSet
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.secrecy.audience import Appeared, ChangedBehindTheVeil, StandIn, Vanished
from doomclock.domain.shared.corrections import Amended, HistoryEvent, Redone, Rewound, Undone
from doomclock.domain.shared.interval import IntervalPassed, Stabilised
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.elements import Mark
from doomclock.projections.presentation.phrases import capitalised, stop
from doomclock.projections.presentation.view import Voice

AnyShared = SharedEvent | IntervalPassed | Stabilised | StageEvent | StandIn | HistoryEvent
_SHOWINGS = {"public": "is revealed", "veiled": "is veiled", "hidden": "is hidden from the players"}
_BEHIND_THE_VEIL = {
    "running": "runs again",
    "paused": "is paused",
    "halted": "is halted",
    "stabilised": "is stabilised",
    "tied": "hangs in the balance",
    "complete": "is complete",
    "expired": "has run its course",
}


def tell(event: AnyShared, _: str | None) -> str:
    match event:
        case Halted():
            return f"{event.name} is halted."
        case Paused():
            return f"{event.name} is paused."
        case Resumed():
            return f"{event.name} runs again."
        case Renamed():  # The old name may have been a slip.
            return stop(f"It goes by a new name: {event.name}")
        case Edited():
            return " ".join(_in_the_story(event))
        case Reordered():
            return ""
        case ReasonGiven():
            return stop(capitalised(event.reason))
        case IntervalPassed():
            return stop("Time passes")
        case Cleared():
            return f"{event.name} leaves the board."
        case VisibilityChanged():
            return f"{event.name} {_SHOWINGS[event.visibility]}."
        case Stabilised():
            return f"{event.name} is stabilised. The danger has passed."
        case StageSet():
            return stop(f"{event.name} has a stage waiting: {event.label}")
        case StageReached(label=None):
            return f"{event.name} eases off."
        case StageReached():
            return stop(f"{event.name}: {event.label}")
        case Appeared():
            return (
                f"{event.name} is revealed." if event.visibility == "public" else f"{event.name} looms, behind a veil."
            )
        case Vanished():
            return ""
        case ChangedBehindTheVeil():
            return stop(f"{event.name} {_BEHIND_THE_VEIL.get(event.status, f'ends: {event.status}')}")
        case Undone():
            return f"Record {event.record} is undone."
        case Redone():
            return f"The table goes forward again, to record {event.record}."
        case Rewound():
            return f"The table rewinds to record {event.record}." if event.record else "The table rewinds to empty."
        case Amended():
            return f"Record {event.record} is {'amended' if event.now else 'struck'}."


def _in_the_story(event: Edited) -> Iterator[str]:
    """The rest of an edit is housekeeping, which needs no caption."""
    if event.owner is not UNSET:
        yield stop(f"{event.name} passes to {event.owner}" if event.owner else f"{event.name} belongs to no one")
    if event.every is not UNSET:
        yield stop(f"{event.name} now rolls each {event.every}")


def _housekeeping(event: Edited) -> Iterator[str]:
    if event.group is not UNSET:
        yield f"is in the group {event.group}" if event.group else "is in no group"
    if event.colour is not UNSET:
        yield f"is {event.colour}" if event.colour else "has no colour of its own"
    if event.pinned is not UNSET:
        yield "is pinned" if event.pinned else "is unpinned"
    if event.memo is not UNSET:
        yield f"has the memo: {event.memo}" if event.memo else "has no memo"


def aside(event: AnyShared, table: TableState) -> str:
    match event:
        case Renamed():
            return stop(f"It was {event.was}")
        case Edited() if changes := listed(_housekeeping(event)):
            return stop(f"{event.name} {changes}")
        case Reordered():
            return stop(f"{event.name} goes {f'before {event.before}' if event.before else 'last'}")
        case StageSet() if isinstance(countdown := table.countdowns.get(event.name), Staged):
            return f"It comes {countdown.position(event.ticks)}."
    return ""


def mark(event: AnyShared) -> Mark | None:
    match event:
        case StageReached(label=str(label)):
            return Mark("turn", f"{event.name}: {label}")
        case Appeared(visibility="public") | VisibilityChanged(visibility="public"):
            return Mark("turn", f"{event.name} is revealed")
        case Appeared():
            return Mark("start", event.name)
        case ChangedBehindTheVeil():
            return plain.ending(event.name, event.status)
    return plain.mark(event)


VOICE = Voice(tell=tell, aside=aside, mark=mark)
