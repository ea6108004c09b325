"""How the dice fell, against how fair dice fall: Pearson's chi-squared test."""

import math
from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct

from doomclock.projections.audit.rolls import Roll

WAYS = {
    "4dF": dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True)),
    "d6": dict.fromkeys(range(1, 7), 1),
}
# The test wants several of each outcome, so the rare totals at either end are counted together.
GROUPS = {"4dF": ((-4, -3, -2), (-1,), (0,), (1,), (2, 3, 4)), "d6": tuple((face,) for face in range(1, 7))}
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
    """Shown the rolls in force: one that is undone and rolled again would count the same dice twice."""

    def __init__(self) -> None:
        self._fell: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def see(self, roll: Roll) -> None:
        if roll.dice in WAYS:
            self._fell[roll.dice, roll.rolled_by].update((roll.total,) if roll.dice == "4dF" else roll.faces or ())

    def spreads(self) -> list[Spread]:
        return [spread(dice, rolled_by, fell) for (dice, rolled_by), fell in sorted(self._fell.items())]


def spread(dice: str, rolled_by: str, fell: Counter[int]) -> Spread:
    ways, rolls = WAYS[dice], fell.total()
    observed = {outcome: fell[outcome] for outcome in ways}
    expected = {outcome: rolls * share / sum(ways.values()) for outcome, share in ways.items()}
    if rolls < ENOUGH:
        return Spread(dice, rolled_by, rolls, observed, expected, None, None)
    groups = [(sum(fell[each] for each in group), sum(expected[each] for each in group)) for group in GROUPS[dice]]
    chance = chi_squared_tail(sum((seen - due) ** 2 / due for seen, due in groups), len(groups) - 1)
    return Spread(dice, rolled_by, rolls, observed, expected, chance, "unusual" if chance < UNUSUAL else "ordinary")


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, by the recurrence of the upper incomplete gamma function."""
    half = statistic / 2
    tail = math.erfc(math.sqrt(half)) if freedom % 2 else math.exp(-half)
    for lower in range(2 - freedom % 2, freedom, 2):
        tail += half ** (lower / 2) * math.exp(-half) / math.gamma(lower / 2 + 1)
    return tail
