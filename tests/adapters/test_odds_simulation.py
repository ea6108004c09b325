"""Seeded play through the real service, with its own dice, lands where the odds said that it would."""

import asyncio
import random
from collections import Counter
from math import sqrt
from statistics import fmean, stdev

import pytest

from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from doomclock.projections.odds.chances import Estimates
from doomclock.projections.odds.countdown import before_play, chance_of, odds
from tests.support.games import seeded_service

GAMES = 400
ERRORS = 3.5  # Standard errors: an honest figure is further off once in 2,000 times.


def a_test(player):
    return "test X " + player.choices(["crit", "success", "mixed", "failure", "miff"], [10, 30, 25, 25, 10])[0]


def an_action_roll(player):
    hope, fear = player.randint(1, 12), player.randint(1, 12)
    outcome = "success" if hope + fear >= 13 else "failure"
    return "action critical" if hope == fear else f"action {outcome} {'hope' if hope > fear else 'fear'}"


async def simulate(start, move):
    """The length and the ending of each game."""
    store, player, games = MemoryStore(), random.Random(1), []
    service = seeded_service(store)
    for _ in range(GAMES):
        reply, rolls = await service.commands.submit("main", parse(start), GM), 0
        while (status := reply["board"]["countdowns"][0]["status"]) == "running":
            reply, rolls = await service.commands.submit("main", parse(move(player)), GM), rolls + 1
        await service.commands.submit("main", parse("clear X"), GM)
        games.append((rolls, status))
    await store.close()
    return games


def within_sampling_error(times, chance):
    return abs(times / GAMES - chance) <= ERRORS * sqrt(chance * (1 - chance) / GAMES)


@pytest.mark.parametrize(
    ("start", "move"),
    [
        ("fudge X Fair", lambda _: "roll X"),
        ("pool X 4 medium", lambda _: "advance"),
        ("scene X d4", a_test),
        ("goal X d4", a_test),
        ("countdown X 1d6 consequence", an_action_roll),
    ],
)
def test_play_agrees_with_the_odds(start, move):
    openings = before_play(parse(start).command)
    found = odds(openings, Estimates().of(chance_of(openings[0][1])))
    lengths, endings = zip(*asyncio.run(simulate(start, move)), strict=True)
    assert abs(fmean(lengths) - found.mean) <= ERRORS * stdev(lengths) / sqrt(GAMES)
    assert within_sampling_error(sum(rolls <= found.median for rolls in lengths), found.by_roll[found.median - 1])
    for ending, chance in found.endings.items():
        assert within_sampling_error(Counter(endings)[ending], chance)
