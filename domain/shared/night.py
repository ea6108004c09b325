"""Game nights, and notes on the timeline."""

from typing import ClassVar, Self

from doomclock.domain.kernel.countdown import Cleared
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Lifecycle, Step
from doomclock.domain.kernel.mechanic import NEXT, TableMechanic
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.state import TablePart, TableState
from doomclock.domain.kernel.values import PrivateText, Title

# Commands


class StartSession(Command, frozen=True, tag="session_start"):
    """Start a game night, ending the open one.

    Example: session start "Episode 12"
    """

    title: Title | None = None


class EndSession(Command, frozen=True, tag="session_end"):
    """End the game night: clear the countdowns that have ended, and pause every running timer.

    Example: session end
    """


class Note(Command, frozen=True, tag="note"):
    """Mark the timeline, for the GM alone unless `public` follows the quoted text.

    Example: note "Act two" public
    """

    least_role: ClassVar[Role] = "crew"
    text: PrivateText
    public: bool = False

    def from_crew(self) -> Self | None:
        return self if self.public else None


NightCommand = StartSession | EndSession | Note

# Events


class SessionStarted(Event, frozen=True, tag="session_started"):
    number: Public[int]
    title: Public[str | None] = None
    phase: str = "open"


class SessionEnded(Event, frozen=True, tag="session_ended"):
    number: Public[int]
    title: Public[str | None] = None
    phase: str = "closed"


class Noted(Event, frozen=True, tag="noted"):
    note: Public[str]
    public: bool = False

    def may_air(self, table: TableState) -> bool:
        return self.public


NightEvent = SessionStarted | SessionEnded | Noted

# State


class Night(TablePart, frozen=True, tag="night"):
    phase: Public[str] = "closed"
    number: Public[int] = 0
    title: Public[str | None] = None


# Transitions

LIFECYCLE = Lifecycle(
    Step((StartSession,), ("closed", "open"), "open"),
    Step((EndSession,), ("open",), "closed"),
    Step((Note,), ("closed", "open")),
)

# Decide


def decide(table: TableState, command: NightCommand) -> Events:
    night = table.part(Night)
    match command:
        case StartSession():
            ending = NIGHTS.play(table, EndSession()) if LIFECYCLE.allows(night.phase, EndSession) else ()
            return (*ending, SessionStarted(night.number + 1, command.title, phase=NEXT))
        case EndSession():
            cleared = (Cleared(name) for name, countdown in table.countdowns.items() if countdown.ended)
            return (*cleared, SessionEnded(night.number, night.title, phase=NEXT))
        case Note():
            return (Noted(command.text, command.public),)


# Evolve


def evolve(night: Night, event: NightEvent) -> Night:
    match event:
        case SessionStarted():
            return Night(event.phase, event.number, event.title)
        case SessionEnded():
            return Night(event.phase, event.number)
        case Noted():
            return night


NIGHTS: TableMechanic = TableMechanic(
    name="night",
    rank=200,
    commands=NightCommand,
    events=NightEvent,
    part=Night,
    lifecycle=LIFECYCLE,
    situations={"closed": "No game night is open"},
    decide=decide,
    evolve=evolve,
    examples=(
        """
        note the duke lies      -> closed
        session start Pilot     -> open
        note "Act one" public   -> open
        session start           -> open
        session end             -> closed
        """,
    ),
)
