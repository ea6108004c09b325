"""The odds against oracles that share no code with them: icepool, published figures and closed forms."""

from collections import Counter
from fractions import Fraction
from itertools import islice, product
from math import comb

import icepool
import pytest
from icepool import Die, d, d6, d12
from pytest import approx  # noqa: PT013

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.kernel.countdown import Roll
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.dtgs.state import Tides
from doomclock.projections.mechanics.dtgs.odds import within_reach
from doomclock.projections.odds import solve, telling
from doomclock.projections.odds.chain import Chain, explore
from doomclock.projections.odds.chances import RESULTS, Estimates
from doomclock.projections.odds.countdown import before_play, chain_of, chance_of, odds, played
from doomclock.projections.odds.lasting import lasting
from doomclock.projections.odds.median import distant_median
from doomclock.projections.presentation.chance import Chance
from doomclock.projections.presentation.phrases import percent

FUDGE_DICE = 4 @ Die([-1, 0, 1])
TESTS = {"crit": 1, "success": 4, "mixed": 2, "failure": 3, "miff": 2}


def table(*lines):
    return played(TableState(), [parse(line).command for line in lines])


def question(start, *moves, **weights):
    openings = [(1.0, table(start, *moves).find("X"))] if moves else before_play(parse(start).command)
    prior = Estimates().of(chance_of(openings[0][1]))
    return openings, {result: weights.get(result, 0) / sum(weights.values()) for result in prior} if weights else prior


def odds_of(*lines, **weights):
    return odds(*question(*lines, **weights))


def agrees_with_icepool(found, start, step, ended, rolls=25):
    """`step` gives the die of the next state, and leaves an ended one as it is."""
    state = start = Die([start])
    for roll in range(rolls):
        state = state.map(step, star=False)
        expected = float(state.map(ended, star=False).probability(True))
        assert (found.by_roll[roll] if roll < len(found.by_roll) else 1) == approx(expected, abs=1e-11)
    mean = sum(start.probability(each) * icepool.mean_time_to_absorb(step, Die([each]), star=False) for each in start)
    assert found.mean == approx(float(mean), rel=1e-10)
    assert [0, *found.by_roll][found.median - 1] < 0.5 <= found.by_roll[found.median - 1] + 1e-12


def test_a_fair_character_lasts_as_published():
    found = odds_of("fudge X Fair")
    assert found.mean == approx(324 / 31)
    assert found.by_roll[9] == approx(0.573496, abs=5e-7)
    assert (found.median, found.endings) == (10, {"expired": 1})


def test_slow_pools_last_as_published():
    published = [6.00, 8.73, 10.56, 11.93, 13.02, 13.94, 14.72, 15.41, 16.02, 16.56]
    assert [odds_of(f"pool X {dice}").mean for dice in range(1, 11)] == approx(published, abs=0.01)


@pytest.mark.parametrize("threshold", range(-4, 5))
def test_a_fudge_countdown_agrees_with_icepool_from_where_it_stands(threshold):
    found = odds_of("fudge X 5", "roll X +4", f"threshold X {threshold}", "stage X 3 Delirium")
    tick = FUDGE_DICE.map(lambda total: int(total >= threshold))
    agrees_with_icepool(found, 4, lambda left: left and left - tick, lambda left: left == 0)


@pytest.mark.parametrize(("speed", "kept"), [("slow", 5), ("medium", 4), ("fast", 3)])
def test_a_pool_agrees_with_icepool(speed, kept):
    stays = d6.map(lambda face: int(face <= kept))
    agrees_with_icepool(odds_of(f"pool X 7 {speed}"), 7, lambda dice: dice @ stays, lambda dice: dice == 0)


