"""A tracker's rules, and the shipped trackers against their games."""

from collections import Counter
from hashlib import sha256

import msgspec
import pytest

from doomclock.domain.mechanics.trackers.shipped import SHIPPED
from doomclock.domain.mechanics.trackers.tracker import TRACKER, TrackerEnded, TrackerRolled, TrackerSaid
from tests.support.given import given
from tests.support.trackers import define

PINS = {
    "Usage die": "85ebacce224f",
    "Death saves": "8bd48c07470a",
    "Heat": "789872346dcf",
    "Tension pool": "3b9c3f57b5ea",
    "Chaos factor": "e1c84cf6234a",
    "Momentum and Threat": "ca60ed91226e",
    "Escalation die": "def55877ad98",
    "Story points": "2f2d786f7bb5",
}


def playing(toml, *lines):
    return given(define(toml), "track X T", *lines)


def said(game, line):
    return [event.say for event in game.decide(line) if isinstance(event, TrackerSaid)]


def test_a_shipped_definition_changes_only_with_the_edition():
    """The audit decides `track` again. If one must change, raise `TRACKER.edition`, and only then its pin."""
    pins = {each.definition.name: sha256(msgspec.json.encode(each.definition)).hexdigest()[:12] for each in SHIPPED}
    assert (TRACKER.edition, pins) == (2, PINS)


def test_seven_heat_and_four_more_leave_two_heat_and_one_wanted():
    given("track X Heat", "move X other 7").when("move X loud").shows("X", meters={"heat": 2, "wanted": 1})


def test_each_lap_fires_and_its_sentence_is_said_once():
    game = given("track X Heat")
    game.when("move X other 27").shows("X", meters={"heat": 0, "wanted": 3})
    assert len(said(game, "move X other 27")) == 1
    game.when("move X other 1000000").is_refused("too_large", "1,000 times")


def test_a_slow_and_reckless_action_at_five_dice_rolls_six_once_and_empties_the_pool():
    game = given('track X "Tension pool"', *["move X slow"] * 5)
    (roll,) = (event for event in game.decide('move X "slow and reckless"') if isinstance(event, TrackerRolled))
    assert (len(roll.faces), roll.meters) == (6, {"dice": 0})
    assert said(game, "move X slow dice=1,1,2,3,4,5") == ["A complication arises"]
    game.when("move X slow dice=1").is_refused("bad_command", "which has 6")
    given('track X "Tension pool"').when("move X slow dice=1").is_refused("bad_command", "rolls no dice")


def test_chaos_factor_five_has_five_expected_three_altered_and_two_interrupted_scenes():
    game = given('track X "Chaos factor"')
    scenes = Counter(said(game, f"roll X {face}")[0].split()[1] for face in range(1, 11))
    assert scenes == {"expected": 5, "altered": 3, "interrupted": 2}


def test_a_usage_die_shrinks_until_it_is_spent():
    game = given("track X usage die D6", "roll X 3").shows("X", tracker="Usage die", meters={"supply": "d6"})
    game = game.after("roll X 2").shows("X", meters={"supply": "d4"})
    game.when("roll X 5").is_refused("bad_command", "from 1 to 4")
    assert game.decide("roll X 1")[-1] == TrackerEnded("X", "spent")
    game.after("roll X 1").when("move X restock").is_refused("wrong_state")


def test_a_story_point_passes_to_the_other_side_if_there_is_one():
    game = given('track X "Story points" 3', 'move X "gm spends"').shows("X", meters={"players": 4, "GM": 0})
    game.when('move X "GM spends"').is_refused("not_enough")


MARKS = """
meters.a = { start = 7, max = 12, at.2.say = "two", at.9.say = "nine", at.8 = { say = "eight", add.b = 1 } }
meters.b = {}
moves.by.add.a = "ask"
"""


