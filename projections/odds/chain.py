"""A countdown as a Markov chain, explored by playing every outcome of every state through the rules."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from math import inf
from typing import NamedTuple

from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import ENDS, CountdownEvent, Roll, StatusChanged
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import RUNNING, Countdown
from doomclock.projections.presentation.chance import Chance, Chances, Outcome, too_many_ways

FIRED = "fired"
_STEPS_A_STATE = 1_000  # Roughly what each costs in all, against one step of arithmetic.
_STEPS_A_PLAY = 100
_STEPS_A_DIE = 20

Place = int | str
"""A running state, by its number, or an ending, by its name."""

Spread = dict[Place, float]


class Chain(NamedTuple):
    """Where the countdown is now, and where one roll takes it from each running state."""

    start: Spread
    rows: list[Spread]
    most_steps: float = inf  # For each thing that is worked out from it.


def explore(openings: Iterable[tuple[float, Countdown]], chance: Chance, chances: Chances) -> Chain:
    numbers: dict[Countdown, int] = {}
    states: list[Countdown] = []

    def spread(arrivals: Iterable[tuple[float, Countdown | str]]) -> Spread:
        places: Spread = defaultdict(float)
        for share, arrival in arrivals:
            if isinstance(arrival, Countdown) and arrival not in numbers:
                numbers[arrival] = len(states)
                states.append(arrival)
            places[arrival if isinstance(arrival, str) else numbers[arrival]] += share
        return dict(places)

    start = spread((share, state if state.status in RUNNING else state.status) for share, state in openings)
    rows, steps = [], 0
    for number, state in enumerate(states):  # Which grows as new states are found.
        outcomes = [(share, outcome) for share, outcome in chance.outcomes(state, chances) if share]
        steps += sum(_STEPS_A_PLAY + _STEPS_A_DIE * _dice(outcome) for _, outcome in outcomes)
        if steps + _STEPS_A_STATE * len(states) > chance.most_steps:
            raise too_many_ways()
        # With no die left to roll, it stays where it is.
        rows.append(spread((share, _play(state, outcome)) for share, outcome in outcomes) or {number: 1.0})
    return Chain(start, rows, chance.most_steps)


def _dice(outcome: Outcome) -> int:
    return len(outcome.dice) if isinstance(outcome, Roll) and isinstance(outcome.dice, tuple) else 1


def _play(countdown: Countdown, outcome: Outcome) -> Countdown | str:
    if not isinstance(outcome, Command):
        return outcome
    mechanic = mechanic_of(countdown)
    events = mechanic.play(countdown, outcome, PREVIEW)
    for event in events:
        if isinstance(event, StatusChanged):
            return event.status
        if isinstance(event, CountdownEvent) and ENDS in event.milestones():
            return FIRED
    return reduce(mechanic.apply, events, countdown)
