import pytest

from doomclock.domain.kernel.countdown import Cleared
from doomclock.domain.mechanics.sunder.goal import GoalStarted
from doomclock.domain.shared.night import SessionEnded, SessionStarted
from tests.support.given import given


@pytest.mark.parametrize("typed", ["ZOË'S STRASSE", "Zoe\u0308’s Straße", "zoë's  ｓｔｒａｓｓｅ"])
def test_a_name_matches_in_any_case_and_form_and_is_shown_as_first_typed(typed):
    given('goal "Zoë\'s Straße" d6').when(f'tick "{typed}"').shows("Zoë's Straße", value=5)


def test_an_unknown_name_gets_a_suggestion():
    given('goal "Burning Bridge" d6').when("tick bridge").is_refused("unknown_name", 'Did you mean "Burning Bridge"?')


def test_a_name_is_taken_until_its_countdown_ends():
    given("goal Vault d6").when("clock VAULT 4").is_refused("name_taken")
    given("goal Vault d6", "halt Vault").when("goal vault d8").then(Cleared("Vault"), GoalStarted("vault", 8))


def test_a_board_holds_at_most_200_countdowns():
    full = given(*(f"clock C{n} 4" for n in range(200)))
    full.when("clock More 4").is_refused("too_large", "200 countdowns")
    full.after("halt C0").when("clock C0 6").shows("C0", limit=6)


def test_starting_a_game_night_ends_the_open_one_and_clears_what_has_ended():
    given("session start One", "goal Done d4", "goal Open d4", "halt Done").when("session start Two").then(
        Cleared("Done"), SessionEnded(1, "One"), SessionStarted(2, "Two")
    )
    given().when("session end").is_refused("wrong_state", "session start")
