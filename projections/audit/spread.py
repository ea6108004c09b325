"""How the dice fell, against how fair dice fall: Pearson's chi-squared test."""

import math
from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct

from doomclock.projections.audit.rolls import Roll

FUDGE_DICE = "4dF"  # Judged by their total, where other dice are judged by each face.
_FUDGE_WAYS = dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True))
# The test wants several of each outcome, so the rare totals at either end are counted together.
_FUDGE_GROUPS = ((-4, -3, -2), (-1,), (0,), (1,), (2, 3, 4))
_OF_EACH = 5
ENOUGH = 50
UNUSUAL = 0.01


class Spread(Struct, frozen=True):
    """`chance` is how often fair dice stray at least this far. It and `verdict` are null on too few rolls."""

    dice: str
    rolled_by: str
    rolls: int
    observed: dict[int, int]
    expected: dict[int, float]
    chance: float | None
    verdict: Literal["ordinary", "unusual"] | None


class Tally:
    """Given the rolls in force: one that is undone and rolled again would count the same dice twice."""

    def __init__(self) -> None:
        self._fell: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def see(self, roll: Roll) -> None:
        if roll.dice == FUDGE_DICE:
            self._fell[roll.dice, roll.rolled_by][roll.total] += 1
        elif roll.dice.removeprefix("d").isdecimal():
            self._fell[roll.dice, roll.rolled_by].update(roll.faces or ())

    def spreads(self) -> list[Spread]:
        return [spread(dice, rolled_by, fell) for (dice, rolled_by), fell in sorted(self._fell.items())]


def enough(dice: str) -> int:
    return ENOUGH if dice == FUDGE_DICE else max(ENOUGH, _OF_EACH * int(dice[1:]))


def spread(dice: str, rolled_by: str, fell: Counter[int]) -> Spread:
    ways = _FUDGE_WAYS if dice == FUDGE_DICE else dict.fromkeys(range(1, int(dice[1:]) + 1), 1)
    alike, rolls = _FUDGE_GROUPS if dice == FUDGE_DICE else [(face,) for face in ways], fell.total()
    observed = {outcome: fell[outcome] for outcome in ways}
    expected = {outcome: rolls * share / sum(ways.values()) for outcome, share in ways.items()}
    if rolls < enough(dice) or len(alike) < 2:
        return Spread(dice, rolled_by, rolls, observed, expected, None, None)
    groups = [(sum(fell[each] for each in group), sum(expected[each] for each in group)) for group in alike]
    chance = chi_squared_tail(sum((seen - due) ** 2 / due for seen, due in groups), len(groups) - 1)
    return Spread(dice, rolled_by, rolls, observed, expected, chance, "unusual" if chance < UNUSUAL else "ordinary")


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, by the recurrence of the upper incomplete gamma function."""
    half = statistic / 2
    tail = math.erfc(math.sqrt(half)) if freedom % 2 else math.exp(-half)
    for lower in range(2 - freedom % 2, freedom, 2):
        tail += half ** (lower / 2) * math.exp(-half) / math.gamma(lower / 2 + 1)
    return tail
