import pytest

from doomclock.domain.mechanics.sunder.sequence import CardUsed, SequenceExpired, SequenceUsed
from tests.support.given import given

WARD = "sequence Ward d4 owner=Ash card=Aegis"


def test_a_use_yields_the_value_showing_and_raises_it():
    given("sequence Ward").when("use Ward").then(SequenceUsed("Ward", value=1, showing=2))


def test_the_last_use_yields_the_maximum_and_expires():
    given("sequence Ward d4", "use Ward", "use Ward", "use Ward").when("use Ward").then(
        SequenceUsed("Ward", value=4, showing=4), SequenceExpired("Ward")
    )


@pytest.mark.parametrize("die", [4, 6, 8, 10, 12])
def test_a_die_gives_as_many_uses_as_it_has_sides(die):
    spent = given(f"sequence Ward d{die}", *["use Ward"] * die).shows("Ward", last_value=die, status="expired")
    spent.when("use Ward").is_refused("wrong_state")


@pytest.mark.parametrize("line", ["card AEGIS flipside owner=ash", "sequence Riposte flipside owner=Ash card=Aegis"])
def test_the_other_side_of_the_card_is_locked(line):
    given(WARD).when(line).is_refused("card_locked", '"Ward" runs on its focus')


def test_the_same_side_and_other_owners_cards_are_free():
    given(WARD).when("card Aegis focus owner=Ash").then(CardUsed("Aegis", "focus", "Ash"))
    given(WARD).when("card Aegis flipside owner=Brin").then(CardUsed("Aegis", "flipside", "Brin"))


@pytest.mark.parametrize("ending", [["use Ward"] * 4, ["halt Ward"], ["clear Ward"]])
def test_expiring_halting_or_clearing_frees_the_card(ending):
    given(WARD, *ending).when("card Aegis flipside owner=Ash").then(CardUsed("Aegis", "flipside", "Ash"))


def test_a_tick_moves_the_die_by_hand_and_never_ends_the_ability():
    at_the_top = given("sequence Ward d6").when("tick Ward 9").shows("Ward", value=6, last_value=None, status="running")
    at_the_top.when("tick Ward -2").shows("Ward", value=4)
    at_the_top.when("use Ward").shows("Ward", last_value=6, status="expired")
