"""The odds of one countdown, on the table or before play."""

from itertools import islice
from typing import NamedTuple

from doomclock.domain.aggregate.rulebook import COUNTDOWN_MECHANICS
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.odds import solve
from doomclock.projections.odds.chain import Chain, explore
from doomclock.projections.odds.chances import Estimates
from doomclock.projections.odds.median import HALF, distant_median
from doomclock.projections.presentation.chance import Chance, Chances, played

MAX_ROLLS = 1_000

Openings = list[tuple[float, Countdown]]
"""The states that a countdown may be in, with their chances. Only a rolled start, before play, has several."""

_VIEWS = {kind.start_command: KIND_VIEWS[kind.state.kind()] for kind in COUNTDOWN_MECHANICS.values()}


class Odds(NamedTuple):
    """`mean` is None if it may never end, and `median` if it probably never will, or not within reckoning.

    With a `refusal` there are no figures, and that says why.
    """

    unit: str
    mean: float | None
    median: int | None
    by_roll: list[float]
    endings: dict[str, float]
    refusal: str = ""


def odds(openings: Openings, chances: Chances) -> Odds:
    """Never raises for too many states, so that one countdown cannot spoil the answer for the others."""
    chance = chance_of(openings[0][1])
    try:
        chain = explore(openings, chance, chances)
        mean, endings = solve.outlook(chain)
    except Refused as refusal:
        return Odds(chance.unit, None, None, [], {}, refusal.message)
    by_roll = list(islice(solve.by_roll(chain), MAX_ROLLS))
    median = next((roll for roll, ended in enumerate(by_roll, 1) if ended >= HALF), None) if by_roll else 0
    if median is None and endings.get(solve.NEVER, 0) < HALF:
        median = distant_median(chain)
    return Odds(chance.unit, mean, median, by_roll, dict.fromkeys(chance.endings, 0.0) | endings)


def chain_of(openings: Openings, chances: Chances) -> Chain:
    return explore(openings, chance_of(openings[0][1]), chances)


def reads_table(start: Start) -> bool:
    chance = _VIEWS[type(start)].odds
    return bool(chance and chance.reads_table)


def before_play(start: Start, table: TableState | None = None) -> Openings:
    """On an empty board, with whatever else the `table` keeps."""
    empty = TableState(parts=table.parts if table else {})
    chance = _VIEWS[type(start)].odds
    ways = chance.openings(start) if chance else [(1.0, [start])]
    return [(share, played(empty, commands).find(start.name)) for share, commands in ways]


def running_by_chance(table: TableState) -> list[tuple[Countdown, Chance]]:
    running = (countdown for countdown in table.countdowns.values() if countdown.status in RUNNING)
    return [(countdown, chance) for countdown in running if (chance := _chance(countdown))]


def chance_of(countdown: Countdown) -> Chance:
    if chance := _chance(countdown):
        return chance
    what = KIND_VIEWS[countdown.kind()].describe(countdown)
    raise Refused("wrong_kind", f'"{countdown.name}" ({what}) has no odds, because it does not end by chance.')


def has_odds(countdown: Countdown) -> bool:
    if not (chance := KIND_VIEWS[countdown.kind()].odds):
        return False
    return chance.applies(countdown) if chance.applies else any(chance.outcomes(countdown, Estimates().of(chance)))


def _chance(countdown: Countdown) -> Chance | None:
    return KIND_VIEWS[countdown.kind()].odds if has_odds(countdown) else None
