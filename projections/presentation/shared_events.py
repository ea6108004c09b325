"""The sentences of the events that every kind of countdown shares, and of those about the log."""

from doomclock.domain.kernel.countdown import Cleared, Halted, Paused, Renamed, Resumed, SharedEvent, VisibilityChanged
from doomclock.domain.kernel.stages import StageEvent, StageReached, StageSet
from doomclock.domain.kernel.state import TableState
from doomclock.domain.secrecy.audience import Appeared, ChangedBehindTheVeil, StandIn, Vanished
from doomclock.domain.shared.corrections import Amended, HistoryEvent, Redone, Rewound, Undone
from doomclock.domain.shared.interval import Stabilised
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.elements import Mark
from doomclock.projections.presentation.phrases import stop
from doomclock.projections.presentation.view import Voice

AnyShared = SharedEvent | Stabilised | StageEvent | StandIn | HistoryEvent
_SHOWINGS = {"public": "is revealed", "veiled": "is veiled", "hidden": "is hidden from the players"}


def tell(event: AnyShared, _: str | None) -> str:
    match event:
        case Halted():
            return f"{event.name} is halted."
        case Paused():
            return f"{event.name} is paused."
        case Resumed():
            return f"{event.name} runs again."
        case Renamed():  # The old name may have been a slip.
            return stop(f"A countdown is now called {event.name}")
        case Cleared():
            return f"{event.name} leaves the board."
        case VisibilityChanged():
            return f"{event.name} {_SHOWINGS[event.visibility]}."
        case Stabilised():
            return f"{event.name} is stabilised. The danger has passed."
        case StageSet():
            return stop(f"{event.name} has a stage waiting at {event.ticks}: {event.label}")
        case StageReached(label=None):
            return f"{event.name} eases, back before its first stage."
        case StageReached():
            return stop(f"{event.name} is now at the stage {event.label}")
        case Appeared():
            return (
                f"{event.name} is revealed." if event.visibility == "public" else f"{event.name} looms, behind a veil."
            )
        case Vanished():
            return "A countdown leaves the board."
        case ChangedBehindTheVeil():
            return stop(f"Behind the veil, {event.name}: {event.status}")
        case Undone():
            return f"Record {event.record} is undone."
        case Redone():
            return f"The table goes forward again, to record {event.record}."
        case Rewound():
            return f"The table rewinds to record {event.record}." if event.record else "The table rewinds to empty."
        case Amended():
            return f"Record {event.record} is {'amended' if event.now else 'struck'}."


def aside(event: AnyShared, _: TableState) -> str:
    return stop(f"It was {event.was}") if isinstance(event, Renamed) else ""


def mark(event: AnyShared) -> Mark | None:
    match event:
        case StageReached(label=str(label)):
            return Mark("turn", f"{event.name}: {label}", "bad")
        case Appeared(visibility="public") | VisibilityChanged(visibility="public"):
            return Mark("turn", f"{event.name} is revealed")
        case Appeared():
            return Mark("start", event.name)
        case ChangedBehindTheVeil():
            return plain.ending(event.name, event.status)
    return plain.mark(event)


VOICE = Voice(tell=tell, aside=aside, mark=mark)
