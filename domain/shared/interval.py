"""Intervals, such as a round or a day, and what the countdowns that roll on one share."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from doomclock.domain.kernel.countdown import CalledOff, Move, Sweep
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.mechanic import TableMechanic
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.kernel.names import IntervalName
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import Staged
from doomclock.domain.kernel.state import PAUSED, RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import listed, name_key

MAX_TIMES = 100

# Commands


class Advance(Sweep, frozen=True, tag="advance"):
    """Let an interval pass, once or several times: the service rolls for every running countdown on it.

    Example: advance hour
    """

    every: IntervalName = "round"
    times: Annotated[int, Meta(ge=1, le=MAX_TIMES, extra={"limit": True})] | UnsetType = UNSET

    def repeats(self) -> int:
        return self.times or 1

    def reaches(self, countdown: Countdown) -> bool:
        return any(name_key(every) == name_key(self.every) for every in countdown.intervals())


class Stabilise(Move, frozen=True, tag="stabilise"):
    """Stop a Fudge countdown or a pool for good. Also spelt `stabilize`.

    Example: stabilise Dying
    """


# Events


class Stabilised(CalledOff, frozen=True, tag="stabilised"):
    status: str = "stabilised"


class IntervalPassed(Event, frozen=True, tag="interval_passed"):
    """A seat's `advance` moved nothing. To refuse it would tell the seat that no secret countdown is waiting."""

    every: str


# State


class Timed(Staged, frozen=True, kw_only=True):
    """The state of a kind that rolls on one interval."""

    every: Public[str]

    def intervals(self) -> tuple[str, ...]:
        return (self.every,)


# Decide


def moves_any(table: TableState, command: Advance) -> bool:
    return any(each.status in RUNNING and command.reaches(each) for each in table.countdowns.values())


def decide(table: TableState, command: Advance) -> Events:
    """The countdowns' own rolls are its events, so this only checks that there will be one."""
    if moves_any(table, command):
        return ()
    cause = f'No running countdown has the interval "{command.every}".'
    countdowns = table.countdowns.values()
    if paused := [f'"{each.name}"' for each in countdowns if each.status in PAUSED and command.reaches(each)]:
        way = f"{listed(paused)} {'is' if len(paused) == 1 else 'are'} paused."
    elif intervals := [every for each in countdowns if each.status in RUNNING for every in each.intervals()]:
        way = f"Legal now: {listed(dict.fromkeys(f'`advance {every}`' for every in intervals), 'or')}."
    else:
        way = "Start one with `fudge` or `pool`."
    raise Refused("wrong_state", f"{cause} {way}", plainly=cause)


INTERVALS = TableMechanic(name="intervals", rank=45, commands=Advance, events=IntervalPassed, decide=decide)
