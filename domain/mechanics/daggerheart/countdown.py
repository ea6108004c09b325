"""Daggerheart's countdown.

- It falls from its start, which may be rolled, and expires at 0.
- One action roll moves every running countdown, by its pace. A long-term one moves only when the GM ticks it.
- A loop fires at 0 and goes back to its start. Ruling: the surplus is lost.
- An increasing or decreasing loop shifts its start by 1 each time. Ruling: it expires when its start would be 0.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import force_setattr, replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import ENDS, CountdownEvent, Ended, Resize, Start, Started, Tick
from doomclock.domain.kernel.dice import AT_THE_START, Handful, RawRoll, ShownRoll
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import PAUSED, RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import Ticks, clamp
from doomclock.domain.mechanics.daggerheart.action import Action, Duality, Outcome

Pace = Literal["standard", "progress", "consequence", "long_term"]
RolledStart = Annotated[str, Meta(pattern=r"^([1-9]|10)?d([2-9]|[1-9][0-9]|100)$", description="dice such as 1d6")]

STEPS: dict[tuple[Outcome, Duality], dict[Pace, int]] = {
    ("critical", "hope"): {"standard": 1, "progress": 3},
    ("success", "hope"): {"standard": 1, "progress": 2},
    ("success", "fear"): {"standard": 1, "progress": 1, "consequence": 1},
    ("failure", "hope"): {"standard": 1, "consequence": 2},
    ("failure", "fear"): {"standard": 1, "consequence": 3},
}

# Commands


class StartCountdown(Start, frozen=True, tag="countdown"):
    """Start a Daggerheart countdown, which action rolls bring down to 0. The start may be rolled, such as `1d6`.

    A `loop` fires at 0 and starts again; an `increasing` or `decreasing` one shifts its start by 1 each time.

    Example: countdown Siege 8 consequence
    """

    start: Ticks | RolledStart
    pace: Annotated[Pace, Meta(extra={"aliases": {"long": "long_term", "longterm": "long_term"}})] = "standard"
    loop: bool = False
    increasing: bool = False
    decreasing: bool = False

    def __post_init__(self) -> None:
        if self.increasing and self.decreasing:
            raise Refused("bad_command", "A loop is `increasing` or `decreasing`, not both.")
        force_setattr(self, "loop", self.loop or self.increasing or self.decreasing)


CountdownMove = Action | Tick | Resize

# Events


class CountdownStarted(Started, frozen=True, tag="countdown_started"):
    """`shift` is what each loop adds to the start. `faces` and `sides` are the dice of a rolled start."""

    start: Public[int]
    pace: Public[Pace] = "standard"
    loop: Public[bool] = False
    shift: Public[int] = 0
    faces: Public[tuple[int, ...] | None] = None
    sides: int | UnsetType = UNSET

    def shown_roll(self) -> ShownRoll | None:
        throw = RawRoll(self.faces or (), self.sides or None, AT_THE_START)
        return ShownRoll("start", self.faces, self.start, throw) if self.faces else None


class CountdownMoved(CountdownEvent, frozen=True, tag="countdown_moved"):
    value: Public[int]
    moved: Public[int]


class CountdownLooped(CountdownEvent, frozen=True, tag="countdown_looped"):
    start: Public[int]

    def milestones(self) -> tuple[str, ...]:
        return (ENDS,)


class CountdownResized(CountdownEvent, frozen=True, tag="countdown_resized"):
    value: Public[int]
    start: Public[int]


class CountdownExpired(Ended, frozen=True, tag="countdown_expired"):
    status: str = "expired"


DaggerheartEvent = CountdownStarted | CountdownMoved | CountdownLooped | CountdownResized | CountdownExpired

# State


class DaggerheartCountdown(Countdown, frozen=True, tag="countdown"):
    value: Public[int]
    start: Public[int]
    pace: Public[Pace]
    loop: Public[bool]
    shift: Public[int]


# Transitions


def it_rests_at_0(attempt: Attempt[DaggerheartCountdown]) -> bool:
    return attempt.after.value == 0


LIFECYCLE = Lifecycle.of_countdown(
    Step((Action, Tick), RUNNING, "expired", when=it_rests_at_0),
    Step((Action, Tick), RUNNING),
    Step((Resize,), RUNNING + PAUSED),
)

# Decide


def start(_: TableState, command: StartCountdown, context: Context) -> CountdownStarted:
    manner = command.pace, command.loop, command.increasing - command.decreasing
    if isinstance(command.start, int):
        return CountdownStarted(command.name, command.start, *manner)
    faces = context.dice.at_the_start(handful := handful_of(command.start))
    return CountdownStarted(command.name, sum(faces), *manner, faces, handful.sides)


def handful_of(dice: str) -> Handful:
    count, sides = dice.split("d")
    return Handful(int(count or 1), int(sides))


def decide(countdown: DaggerheartCountdown, command: CountdownMove, _: Context) -> Events:
    match command:
        case Action():
            steps = STEPS[command.outcome, command.duality or "hope"].get(countdown.pace, 0)
            return _fall(countdown, steps) if steps else ()
        case Tick():
            return _fall(countdown, command.count(countdown))
        case Resize():
            ticks = countdown.start - countdown.value
            size = command.beyond(countdown, ticks)
            return (CountdownResized(countdown.name, size - ticks, size),)


def _fall(countdown: DaggerheartCountdown, steps: int) -> Events:
    value = clamp(countdown.value - steps, 0, countdown.start)
    moved = CountdownMoved(countdown.name, value, value - countdown.value)
    again = countdown.start + countdown.shift
    return (moved, CountdownLooped(countdown.name, again)) if value == 0 and countdown.loop and again else (moved,)


# Evolve


def initial_state(event: CountdownStarted) -> DaggerheartCountdown:
    return DaggerheartCountdown(event.start, event.start, event.pace, event.loop, event.shift, name=event.name)


def evolve(
    countdown: DaggerheartCountdown, event: CountdownMoved | CountdownLooped | CountdownResized
) -> DaggerheartCountdown:
    match event:
        case CountdownMoved():
            return replace(countdown, value=event.value)
        case CountdownLooped():
            return replace(countdown, value=event.start, start=event.start)
        case CountdownResized():
            return replace(countdown, value=event.value, start=event.start)


COUNTDOWN = CountdownMechanic(
    rank=70,
    state=DaggerheartCountdown,
    start_command=StartCountdown,
    moves=CountdownMove,
    events=DaggerheartEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    examples=(
        """
        countdown Tide 2 consequence decreasing -> running
        action failure fear     -> running
        tick Tide               -> expired
        """,
        """
        countdown Siege 2d6     -> running
        resize Siege 20         -> running
        """,
    ),
)