@pytest.mark.parametrize(
    ("before", "change", "fired"),
    [
        (0, 1, ["eight"]),
        (0, 5, ["eight", "nine"]),
        (3, -9, ["nine", "eight", "two"]),
        (1, 1, ["nine"]),
        (1, -1, []),
        (5, 1, []),
    ],
)
def test_a_mark_fires_when_it_is_reached_or_passed_in_either_direction(before, change, fired):
    assert said(playing(MARKS, f"move X by {before}"), f"move X by {change}") == fired


def test_a_meter_that_jumps_past_its_ending_ends():
    playing('meters.a = { start = 7, at.8.end = "over" }\nmoves.m.add.a = 2').when("move X m").shows("X", status="over")


def test_a_meter_that_wraps_passes_each_mark_on_each_lap():
    toml = 'meters = { a = { start = 3, max = 4, wrap = true, at.2.add.b = 1 }, b = {} }\nmoves.m.add.a = "ask"'
    playing(toml).when("move X m 2").shows("X", meters={"a": 1, "b": 0})
    playing(toml).when("move X m 8").shows("X", meters={"a": 3, "b": 2})


def test_max_and_min_are_the_bounds_of_the_meter_that_is_changed():
    toml = 'meters.a = { min = 1, max = "ask", start = 2 }\nmoves = { rest.set.a = "MAX", drain.set.a = "min" }'
    game = given(define(toml), "track X T 9", "move X rest").shows("X", meters={"a": 9})
    game.when("move X drain").shows("X", meters={"a": 1})


def test_a_meter_that_is_called_max_or_d6_is_still_that_meter():
    toml = 'meters = { a = {}, max.start = 4, d6.start = 30 }\nmoves.m = { add = { a = "max", max = "d6" } }'
    playing(toml).when("move X m").shows("X", meters={"a": 4, "max": 34, "d6": 30})


WAND = """
meters = { a = {}, b.start = 50 }
roll = { die = "d6", rows = [{ add.b = "-2d4" }] }
moves = { dawn.add.a = "1d6+1", surge = { add.a = "d100", roll = true }, zap.spend.a = "1d4" }
"""


def test_dice_give_an_amount_and_each_throw_is_a_roll_of_its_own():
    playing(WAND).when("move X dawn dice=4").shows("X", meters={"a": 5, "b": 50})
    first, roll, last = playing(WAND).decide("move X surge")
    assert [(event.sides, event.nth) for event in (first, roll, last)] == [(100, 1), (6, 2), (4, 3)]
    assert roll.meters == {"a": first.faces[0], "b": 50 - sum(last.faces)}
    assert playing(WAND, "move X surge").decide("move X dawn")[0].nth == 4


def test_spent_dice_take_what_there_is_so_that_no_refusal_foretells_them():
    playing(WAND).when("move X zap").shows("X", meters={"a": 0, "b": 50})


def test_time_moves_only_what_is_on_that_interval():
    game = given('track E "Escalation die"', 'track P "Momentum and Threat" 8', "move P bank 9", *["advance"] * 7)
    game.shows("E", meters={"escalation": 6}).shows("P", meters={"momentum": 6, "threat": 8})
    game.when("advance Scene").shows("P", meters={"momentum": 5, "threat": 8})


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ('track Y "Usage die"', "bad_command", "needs the start of supply"),
        ('track Y "Usage die" d7', "bad_command", "(d4, d6"),
        ("track Y Heat 3", "bad_command", "asks for no value"),
        ("track Y Hate", "unknown_name", "No tracker"),
        ('track Y "Story points" -1', "bad_command", "from 0 to"),
        ('track Y "Story points" 1000001', "too_large", "1,000,000"),
        ("move X bnk 1", "unknown_name", 'Did you mean "bank"?'),
        ("move X bank", "bad_command", "asks for an amount"),
        ("move X fade 2", "bad_command", "takes no amount"),
        ("move X spend -1", "bad_command", "below 0"),
        ("roll X", "wrong_kind", "does not take `roll`"),
    ],
)
def test_a_slip_is_refused_with_its_cause(line, code, saying):
    given('track X "Momentum and Threat" 2').when(line).is_refused(code, saying)


