"""A tracker's odds against published figures, icepool, and every way in which its dice can fall."""

from collections import Counter
from itertools import product

import pytest
from icepool import Die, d, d6, d20
from pytest import approx  # noqa: PT013

from doomclock.domain.kernel.countdown import Roll
from doomclock.domain.kernel.state import TableState
from doomclock.projections.mechanics.trackers.odds import outcomes
from doomclock.projections.odds import telling
from doomclock.projections.odds.countdown import has_odds, odds
from doomclock.projections.presentation.chance import played
from tests.support.given import given
from tests.support.trackers import define


def started(*lines):
    return given(*lines).table.find("X")


def odds_of(toml):
    return odds([(1.0, started(define(toml), "track X T"))], {})


def agrees_with_icepool(found, start, step, ending, rolls=12):
    """`ending` names the state's ending, and is empty while it runs."""
    state = Die([start])

    def onward(now):
        return now if ending(now) else step(now)

    for roll in range(rolls):
        state = state.map(onward, star=False)
        ended = 1 - state.map(ending, star=False).probability("")
        assert [*found.by_roll, *[1] * rolls][roll] == approx(float(ended), abs=1e-10)
    final = Die([start]).map(onward, star=False, repeat="inf").map(ending, star=False)
    assert found.endings == approx({name: float(final.probability(name)) for name in final.outcomes()}, abs=1e-10)


@pytest.mark.parametrize(("die", "uses"), [(4, 2), (6, 5), (8, 9), (10, 14), (12, 20), (20, 30)])
def test_a_usage_die_lasts_as_long_as_its_game_says(die, uses):
    found = odds([(1.0, started(f'track X "Usage die" d{die}'))], {})
    assert found.mean == approx(uses)
    smaller = dict(zip((20, 12, 10, 8, 6, 4), (12, 10, 8, 6, 4, 0), strict=True))
    agrees_with_icepool(
        found, die, lambda now: (d(now) <= 2).if_else(smaller[now], now), lambda now: "" if now else "spent"
    )


def test_death_saves_are_survived_as_often_as_is_published():
    found = odds([(1.0, started('track X "Death saves"'))], {})
    assert found.endings["stable"] + found.endings["conscious"] == approx(0.595125)

    def save(now):
        good, bad = now
        return d20.map(lambda n: (9, 0) if n == 20 else (good + 1, bad) if n >= 10 else (good, bad + 1 + (n == 1)))

    agrees_with_icepool(found, (0, 0), save, lambda s: {9: "conscious", 3: "stable"}.get(s[0], "dead" * (s[1] >= 3)))


def test_a_total_that_can_go_either_way():
    found = odds_of("""
        meters.lead = { min = -3, max = 3, at.min.end = "caught", at.max.end = "away" }
        [roll]
        die = "d6"
        count = 2
        total = true
        rows = [{ on = "2-6", add.lead = -1 }, { on = 12, add.lead = 2 }, { over = 7, add.lead = 1 }]
    """)
    moves = (2 @ d6).map(lambda total: -1 if total < 7 else 2 if total == 12 else int(total > 7))
    agrees_with_icepool(
        found, 0, lambda lead: (moves + lead).clip(-3, 3), lambda lead: {-3: "caught", 3: "away"}.get(lead, "")
    )


def test_a_pool_has_the_odds_of_the_built_in_one():
    found = odds_of("""
        meters.dice = { start = 20, at.min.end = "expired" }
        roll = { die = "d6", count = "dice", rows = [{ on = 6, add.dice = -1 }] }
    """)
    built_in = odds([(1.0, started("pool X 20"))], {})
    assert (found.mean, found.by_roll[:50]) == (approx(built_in.mean), approx(built_in.by_roll[:50]))


