"""Daggerheart's countdowns and the GM's Fear, both moved by the players' action rolls."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from doomclock.domain.countdown import CountdownEvent, Ended, Halt, Halted, Start, Started, Sweep, Tick
from doomclock.domain.dice import Dice
from doomclock.domain.lifecycle import Lifecycle, Step
from doomclock.domain.mechanic import Kind, Rules
from doomclock.domain.messages import Command, Event, Events
from doomclock.domain.refusal import Refused
from doomclock.domain.state import RUNNING, Countdown, Part, Table
from doomclock.domain.values import Amount, Points, Text, Ticks, clamp

MAX_FEAR = 12
Pace = Literal["standard", "progress", "consequence", "long_term"]
Outcome = Literal["critical", "success", "failure"]
Duality = Literal["hope", "fear"]
RolledStart = Annotated[str, Meta(pattern=r"^([1-9]|10)?d([2-9]|[1-9][0-9]|100)$", description="dice such as 1d6")]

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


class Action(Sweep, frozen=True, tag="action"):
    """Report an action roll. It moves every running Daggerheart countdown, and a roll with Fear gives the GM one.

    Example: action success fear
    """

    outcome: Annotated[Outcome, Meta(extra={"aliases": {"crit": "critical", "fail": "failure"}})]
    duality: Duality | None = None

    def __post_init__(self) -> None:
        if self.outcome == "critical" and self.duality == "fear":
            raise Refused("bad_command", "A critical is never with Fear: leave out `fear`.")
        if self.outcome != "critical" and not self.duality:
            raise Refused("bad_command", f"Say which die was higher: `action {self.outcome} hope` or `fear`.")


class StartFear(Command, frozen=True, tag="fear_start"):
    """Start the GM's Fear at 1 per PC. It is kept from one game night to the next.

    Example: fear start 4
    """

    pcs: Annotated[int, Meta(ge=1, le=20)]


class GainFear(Command, frozen=True, tag="fear_gain"):
    """Gain Fear, up to 12. The audience is told the reason.

    Example: fear gain 2 a long rest
    """

    points: Points = 1
    reason: Text | None = None


class SpendFear(Command, frozen=True, tag="fear_spend"):
    """Spend Fear. The audience is told the reason.

    Example: fear spend 1 the wolves close in
    """

    points: Points = 1
    reason: Text | None = None


class SetFear(Command, frozen=True, tag="fear_set"):
    """Override Fear. The audit lists it, and the audience is told the reason.

    Example: fear set 3 miscounted
    """

    points: Amount
    reason: Text | None = None


# Events


class CountdownStarted(Started, frozen=True, tag="countdown_started"):
    """`shift` is what each loop adds to the start; `faces` are the dice of a rolled start."""

    start: int
    pace: Pace = "standard"
    loop: bool = False
    shift: int = 0
    faces: tuple[int, ...] | None = None


class CountdownMoved(CountdownEvent, frozen=True, tag="countdown_moved"):
    value: int
    moved: int


class CountdownLooped(CountdownEvent, frozen=True, tag="countdown_looped"):
    start: int


class CountdownExpired(Ended, frozen=True, tag="countdown_expired"):
    status: str = "expired"


class ActionRolled(Event, frozen=True, tag="action_rolled"):
    outcome: Outcome
    duality: Duality | None = None


class FearChanged(Event, frozen=True):
    fear: int


class FearStarted(FearChanged, frozen=True, tag="fear_started"):
    pass


class FearGained(FearChanged, frozen=True, tag="fear_gained"):
    points: int
    lost: int = 0
    reason: str | None = None


class FearSpent(FearChanged, frozen=True, tag="fear_spent"):
    points: int
    reason: str | None = None


class FearSet(FearChanged, frozen=True, tag="fear_set"):
    was: int
    reason: str | None = None


# State


class DaggerheartCountdown(Countdown, frozen=True, tag="countdown"):
    value: int
    start: int
    pace: Pace
    loop: bool
    shift: int


class Fear(Part, frozen=True, tag="fear"):
    points: int | None = None


# Transitions


def it_rests_at_0(countdown: DaggerheartCountdown, _: Command) -> bool:
    return countdown.value == 0


LIFECYCLE = Lifecycle(
    Step((Action, Tick), RUNNING, "expired", when=it_rests_at_0),
    Step((Action, Tick), RUNNING),
    Step((Halt,), RUNNING, "halted"),
)
FEAR_LIFECYCLE = Lifecycle(
    Step((StartFear,), ("unused",), "in_play"),
    Step((Action,), ("unused", "in_play")),
    Step((GainFear, SpendFear, SetFear), ("in_play",)),
)

# Decide

STEPS: dict[tuple[Outcome, Duality], dict[Pace, int]] = {
    ("critical", "hope"): {"standard": 1, "progress": 3},
    ("success", "hope"): {"standard": 1, "progress": 2},
    ("success", "fear"): {"standard": 1, "progress": 1, "consequence": 1},
    ("failure", "hope"): {"standard": 1, "consequence": 2},
    ("failure", "fear"): {"standard": 1, "consequence": 3},
}


def start(_: Table, command: StartCountdown, dice: Dice) -> CountdownStarted:
    faces, value = None, command.start
    if isinstance(value, str):
        count, sides = value.split("d")
        faces = dice.roll(dice.base, 0, int(count or 1), int(sides))
        value = sum(faces)
    return CountdownStarted(
        command.name, value, command.pace, command.loop, command.increasing - command.decreasing, faces
    )


def decide(countdown: DaggerheartCountdown, command: Command, _: Dice) -> Events:
    match command:
        case Action():
            steps = STEPS[command.outcome, command.duality or "hope"].get(countdown.pace, 0)
            return _fall(countdown, steps) if steps else ()
        case Tick():
            return _fall(countdown, command.count(countdown))
    return ()


def _fall(countdown: DaggerheartCountdown, steps: int) -> Events:
    value = clamp(countdown.value - steps, 0, countdown.start)
    moved = CountdownMoved(countdown.name, value, value - countdown.value)
    again = countdown.start + countdown.shift
    return (moved, CountdownLooped(countdown.name, again)) if value == 0 and countdown.loop and again else (moved,)


def decide_fear(table: Table, command: Command) -> Events:
    fear = table.part(Fear).points
    state = "unused" if fear is None else "in_play"
    if not FEAR_LIFECYCLE.after(state, command, fear):
        raise FEAR_LIFECYCLE.refusal(state, command, "Fear has not been started" if fear is None else "Fear is in play")
    held = fear or 0
    match command:
        case Action(duality="fear") if fear is not None:
            return (ActionRolled(command.outcome, command.duality), _gain(held, 1))
        case Action():
            return (ActionRolled(command.outcome, command.duality),)
        case StartFear():
            return (FearStarted(min(command.pcs, MAX_FEAR)),)
        case GainFear():
            return (_gain(held, command.points, command.reason),)
        case SpendFear() if command.points > held:
            raise Refused("not_enough", f"That costs {command.points:,} Fear, and the GM has {held}.")
        case SpendFear():
            return (FearSpent(held - command.points, command.points, command.reason),)
        case SetFear():
            return (FearSet(min(command.points, MAX_FEAR), held, command.reason),)
    return ()


def _gain(held: int, points: int, reason: str | None = None) -> FearGained:
    fear = min(held + points, MAX_FEAR)
    return FearGained(fear, points, lost=held + points - fear, reason=reason)


# Evolve


def begin(event: CountdownStarted) -> DaggerheartCountdown:
    return DaggerheartCountdown(event.start, event.start, event.pace, event.loop, event.shift, name=event.name)


def evolve(countdown: DaggerheartCountdown, event: Event) -> DaggerheartCountdown:
    match event:
        case CountdownMoved():
            return replace(countdown, value=event.value)
        case CountdownLooped():
            return replace(countdown, value=event.start, start=event.start)
    return countdown


def evolve_fear(fear: Fear, event: Event) -> Fear:
    return Fear(event.fear) if isinstance(event, FearChanged) else fear


EVENTS = (CountdownStarted, CountdownMoved, CountdownLooped, CountdownExpired, Halted)
FEAR_EVENTS = (ActionRolled, FearStarted, FearGained, FearSpent, FearSet)
KIND = Kind(DaggerheartCountdown, StartCountdown, EVENTS, LIFECYCLE, start, decide, begin, evolve)
RULES = Rules(FEAR_LIFECYCLE.commands, FEAR_EVENTS, decide_fear, Fear, evolve_fear, FEAR_LIFECYCLE)
