"""A dice pool, as it is shown and told."""

from collections.abc import Iterator
from math import comb

from doomclock.domain.kernel.countdown import Roll, Tick
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.mechanics.woin import (
    POOL,
    REMOVED_FROM,
    Pool,
    PoolEvent,
    PoolExpired,
    PoolReplenished,
    PoolRolled,
    PoolStarted,
    PoolTicked,
    Replenish,
    Speed,
    StartPool,
)
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance, Chances, Outcomes
from doomclock.projections.presentation.elements import Button, Meter, Override
from doomclock.projections.presentation.phrases import at_stage, capitalised, count
from doomclock.projections.presentation.view import KindView

_FACES_TOLD = 12
_HANDFUL = 20


def tell(event: PoolEvent, _: str | None) -> str:
    match event:
        case PoolStarted():
            return f"{event.name} starts with {_dice(event.dice)}, rolled each {event.every}."
        case PoolRolled():
            faces = " ".join(map(str, event.faces)) if len(event.faces) <= _FACES_TOLD else f"{len(event.faces)}d6"
            outcome = (
                f"loses {_dice(-event.moved)}, leaving {event.dice or 'none'}"
                if event.moved
                else f"keeps its {_dice(event.dice)}"
            )
            return f"{event.name} rolls {faces} and {outcome}."
        case PoolTicked() if event.moved < 0:
            return f"{event.name} loses {_dice(-event.moved)}, leaving {event.dice or 'none'}."
        case PoolTicked():
            return f"{event.name} {'is back to' if event.moved else 'keeps its'} {_dice(event.dice)}."
        case PoolReplenished():
            return f"{event.name} is replenished with {_dice(event.moved)}, and has {event.dice}."
        case PoolExpired():
            return f"The last die is gone: {event.name} has run out."


def _dice(number: int) -> str:
    return count(number, "die", "dice")


def _losing(speed: Speed) -> str:
    return f"every {listed(range(REMOVED_FROM[speed], 7), 'or')} is removed"


def aside(event: PoolEvent, _: TableState) -> str:
    return f"{capitalised(_losing(event.speed))}." if isinstance(event, PoolStarted) else ""


def describe(pool: Pool) -> str:
    return at_stage(pool, f"d6s each {pool.every}, {_losing(pool.speed)}")


def overrides(event: PoolEvent) -> Iterator[Override]:
    if isinstance(event, PoolTicked):
        yield Override(event.name, event.moved)


def buttons(pool: Pool) -> Iterator[Button]:
    yield Button(f"Roll {pool.dice}d6", Roll(pool.name))
    yield Button("Remove a die", Tick(pool.name), "By hand")
    yield Button("Replenish a die", Replenish(pool.name, 1), "By hand")


def outcomes(pool: Pool, _: Chances) -> Outcomes:
    """One roll stands for all those with as many high dice: there are too many to play each."""
    high = (7 - REMOVED_FROM[pool.speed]) / 6
    for sixes in range(pool.dice + 1):
        ones = pool.dice - sixes
        yield comb(pool.dice, sixes) * high**sixes * (1 - high) ** ones, Roll(pool.name, (6,) * sixes + (1,) * ones)


def settings(name: str, _: int) -> Iterator[list[StartPool]]:
    for speed in REMOVED_FROM:
        yield [StartPool(name, dice, speed) for dice in range(1, _HANDFUL + 1)]


VIEW = KindView(
    mechanic=POOL,
    tell=tell,
    aside=aside,
    mark=plain.marks_ending_as("bad"),
    overrides=overrides,
    meters=lambda pool: (Meter("Dice", pool.dice, pool.size),),
    describe=describe,
    buttons=buttons,
    chance=Chance(outcomes, settings=settings),
)