def test_merged_rolls_come_to_the_same_as_every_order_of_the_dice():
    tracker = started(
        define("""
            meters.a = { start = 1, max = 2, at.max = { roll = true, add.b = 1 } }
            meters.b = { max = 2, wrap = true, at.max.add.c = 1 }
            meters.c.at.2.end = "lapped"
            [roll]
            die = "d6"
            count = 4
            rows = [
              { on = 1, add.a = -2 }, { on = 2, add = { a = 1, b = "a" } }, { on = 3, set.a = 2, add.b = 1 },
              { on = 4, end = "four" }, { on = 5, end = "five" },
            ]
        """),
        "track X T",
    )
    merged, each = Counter(), Counter()
    for share, arrival in outcomes(tracker, {}):
        merged[arrival] += share
    for faces in product(range(1, 7), repeat=4):
        after = played(TableState({"X": tracker}), [Roll("X", faces)]).find("X")
        each[after.status if after.ended else after] += 6**-4
    assert len(each) > 10
    assert merged == approx(each)


def test_the_moves_that_advance_plays_come_before_each_roll():
    found = odds_of("""
        meters.risk = { max = 6 }
        moves.rise = { every = "round", add.risk = 1 }
        roll = { die = "d6", every = "round", rows = [{ over = "risk" }, { end = "caught" }] }
    """)
    step = lambda risk: d6.map(lambda face: risk + 1 if face > risk + 1 else -1)  # noqa: E731
    agrees_with_icepool(found, 0, step, lambda risk: "caught" if risk < 0 else "")


def test_dice_as_amounts_have_odds_with_no_roll_at_all():
    found = odds_of("""
        meters.fuel = { start = 12, at.3.end = "low" }
        moves.burn = { every = "hour", add.fuel = "-2d4+1" }
    """)
    agrees_with_icepool(found, 12, lambda fuel: fuel - 2 @ d(4) + 1, lambda fuel: "low" if fuel <= 3 else "")


def test_rows_may_throw_dice_of_their_own():
    found = odds_of("""
        meters.harm = { max = 6, at.max.end = "down" }
        roll = { die = "d6", count = 2, rows = [{ on = "5-6", add.harm = "1d4" }] }
    """)
    blow = d6.map(lambda face: d(4) if face >= 5 else 0)
    agrees_with_icepool(found, 0, lambda harm: harm + 2 @ blow, lambda harm: "down" if harm >= 6 else "")


def test_a_tracker_that_runs_out_of_dice_never_ends():
    found = odds_of("""
        meters.dice.start = 1
        roll = { die = "d2", count = "dice", rows = [{ on = 1, end = "won" }, { add.dice = -1 }] }
    """)
    assert (found.mean, found.endings, found.by_roll[-1]) == (None, {"won": 0.5, "never": 0.5}, 0.5)


@pytest.mark.parametrize("name", ["Chaos factor", "Tension pool", "Heat"])
def test_a_tracker_whose_rolls_end_nothing_has_no_odds(name):
    assert not has_odds(started(f'track X "{name}"'))


@pytest.mark.parametrize(
    "roll", ['die = "d6"', 'die = "d100", count = 100', 'die = "d20", count = 100, total = true'], ids=len
)
def test_too_many_states_are_refused_in_place_of_the_figures(roll):
    rows = '[{ on = 1, add.a = 1 }, { on = 2, add.b = 1 }, { on = 3, end = "x" }, { add.c = 1 }]'
    shown = telling.show(odds_of(f"meters = {{ a = {{}}, b = {{}}, c = {{}} }}\nroll = {{ {roll}, rows = {rows} }}"))
    assert (shown["mean"], shown["by_roll"], shown["summary"]) == (None, [], shown["refusal"])
    assert "too many ways" in shown["refusal"]


def test_a_median_beyond_reach_leaves_the_other_figures():
    found = odds_of("""
        meters.a = { max = 40, at.max.end = "top" }
        roll = { die = "d4", rows = [{ on = 1, add.a = 1 }, { add.a = -1 }] }
    """)
    assert (found.median, found.endings, found.mean) == (None, {"top": 1}, approx(3**41 - 3 - 2 * 40))
