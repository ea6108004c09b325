from itertools import product

import pytest

from doomclock.domain.kernel.stages import StageReached
from doomclock.domain.mechanics.fudge import FudgeExpired, FudgeRolled, FudgeTicked
from doomclock.domain.shared.interval import Stabilised
from tests.support.given import given

OUTCOMES_BY_TOTAL = dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True))


@pytest.mark.parametrize("threshold", range(-4, 5))
def test_all_81_outcomes_at_every_threshold(threshold):
    dying, ticks = given(f"fudge Dying Fair threshold={threshold}"), 0
    for faces in map("".join, product("-0+", repeat=4)):
        total = faces.count("+") - faces.count("-")
        (rolled,) = dying.decide(f"roll Dying {faces}")
        assert (rolled.total, rolled.ticks) == (total, int(total >= threshold))
        dying.when(f"roll Dying {total:+}").shows("Dying", ticks=rolled.ticks)
        ticks += rolled.ticks
    assert ticks == sum(ways for total, ways in OUTCOMES_BY_TOTAL.items() if total >= threshold)


def test_a_trait_level_is_one_tick_a_level():
    for limit, level in enumerate(["Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb", "Legendary"], 1):
        given().when(f"fudge Dying {level}").shows("Dying", limit=limit, threshold=1, ticks=0)


def test_the_tick_that_reaches_the_limit_expires_it():
    given("fudge Dying 1").when("roll Dying +1").then(
        FudgeRolled("Dying", 1, 1, moved=1, total=1), FudgeExpired("Dying")
    )


def test_stabilising_stops_it_for_good():
    given("fudge Dying Fair").when("stabilize Dying").then(Stabilised("Dying"))
    given("fudge Dying Fair", "stabilise Dying").when("roll Dying").is_refused("wrong_state")


def test_the_threshold_can_change_midway():
    given("fudge Dying Fair", "threshold Dying -2").when("roll Dying -2").shows("Dying", ticks=1)


@pytest.mark.parametrize("dice", ["+5", "6", "++-", "4dF+1", "1 1 1", "2 0 0 0", "+"])
def test_impossible_dice_are_refused(dice):
    given("fudge Dying Fair").when(f"roll Dying {dice}").is_refused("bad_command", "-4 to +4")


def test_stages_follow_the_ticks_both_ways():
    venom = given("fudge Venom 5", "stage Venom 3 Delirium", "stage Venom 1 Fever").shows("Venom", stage=None)
    venom.when("tick Venom 4").then(FudgeTicked("Venom", 4, 5, moved=4), StageReached("Venom", "Delirium"))
    venom.after("tick Venom 4").when("tick Venom -2").shows("Venom", stage="Fever").when("tick Venom -9").shows(
        "Venom", stage=None, ticks=0
    )


def test_a_stage_already_passed_is_reached_at_once_and_one_past_the_limit_is_refused():
    given("fudge Venom 5", "tick Venom 2").when("stage Venom 1 Fever").shows("Venom", stage="Fever")
    given("fudge Venom 5").when("stage Venom 6 Never").is_refused("bad_command", "from 0 to 5")


def test_advance_rolls_for_every_running_countdown_on_that_interval():
    table = given("fudge A 9", "fudge B 9 every=hour", "pool C 3 every=Hour", "fudge D 9 every=hour", "halt D")
    assert [event.name for event in table.decide("advance HOUR")] == ["B", "C"]
    table.when("advance day").is_refused("wrong_state", "`advance round`")


def test_physical_dice_do_not_use_up_a_roll_of_the_services():
    plain, interrupted = given("fudge Dying 9"), given("fudge Dying 9", "roll Dying -4")
    assert plain.decide("roll Dying") == interrupted.decide("roll Dying") == interrupted.decide("advance")
    assert plain.after("roll Dying").decide("roll Dying")[0].nth == 2