@pytest.mark.parametrize(
    ("reading", "spins", "winner"),
    [
        ("prose", [(-1, +1), (-1, 0), (-1, -1), (0, -1), (+1, -1)], 0),
        ("table", [(+1, -1), (0, -1), (-1, -1), (-1, 0), (-1, +1)], 1),
    ],
)
def test_a_scene_agrees_with_icepool(reading, spins, winner):
    spin = Die(dict(zip(spins, TESTS.values(), strict=True)))

    def step(dice):
        return dice if 1 in dice else spin.map(lambda h, d: (min(dice[0] + h, 6), min(dice[1] + d, 6)))

    found = odds_of(f"scene X d6 {reading}", "tick X 1 hope", **TESTS)
    agrees_with_icepool(found, (5, 6), step, lambda dice: 1 in dice)
    last = Die([(5, 6)]).map(step, star=False, repeat="inf")
    ending = last.map(lambda dice: "tied" if dice == (1, 1) else "victory" if dice[winner] == 1 else "catastrophe")
    assert found.endings == approx({name: float(ending.probability(name)) for name in ending})


def test_a_goal_agrees_with_icepool():
    spin = Die({-1: 7, 0: 3, +1: 2})

    def step(value):
        return 1 if value == 1 else (value + spin).map(lambda moved: min(moved, 8))

    agrees_with_icepool(odds_of("goal X d8", **TESTS), 8, step, lambda value: value == 1)


@pytest.mark.parametrize(("start", "die"), [("7", 7), ("2d4", 2 @ d(4)), ("d6 increasing", d6)])
@pytest.mark.parametrize(
    ("pace", "steps"), [("standard", (1, 1, 1, 1, 1)), ("progress", (3, 2, 1, 0, 0)), ("consequence", (0, 0, 1, 2, 3))]
)
def test_a_daggerheart_countdown_agrees_with_icepool_rolling_2d12(start, die, pace, steps):
    def row(hope, fear):
        return steps[0 if hope == fear else (1 if hope + fear >= 13 else 3) + (fear > hope)]

    fall = icepool.map(row, d12, d12)
    found = odds_of(f"countdown X {start} {pace}")
    agrees_with_icepool(found, die, lambda value: fall.map(lambda by: max(value - by, 0)), lambda value: value == 0)
    assert found.endings == {"fired" if "increasing" in start else "expired": 1}


@pytest.mark.parametrize(
    ("start", "falls"),
    [
        *((f"fudge X 1 threshold={threshold}", lambda _: product((-1, 0, 1), repeat=4)) for threshold in (-4, 1, 4)),
        *((f"pool X 3 {speed}", lambda pool: product(range(1, 7), repeat=pool.dice)) for speed in ("slow", "fast")),
    ],
)
def test_the_rolls_that_stand_for_others_miss_nothing_that_the_rules_do(start, falls):
    def every_fall(countdown, _):
        faces = list(falls(countdown))
        return [(1 / len(faces), Roll("X", each)) for each in faces]

    openings, _ = question(start)
    in_full = explore(openings, Chance(every_fall), {})
    assert odds_of(start).by_roll[:20] == approx(list(islice(solve.by_roll(in_full), 20)))


def test_the_longest_fudge_countdown_has_the_median_of_the_negative_binomial():
    def is_over_by_even_odds(rolls):
        term, running = 80 ** (rolls - 999) * comb(rolls, 999), 0
        for ticks in reversed(range(1000)):
            running += term
            term = term * 80 * ticks // (rolls - ticks + 1)
        return 2 * running <= 81**rolls

    found = odds_of("fudge X 1000 threshold=+4")
    assert (found.mean, len(found.by_roll)) == (approx(81_000), 1_000)
    assert is_over_by_even_odds(found.median)
    assert not is_over_by_even_odds(found.median - 1)


@pytest.mark.parametrize(
    ("lines", "weights"),
    [
        (["fudge X 20 threshold=+4"], {}),
        (["fudge X 40 threshold=+3"], {}),
        (["goal X d8"], {"success": 1, "miff": 2, "failure": 5}),
        (["countdown X 2d40 progress"], {"critical": 1, "success_fear": 1, "failure_hope": 200}),
        (["countdown X 1000 increasing", "tick X 1000"], {}),
        (["pool X 40"], {}),
        (["scene X d12"], {"crit": 1, "miff": 1}),
    ],
)
def test_a_distant_median_is_the_one_found_roll_by_roll(lines, weights):
    chain = chain_of(*question(*lines, **weights))
    assert distant_median(chain) == next(roll for roll, ended in enumerate(solve.by_roll(chain), 1) if ended >= 0.5)


