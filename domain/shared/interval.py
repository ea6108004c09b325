"""Intervals, such as a round or a day, and what the countdowns that roll on one share."""

from doomclock.domain.kernel.countdown import CalledOff, Move, Sweep
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.mechanic import TableMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import Staged
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import Name, listed, name_key

# Commands


class Advance(Sweep, frozen=True, tag="advance"):
    """Let an interval pass: the service rolls for every running countdown on it.

    Example: advance hour
    """

    every: Name = "round"

    def reaches(self, countdown: Countdown) -> bool:
        return any(name_key(every) == name_key(self.every) for every in countdown.intervals())


class Stabilise(Move, frozen=True, tag="stabilise"):
    """Stop a Fudge countdown or a pool for good. Also spelt `stabilize`.

    Example: stabilise Dying
    """


# Events


class Stabilised(CalledOff, frozen=True, tag="stabilised"):
    status: str = "stabilised"


# State


class Timed(Staged, frozen=True, kw_only=True):
    every: Public[str]

    def intervals(self) -> tuple[str, ...]:
        return (self.every,)


# Decide


def decide(table: TableState, command: Advance) -> Events:
    """Time passing has no event of its own. It only needs some countdown to move."""
    waiting = [each for each in table.countdowns.values() if each.status in RUNNING and each.intervals()]
    if any(map(command.reaches, waiting)):
        return ()
    legal = listed(dict.fromkeys(f"`advance {every}`" for each in waiting for every in each.intervals()), "or")
    cause = f"No running countdown rolls every {command.every}."
    way = f"Legal now: {legal}." if waiting else "Start one with `fudge` or `pool`."
    raise Refused("wrong_state", f"{cause} {way}", plainly=cause)


INTERVALS = TableMechanic(name="intervals", rank=45, commands=Advance, events=None, decide=decide)
