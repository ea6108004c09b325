"""What a kind tells the odds: the ways in which its dice can fall. What each does is left to the rules."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, combinations_with_replacement
from math import comb, factorial, inf, prod
from typing import Any

from msgspec import Struct

from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import Roll, Start
from doomclock.domain.kernel.dice import Handful
from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState

MAX_FALLS = 5_000

Chances = Mapping[str, float]
"""The chance of each result of a roll that the players make."""

Outcome = Command | Countdown | str
"""What one roll comes to: a command to play, or else the running state or the ending that it leads to."""

Outcomes = Iterable[tuple[float, Outcome]]


class Results(Struct, frozen=True):
    """A roll that the players make and only report, so that its chances must be given or estimated."""

    unit: str
    prior: Chances
    read: Callable[[Event], str | None]


class Chance(Struct, frozen=True):
    """How a kind ends by chance.

    `outcomes` are what one roll can come to, with their chances, and none for a countdown that chance does not move.
    `settings` are the starts worth suggesting for so many rolls, in series that each run from short to long.
    `openings` are the ways in which a start can fall, as commands that roll nothing.
    `endings` are rivals, all reported even when one has no chance.
    `applies` says whether a countdown has odds, for a kind whose `outcomes` cannot.
    `most_steps` bounds the work, for a kind whose states are as many as a GM cares to make them.
    `reads_table` is for a kind whose start depends on what the table keeps.
    """

    outcomes: Callable[[Any, Chances], Outcomes]
    results: Results | None = None
    settings: Callable[[str, int], Iterable[Sequence[Start]]] = lambda name, rolls: ()
    openings: Callable[[Any], Iterable[tuple[float, Sequence[Command]]]] = lambda start: ((1.0, (start,)),)
    endings: tuple[str, ...] = ()
    applies: Callable[[Any], bool] | None = None
    most_steps: float = inf
    reads_table: bool = False

    @property
    def unit(self) -> str:
        return self.results.unit if self.results else "roll"


def too_many_ways() -> Refused:
    return Refused("too_large", "It can go too many ways for its odds to be worked out.")


def played(table: TableState, commands: Iterable[Command]) -> TableState:
    """Every outcome brings its own faces, so the table's secret is never read."""
    for command in commands:
        table = fold(table, decide(table, command, PREVIEW))
    return table


def totals(dice: int, faces: range) -> dict[int, float]:
    """The chance of each total of so many like dice."""
    ways, gap = [1], [0] * len(faces)
    for _ in range(dice):
        running = list(accumulate([*gap, *ways, *gap[1:]]))
        ways = [high - low for low, high in zip(running, running[len(faces) :], strict=False)]
    return {total: each / len(faces) ** dice for total, each in enumerate(ways, dice * faces.start)}


def every_fall(handful: Callable[[Any], Handful | None]) -> Callable[[Countdown, Chances], Outcomes]:
    """The outcomes of a kind that says no more than which dice it rolls: each way that they can fall, in any order."""

    def outcomes(countdown: Countdown, _: Chances) -> Outcomes:
        dice, sides = handful(countdown) or (0, 1)
        if comb(dice + sides - 1, dice) > MAX_FALLS:
            raise too_many_ways()
        for faces in combinations_with_replacement(range(1, sides + 1), dice) if dice else ():
            orders = factorial(dice) // prod(map(factorial, Counter(faces).values()))
            yield orders / sides**dice, Roll(countdown.name, faces)

    return outcomes