def test_a_hopeless_goal_keeps_its_precision():
    down, to_fall, mean = Fraction(1, 1000), 0, 0
    for _ in range(11):
        to_fall = (1 + (1 - down) * to_fall) / down
        mean += to_fall
    found = odds_of("goal X d12", success=1, miff=999)
    assert found.mean == approx(float(mean), rel=1e-9)
    assert found.median / found.mean == approx(0.69314718)  # So rare an end is exponential.


@pytest.mark.parametrize(
    ("start", "result"), [("goal X d6", "failure"), ("goal X d6", "miff"), ("countdown X 3 consequence", "critical")]
)
def test_some_chances_never_end_a_countdown(start, result):
    found = odds_of(start, **{result: 1})
    assert (found.mean, found.median, found.endings, set(found.by_roll)) == (None, None, {"never": 1}, {0})
    assert telling.summary(found) == "With these chances it never ends."


def test_a_chain_can_end_or_be_caught_in_a_circle():
    chain = Chain({0: 1.0}, [{0: 0.5, 1: 0.125, "won": 0.375}, {2: 1.0}, {1: 1.0}])
    assert solve.outlook(chain) == (None, {"won": 0.75, "never": 0.25})


@pytest.mark.parametrize(
    ("moves", "status"), [(["halt X"], "halted"), (["test X mixed"] * 3, "tied"), (["test X crit"] * 3, "victory")]
)
def test_a_countdown_that_has_stopped_has_no_roll_left(moves, status):
    found = odds_of("scene X d4", *moves)
    assert (found.mean, found.median, found.by_roll, found.endings[status]) == (0, 0, [], 1)
    assert telling.summary(found) == f"No test is left: its status is {status}."


def test_a_loop_is_followed_until_it_next_fires():
    assert telling.summary(odds_of("countdown X 4 loop", "tick X")) == "Exactly 3 more action rolls until it fires."
    assert odds_of("countdown X 2 decreasing", "tick X 2").endings == {"expired": 1}


@pytest.mark.parametrize("start", ["sequence X", "clock X 6", "countdown X 1d6 long"])
def test_what_no_roll_moves_has_no_odds(start):
    with pytest.raises(Refused, match="does not end by chance"):
        odds_of(start)


def test_a_chance_is_never_rounded_to_a_certainty():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize("dice", [0, 1, 4, 100])
@pytest.mark.parametrize(
    ("lines", "doom"),
    [
        ([], 2),
        (["event start", "create opportunity"], 4),
        (["event start", "result 1"], 3),
        (["event start", "result 1 0 9"], 5),
    ],
)
def test_the_hand_of_doom_agrees_with_icepool_and_counts_pending_doom(lines, doom, dice):
    tides = table("cohort Ash Brin", "scenario start", *lines).part(Tides)
    botches = dice @ d6.map(lambda face: int(face == 1))
    assert within_reach(tides, dice) == approx(float(botches.probability(">=", 5 - doom)))


def test_there_is_no_hand_of_doom_outside_a_scenario():
    assert within_reach(Tides(), 4) is None


def test_each_suggestion_lasts_about_as_long_as_asked():
    suggested = dict(lasting(10, Estimates(), name="X"))
    assert {parse(line).command for line in ("fudge X Fair", "pool X 3", "countdown X 10")} <= suggested.keys()
    assert Counter(start.verb() for start in suggested).keys() == {"scene", "goal", "fudge", "pool", "countdown"}
    assert all(7.5 <= found.mean <= 12.5 for found in suggested.values())


def test_each_prior_adds_up_to_1():
    assert [sum(results.prior.values()) for results in RESULTS.values()] == approx([1, 1])