def test_values_answer_in_the_order_of_the_file():
    game = given(define('meters = { a = { max = "ask", start = "ask" }, b = { start = "ask" } }'))
    game.when("track X T 9 4 7 hidden").shows("X", meters={"a": 4, "b": 7}, visibility="hidden")
    game.when('{"do": "track", "name": "X", "tracker": "T", "values": [9, "4", 7]}').shows("X", meters={"a": 4, "b": 7})
    game.when("track X T 4 9 7").is_refused("bad_command", "from 0 to 4")


def test_a_name_runs_on_into_the_values_only_where_it_must():
    game = given(define('meters.a.start = "ask"'), define('name = "T 6"\nmeters.b.start = "ask"'))
    game.when("track X T 6").shows("X", meters={"a": 6})
    game.when("track X T 6 2").shows("X", meters={"b": 2})


def test_amounts_are_read_before_an_effect_starts():
    game = playing('meters = { a.start = 1, b.start = 5 }\nmoves.swap.set = { a = "b", b = "a" }')
    game.when("move X swap").shows("X", meters={"a": 5, "b": 1})


def test_an_at_sets_off_a_later_meter_and_never_an_earlier_one():
    toml = """
        meters.a.at.1 = { add.b = 1, say = "a" }
        meters.b.at.1 = { add.a = 1, say = "b" }
        moves = { a.add.a = 1, b.add.b = 1, wait = {} }
    """
    assert (said(playing(toml), "move X a"), said(playing(toml), "move X b")) == (["a", "b"], ["b"])
    assert said(playing(toml, "move X b"), "move X wait") == []


def test_the_first_end_wins():
    game = playing('roll = { die = "d2", count = 2, rows = [{ on = 1, end = "low" }, { end = "High" }] }')
    game.when("roll X 1 2").shows("X", status="low", ended=True)
    game.when("roll X 2 1").shows("X", status="High", ended=True)


def test_all_the_dice_find_their_rows_before_any_row_runs():
    game = playing('meters.a.start = 3\nroll = { die = "d6", count = 2, rows = [{ under = "a", add.a = -2 }] }')
    game.when("roll X 2 2").shows("X", meters={"a": 0})


def test_a_total_reads_the_rows_once():
    game = playing('meters.a = {}\nroll = { die = "d6", count = 2, total = true, rows = [{ on = "7-9", add.a = 1 }] }')
    game.when("roll X 4 4").shows("X", meters={"a": 1})


def test_fallen_dice_and_passing_time_are_never_refused():
    game = playing("""
        meters = { food.start = 1, days = {} }
        roll = { die = "d6", rows = [{ spend.food = 2 }] }
        moves.feast = { every = "day", spend.food = 2, add.days = 1 }
    """)
    game.when("roll X").shows("X", meters={"food": 0, "days": 0})
    game.when("advance day").shows("X", meters={"food": 1, "days": 0})
    game.when("move X feast").is_refused("not_enough")


def test_an_empty_pool_has_no_roll():
    playing('meters.a = {}\nroll = { die = "d6", count = "a" }').when("roll X").is_refused("wrong_state", "no die")


def test_a_ladder_that_wraps_stands_on_its_last_label():
    toml = """
        meters.time = { ladder = ["day", "night"], wrap = true, at.max.add.days = 1, at.night.say = "Dark" }
        meters.days = {}
        moves.wait.add.time = 1
    """
    assert said(playing(toml), "move X wait") == ["Dark"]
    playing(toml, "move X wait").when("move X wait").shows("X", meters={"time": "day", "days": 1})


def test_a_tables_own_definition_wins_and_a_running_tracker_keeps_its_own():
    game = given("track Old Heat", define('name = "HEAT"\nmeters.fire = {}\nmoves.loud.add.fire = 1'), "track New Heat")
    game = game.after("move Old loud", "move New loud")
    game.shows("Old", meters={"heat": 4, "wanted": 0}).shows("New", meters={"fire": 1})
