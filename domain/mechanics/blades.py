"""The progress clock of Blades in the Dark.

- A clock is a circle of segments, usually 4, 6 or 8, and is complete when all are filled.
- Limited, standard and great effect fill 1, 2 and 3.
- It can be unticked, as in a tug-of-war.
"""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Resize, Start, Started, Tick
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Stage, Staged
from doomclock.domain.kernel.state import PAUSED, RUNNING, TableState
from doomclock.domain.kernel.values import MAX_TICKS, Ticks, clamp

EFFECTS = {"limited": 1, "standard": 2, "great": 3}

# Commands


class StartClock(Start, frozen=True, tag="clock"):
    """Start a progress clock, usually of 4, 6 or 8 segments, with some `filled` if you like.

    Fill it with `tick`, by a number or by an effect: `limited`, `standard` or `great`.

    Example: clock Alarm 6
    """

    segments: Ticks
    filled: Annotated[int, Meta(ge=0, le=MAX_TICKS, extra={"keyed": True})] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.filled and self.filled >= self.segments:
            raise Refused("bad_command", f"A clock starts short of full: give `filled` from 0 to {self.segments - 1}.")


ClockMove = Tick | SetStage | Resize

# Events


class ClockStarted(Started, frozen=True, tag="clock_started"):
    limit: Public[int]
    ticks: Public[int | UnsetType] = UNSET


class ClockTicked(CountdownEvent, frozen=True, tag="clock_ticked"):
    ticks: Public[int]
    limit: Public[int]
    moved: Public[int]
    effect: Public[str | None] = None


class ClockResized(CountdownEvent, frozen=True, tag="clock_resized"):
    ticks: Public[int]
    limit: Public[int]


class ClockCompleted(Ended, frozen=True, tag="clock_completed"):
    status: str = "complete"


ClockEvent = ClockStarted | ClockTicked | ClockResized | ClockCompleted

# State


class Clock(Staged, frozen=True, tag="clock"):
    limit: Public[int]
    ticks: Public[int] = 0

    def passed(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.ticks <= self.ticks]


# Transitions


def every_segment_is_filled(attempt: Attempt[Clock]) -> bool:
    return attempt.after.ticks == attempt.after.limit


LIFECYCLE = Lifecycle.of_countdown(
    Step((Tick,), RUNNING, "complete", when=every_segment_is_filled),
    Step((Tick, SetStage), RUNNING),
    Step((Resize,), RUNNING + PAUSED),
)

# Decide


def start(_: TableState, command: StartClock, __: Context) -> ClockStarted:
    return ClockStarted(command.name, command.segments, command.filled)


def decide(clock: Clock, command: ClockMove, _: Context) -> Events:
    match command:
        case Tick():
            effect = command.steps if isinstance(command.steps, str) else None
            ticks = clamp(clock.ticks + command.count(clock, EFFECTS), 0, clock.limit)
            return (ClockTicked(clock.name, ticks, clock.limit, ticks - clock.ticks, effect),)
        case SetStage():
            return (command.within(clock, clock.limit),)
        case Resize():
            return (ClockResized(clock.name, clock.ticks, command.beyond(clock, clock.ticks)),)


# Evolve


def initial_state(event: ClockStarted) -> Clock:
    return Clock(event.limit, event.ticks or 0, name=event.name)


def evolve(clock: Clock, event: ClockTicked | ClockResized) -> Clock:
    return replace(clock, ticks=event.ticks, limit=event.limit)


CLOCK = CountdownMechanic(
    rank=60,
    state=Clock,
    start_command=StartClock,
    moves=ClockMove,
    events=ClockEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    words={Tick: {"steps": tuple(EFFECTS)}},
    examples=(
        """
        clock Alarm 4           -> running
        stage Alarm 2 Footsteps -> running
        tick Alarm standard     -> running
        resize Alarm 6          -> running
        tick Alarm 4            -> complete
        """,
    ),
)
