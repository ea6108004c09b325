"""The Fudge countdown.

- Each interval brings one roll of four Fudge dice, from −4 to +4, never modified.
- A total at or above the threshold, +1 unless it is changed, is one tick.
- It expires when the ticks reach the limit. Stabilising stops it for good.
- Ruling: a trait level is one tick a level, which keeps Fair at the source's 4.
"""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import (
    CountdownEvent,
    Ended,
    KeyedInterval,
    Move,
    Resize,
    Roll,
    Start,
    Started,
    Tick,
)
from doomclock.domain.kernel.dice import Handful, RawRoll, ShownRoll
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Stage
from doomclock.domain.kernel.state import PAUSED, RUNNING, TableState
from doomclock.domain.kernel.values import Ticks, clamp
from doomclock.domain.shared.interval import Advance, Stabilise, Stabilised, Timed

LEVELS = {"terrible": 1, "poor": 2, "mediocre": 3, "fair": 4, "good": 5, "great": 6, "superb": 7, "legendary": 8}
FUDGE_DICE = Handful(dice=4, sides=3)
BLANK = 2  # The side that reads as 0, between − and +.
Threshold = Annotated[int, Meta(ge=-4, le=4)]

# Commands


class StartFudge(Start, frozen=True, tag="fudge"):
    """Start a Fudge countdown: each interval, 4dF at or above the threshold is one tick.

    The limit is a number of ticks or a trait level, from Terrible (1) through Fair (4) to Legendary (8).

    Example: fudge Dying Fair
    """

    limit: Annotated[Ticks, Meta(description="a level such as Fair", extra={"aliases": LEVELS})]
    threshold: Threshold = 1
    every: KeyedInterval = "round"


class SetThreshold(Move, frozen=True, tag="threshold"):
    """Change the roll at which a Fudge countdown ticks.

    Example: threshold Dying +2
    """

    threshold: Threshold


FudgeMove = Roll | Advance | Tick | SetStage | SetThreshold | Resize

# Events


class FudgeStarted(Started, frozen=True, tag="fudge_started"):
    limit: Public[int]
    threshold: Public[int]
    every: Public[str]


class FudgeMoved(CountdownEvent, frozen=True):
    ticks: Public[int]
    limit: Public[int]
    moved: Public[int]


class FudgeRolled(FudgeMoved, frozen=True, tag="fudge_rolled"):
    """`faces` is null when only a total was reported; `nth` is null for physical dice."""

    total: Public[int]
    faces: Public[tuple[int, ...] | None] = None
    nth: int | None = None

    def shown_roll(self) -> ShownRoll:
        sides = tuple(face + BLANK for face in self.faces or ())
        return ShownRoll("4dF", self.faces, self.total, RawRoll(sides, FUDGE_DICE.sides, self.nth))


class FudgeTicked(FudgeMoved, frozen=True, tag="fudge_ticked"):
    pass


class ThresholdChanged(CountdownEvent, frozen=True, tag="threshold_changed"):
    threshold: Public[int]


class FudgeResized(CountdownEvent, frozen=True, tag="fudge_resized"):
    ticks: Public[int]
    limit: Public[int]


class FudgeExpired(Ended, frozen=True, tag="fudge_expired"):
    status: str = "expired"


FudgeEvent = FudgeStarted | FudgeRolled | FudgeTicked | ThresholdChanged | FudgeResized | FudgeExpired

# State


class Fudge(Timed, frozen=True, tag="fudge"):
    limit: Public[int]
    threshold: Public[int]
    ticks: Public[int] = 0

    def passed(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.ticks <= self.ticks]


# Transitions


def the_ticks_reach_the_limit(attempt: Attempt[Fudge]) -> bool:
    return attempt.after.ticks == attempt.after.limit


LIFECYCLE = Lifecycle.of_countdown(
    Step((Roll, Advance, Tick), RUNNING, "expired", when=the_ticks_reach_the_limit),
    Step((Roll, Advance, Tick, SetStage, SetThreshold), RUNNING),
    Step((Resize,), RUNNING + PAUSED),
    Step((Stabilise,), RUNNING, "stabilised"),
)

# Decide


def start(_: TableState, command: StartFudge, __: Context) -> FudgeStarted:
    return FudgeStarted(command.name, command.limit, command.threshold, command.every)


def decide(fudge: Fudge, command: FudgeMove, context: Context) -> Events:
    match command:
        case Roll(dice=None) | Advance():
            throw = context.dice.throw(fudge, FUDGE_DICE)
            faces = tuple(side - BLANK for side in throw.faces)
            return (_rolled(fudge, sum(faces), faces, throw.nth),)
        case Roll(dice=int(total)) if -4 <= total <= 4:
            return (_rolled(fudge, total),)
        case Roll(dice=tuple(faces)) if len(faces) == 4 and set(faces) <= {-1, 0, 1}:
            return (_rolled(fudge, sum(faces), faces),)
        case Roll():
            raise Refused("bad_command", "Fudge dice are a total from -4 to +4, or four faces such as ++-0.")
        case Tick():
            ticks = clamp(fudge.ticks + command.count(fudge), 0, fudge.limit)
            return (FudgeTicked(fudge.name, ticks, fudge.limit, moved=ticks - fudge.ticks),)
        case SetThreshold():
            return (ThresholdChanged(fudge.name, command.threshold),)
        case SetStage():
            return (command.within(fudge, fudge.limit),)
        case Resize():
            return (FudgeResized(fudge.name, fudge.ticks, command.beyond(fudge, fudge.ticks, LEVELS)),)


def _rolled(fudge: Fudge, total: int, faces: tuple[int, ...] | None = None, nth: int | None = None) -> FudgeRolled:
    moved = 1 if total >= fudge.threshold else 0
    return FudgeRolled(fudge.name, fudge.ticks + moved, fudge.limit, moved, total, faces, nth)


# Evolve


def initial_state(event: FudgeStarted) -> Fudge:
    return Fudge(event.limit, event.threshold, name=event.name, every=event.every)


def evolve(fudge: Fudge, event: FudgeRolled | FudgeTicked | FudgeResized | ThresholdChanged) -> Fudge:
    match event:
        case FudgeRolled() | FudgeTicked() | FudgeResized():
            return replace(fudge, ticks=event.ticks, limit=event.limit)
        case ThresholdChanged():
            return replace(fudge, threshold=event.threshold)


FUDGE = CountdownMechanic(
    rank=40,
    state=Fudge,
    start_command=StartFudge,
    moves=FudgeMove,
    events=FudgeEvent | Stabilised,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    words={Resize: {"size": tuple(LEVELS)}},
    handful=lambda _: FUDGE_DICE,
    examples=(
        """
        fudge Dying Fair        -> running
        stage Dying 1 Fading    -> running
        threshold Dying -4      -> running
        roll Dying              -> running
        advance                 -> running
        tick Dying              -> running
        roll Dying ++-0         -> expired
        """,
        """
        fudge Venom Poor        -> running
        resize Venom Good       -> running
        stabilise Venom         -> stabilised
        """,
    ),
)
