"""The progress clock of Blades in the Dark.

- A clock is a circle of segments, usually 4, 6 or 8, and is complete when all are filled.
- Limited, standard and great effect fill 1, 2 and 3.
- It can be unticked, as in a tug-of-war.
"""

from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Start, Started, Tick
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.stages import SetStage, Stage, Staged
from doomclock.domain.kernel.state import RUNNING, TableState
from doomclock.domain.kernel.values import Ticks, clamp

EFFECTS = {"limited": 1, "standard": 2, "great": 3}

# Commands


class StartClock(Start, frozen=True, tag="clock"):
    """Start a progress clock, usually of 4, 6 or 8 segments. Fill it with `tick`.

    Example: clock Alarm 6
    """

    segments: Ticks


ClockMove = Tick | SetStage

# Events


class ClockStarted(Started, frozen=True, tag="clock_started"):
    limit: Public[int]


class ClockTicked(CountdownEvent, frozen=True, tag="clock_ticked"):
    ticks: Public[int]
    limit: Public[int]
    moved: Public[int]
    effect: Public[str | None] = None


class ClockCompleted(Ended, frozen=True, tag="clock_completed"):
    status: str = "complete"


ClockEvent = ClockStarted | ClockTicked | ClockCompleted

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
)

# Decide


def start(_: TableState, command: StartClock, __: Context) -> ClockStarted:
    return ClockStarted(command.name, command.segments)


def decide(clock: Clock, command: ClockMove, _: Context) -> Events:
    match command:
        case Tick():
            effect = command.steps if isinstance(command.steps, str) else None
            steps = (replace(command, steps=EFFECTS[effect]) if effect else command).count(clock)
            ticks = clamp(clock.ticks + steps, 0, clock.limit)
            return (ClockTicked(clock.name, ticks, clock.limit, ticks - clock.ticks, effect),)
        case SetStage():
            return (command.within(clock, clock.limit),)


# Evolve


def begin(event: ClockStarted) -> Clock:
    return Clock(event.limit, name=event.name)


def evolve(clock: Clock, event: ClockTicked) -> Clock:
    return replace(clock, ticks=event.ticks)


CLOCK = CountdownMechanic(
    rank=60,
    state=Clock,
    starter=StartClock,
    moves=ClockMove,
    events=ClockEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    begin=begin,
    evolve=evolve,
    examples=(
        """
        clock Alarm 4           -> running
        stage Alarm 2 Footsteps -> running
        tick Alarm standard     -> running
        tick Alarm 2            -> complete
        """,
    ),
)
