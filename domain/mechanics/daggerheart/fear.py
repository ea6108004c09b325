"""Daggerheart's Fear.

- The GM starts with 1 per PC, holds at most 12, and keeps it from one game night to the next.
- An action roll with Fear earns 1.
"""

from typing import Annotated, ClassVar

from msgspec import Meta

from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Lifecycle, Step
from doomclock.domain.kernel.mechanic import NEXT, TableMechanic
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TablePart, TableState
from doomclock.domain.kernel.values import Amount, Points, Text
from doomclock.domain.mechanics.daggerheart.action import Action, Duality, Outcome
from doomclock.domain.mechanics.daggerheart.countdown import DaggerheartCountdown

MAX_FEAR = 12

# Commands


class _OnFear(Command, frozen=True):
    least_role: ClassVar[Role] = "crew"


class StartFear(_OnFear, frozen=True, tag="fear_start"):
    """Start the GM's Fear at 1 per PC. It is kept from one game night to the next.

    Example: fear start 4
    """

    pcs: Annotated[int, Meta(ge=1, le=20)]


class GainFear(_OnFear, frozen=True, tag="fear_gain"):
    """Gain Fear, up to 12. The audience is told the reason.

    Example: fear gain 2 a long rest
    """

    points: Points = 1
    reason: Text | None = None


class SpendFear(_OnFear, frozen=True, tag="fear_spend"):
    """Spend Fear. The audience is told the reason.

    Example: fear spend 1 the wolves close in
    """

    points: Points = 1
    reason: Text | None = None


class SetFear(_OnFear, frozen=True, tag="fear_set"):
    """Override Fear. The audit lists it, and the audience is told the reason.

    Example: fear set 3 miscounted
    """

    points: Amount
    reason: Text | None = None


FearCommand = StartFear | Action | GainFear | SpendFear | SetFear

# Events


class ActionRolled(Event, frozen=True, tag="action_rolled"):
    outcome: Public[Outcome]
    duality: Public[Duality | None] = None

    def may_air(self, table: TableState) -> bool:
        """Where the audience sees nothing of Daggerheart, an action roll would betray a hidden countdown."""
        running = (each for each in table.countdowns.values() if isinstance(each, DaggerheartCountdown))
        return table.part(Fear).points is not None or any(c.visibility == "public" and not c.ended for c in running)


class FearStarted(Event, frozen=True, tag="fear_started"):
    fear: Public[int]
    phase: str = "in_play"


class FearGained(Event, frozen=True, tag="fear_gained"):
    fear: Public[int]
    points: Public[int]
    lost: Public[int] = 0
    reason: Public[str | None] = None


class FearSpent(Event, frozen=True, tag="fear_spent"):
    fear: Public[int]
    points: Public[int]
    reason: Public[str | None] = None


class FearSet(Event, frozen=True, tag="fear_set"):
    fear: Public[int]
    was: Public[int]
    reason: Public[str | None] = None


FearEvent = ActionRolled | FearStarted | FearGained | FearSpent | FearSet

# State


class Fear(TablePart, frozen=True, tag="fear"):
    phase: str = "unused"
    points: Public[int | None] = None


# Transitions

LIFECYCLE = Lifecycle(
    Step((StartFear,), ("unused",), "in_play"),
    Step((Action,), ("unused", "in_play")),
    Step((GainFear, SpendFear, SetFear), ("in_play",)),
)

# Decide


def decide(table: TableState, command: FearCommand) -> Events:
    fear = table.part(Fear).points
    held = fear or 0
    match command:
        case StartFear():
            return (FearStarted(min(command.pcs, MAX_FEAR), phase=NEXT),)
        case Action():
            earned = (_gain(held, 1),) if command.duality == "fear" and fear is not None else ()
            return (ActionRolled(command.outcome, command.duality), *earned)
        case GainFear():
            return (_gain(held, command.points, command.reason),)
        case SpendFear() if command.points > held:
            raise Refused("not_enough", f"That costs {command.points:,} Fear, and the GM has {held}.")
        case SpendFear():
            return (FearSpent(held - command.points, command.points, command.reason),)
        case SetFear():
            return (FearSet(min(command.points, MAX_FEAR), held, command.reason),)


def _gain(held: int, points: int, reason: str | None = None) -> FearGained:
    fear = min(held + points, MAX_FEAR)
    return FearGained(fear, points, lost=held + points - fear, reason=reason)


# Evolve


def evolve(fear: Fear, event: FearEvent) -> Fear:
    match event:
        case FearStarted():
            return Fear(event.phase, event.fear)
        case FearGained() | FearSpent() | FearSet():
            return Fear(fear.phase, event.fear)
        case ActionRolled():
            return fear


FEAR = TableMechanic(
    name="fear",
    rank=71,
    commands=FearCommand,
    events=FearEvent,
    part=Fear,
    lifecycle=LIFECYCLE,
    situations={"unused": "Fear has not been started", "in_play": "Fear is in play"},
    decide=decide,
    evolve=evolve,
    examples=(
        """
        action success hope     -> unused
        fear start 3            -> in_play
        action failure fear     -> in_play
        fear gain 2 a long rest -> in_play
        fear spend              -> in_play
        fear set 5              -> in_play
        """,
    ),
)
