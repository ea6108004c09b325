"""Settings that last about so many rolls."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf

from doomclock.domain.kernel.countdown import Start
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.odds import solve
from doomclock.projections.odds.chances import Estimates
from doomclock.projections.odds.countdown import Odds, before_play, chain_of, odds
from doomclock.projections.presentation.chance import Chances

MAX_LASTING = 100
_NEAR = 0.25  # How far a suggestion's mean may be from what was asked, as a share of it.


def lasting(rolls: int, estimates: Estimates, name: str = "NAME") -> Iterator[tuple[Start, Odds]]:
    """From each series of settings that a kind offers, the one whose mean is nearest, if it is near."""
    for chance in (view.odds for view in KIND_VIEWS.values() if view.odds):
        chances = estimates.of(chance)
        for series in chance.settings(name, rolls):
            if start := _nearest(series, rolls, chances):
                yield start, odds(before_play(start), chances)


def _nearest(series: Sequence[Start], rolls: int, chances: Chances) -> Start | None:
    @cache
    def excess(start: Start) -> float:
        mean, _ = solve.outlook(chain_of(before_play(start), chances))
        return inf if mean is None else mean - rolls

    longer = bisect_left(series, 0.0, key=excess)
    nearest = min(series[max(longer - 1, 0) : longer + 1], key=lambda start: abs(excess(start)))
    return nearest if abs(excess(nearest)) <= _NEAR * rolls else None
