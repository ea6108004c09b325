from contextlib import closing

import pytest

from doomclock.domain.kernel.fields import redacted
from doomclock.domain.kernel.principal import Principal
from doomclock.projections.mechanics.dtgs.ledger import overrides
from doomclock.projections.mechanics.dtgs.sentences import tell
from tests.support.given import given
from tests.support.table import PlayedTable

IDLE = given("cohort Ash Brin Cato")
BETWEEN = IDLE.after("scenario start")
SET_ACTION = BETWEEN.after("event start")
RESOLVING = SET_ACTION.after("result")
PHASES = {"idle": IDLE, "between_events": BETWEEN, "set_action": SET_ACTION, "resolving": RESOLVING}
IN_EVENT, IN_SCENARIO = ("set_action", "resolving"), ("between_events", "set_action", "resolving")


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize(
    ("line", "legal_in", "leads_to"),
    [
        ("cohort Ash", tuple(PHASES), None),
        ("scenario start", ("idle",), "between_events"),
        ("event start", ("between_events",), "set_action"),
        ("result 4", ("set_action",), "resolving"),
        ("turn end", IN_EVENT, "set_action"),
        ("event end", IN_EVENT, "between_events"),
        ("scenario end", IN_SCENARIO, "idle"),
        ("trait Keen", ("set_action",), None),
        ("trait Keen triggered", IN_SCENARIO, None),
        ("add dice", ("set_action",), None),
        ("create opportunity", ("set_action",), None),
        ("challenge trait Swarm", IN_SCENARIO, None),
        ("gain doom", IN_SCENARIO, None),
        ("spend doom", IN_SCENARIO, None),
        ("cohort add Dara", tuple(PHASES), None),
        ("set doom 1", IN_SCENARIO, None),
        ("hand of doom", IN_EVENT, None),
    ],
)
def test_each_command_is_legal_in_its_phases(phase, line, legal_in, leads_to):
    table = PHASES[phase].after(*["gain doom 5"] * (phase != "idle"))
    if phase in legal_in:
        table.when(line).shows("tides", phase=leads_to or phase)
    else:
        table.when(line).is_refused("wrong_state", "Legal now: ")


def test_a_scenario_needs_a_cohort_and_starts_with_a_point_of_each_per_pc():
    given().when("scenario start").is_refused("wrong_state", "needs a Cohort")
    BETWEEN.shows("tides", destiny=3, doom=3, destiny_max=9, stress={"Ash": 0, "Brin": 0, "Cato": 0})


@pytest.mark.parametrize(
    ("dice", "destiny", "doom"),
    [
        *((str(die), 0, 1) for die in (-2, -1, 0, 1, "botch")),
        *((str(die), 0, 0) for die in (2, 3, 4, 5, 6, "")),
        *((str(die), 1, 0) for die in (7, 8, "critical")),
        *((str(die), 3, 1) for die in (9, "overpowering")),
        ("9, 7, 1, 4", 4, 2),
        ("9 7 1 common", 0, 0),
    ],
)
def test_a_result_is_read_die_by_die_and_is_pending_until_the_turn_ends(dice, destiny, doom):
    read = SET_ACTION.when(f"result {dice}").shows(
        "tides", destiny=3, doom=3, pending_destiny=destiny, pending_doom=doom
    )
    read.when("turn end").shows("tides", destiny=3 + destiny, doom=3 + doom, pending_destiny=0, pending_doom=0)


def test_pending_points_cannot_be_spent():
    SET_ACTION.after("result 1 1").when("hand of doom").is_refused("not_enough", "2 pending")


def test_destiny_over_the_maximum_is_lost_and_the_event_says_how_much():
    (gained,), (turn,) = BETWEEN.decide("gain destiny 10"), SET_ACTION.after("result 9 9 9").decide("turn end")
    assert (gained.destiny, gained.lost, turn.destiny, turn.lost) == (9, 4, 9, 3)
    BETWEEN.when("set destiny 50").shows("tides", destiny=9)
    BETWEEN.when("gain doom 1000000").shows("tides", doom=1_000_003)


def test_a_new_cohort_keeps_the_pools_and_stress_but_for_excess_destiny():
    battered = SET_ACTION.after("gain destiny 6", "gain doom 2", "hand of doom")
    battered.when("cohort ash, Dara").shows("tides", destiny=6, destiny_max=6, doom=0, stress={"ash": 2, "Dara": 0})


def test_a_trait_costs_destiny_or_adds_as_much_doom():
    SET_ACTION.when("trait Keen cost=2").shows("tides", destiny=1, doom=3)
    SET_ACTION.when("trait Keen doom cost=7").shows("tides", destiny=3, doom=10)
    SET_ACTION.when("trait Keen cost=4").is_refused("not_enough", "Keen costs 4 Destiny, and the pool has 3")
    SET_ACTION.when("challenge trait Swarm cost=2").shows("tides", destiny=3, doom=1)


def active(table):
    return [trait.name for part in table.table.parts.values() for trait in part.traits]


def test_traits_last_as_long_as_they_say():
    table = BETWEEN.after(
        *(f"trait {lasts} triggered doom lasts={lasts}" for lasts in ("turn", "event", "scenario")), "event start"
    )
    assert active(table) == ["turn", "event", "scenario"]
    assert active(table.after("turn end")) == ["event", "scenario"]
    assert active(table.after("event end")) == ["scenario"]
    assert active(table.after("scenario end")) == []


def test_added_dice_last_the_turn():
    SET_ACTION.after("add dice").when("add dice 2").shows("tides", add_dice=3, destiny=0).when("turn end").shows(
        "tides", add_dice=0
    )


def test_an_opportunity_is_doom_now_and_destiny_later_once_a_turn():
    created = SET_ACTION.when("create opportunity").shows("tides", doom=5, destiny=3, pending_destiny=1)
    created.when("create opportunity").is_refused("wrong_state", "already has its Opportunity")
    created.after("turn end").when("create opportunity 2 0").shows("tides", doom=5, destiny=4, pending_destiny=2)


def test_ending_an_event_ends_the_turn_and_ending_a_scenario_empties_the_pools():
    SET_ACTION.after("result 7").when("event end").shows("tides", destiny=4)
    SET_ACTION.after("result 7").when("scenario end").shows("tides", destiny=0, doom=0, pending_destiny=0)


def test_the_hand_of_doom_costs_5_and_stresses_everyone():
    SET_ACTION.after("gain doom").when("hand of doom").is_refused(
        "not_enough", "The Hand of Doom costs 5 Doom, and the pool has 4."
    )
    twice = SET_ACTION.after("gain doom 7", "hand of doom", "hand of doom").shows(
        "tides", doom=0, stress={"Ash": 4, "Brin": 4, "Cato": 4}
    )
    twice.after("scenario end").when("scenario start").shows("tides", stress={"Ash": 0, "Brin": 0, "Cato": 0})


@pytest.mark.parametrize(
    ("form", "field", "entry"),
    [
        ("modify", "effects", {"form": "modify", "text": "Black water"}),
        ("challenge", "effects", {"form": "challenge", "text": "Black water"}),
        ("hinder", "traits", {"name": "Black water", "kind": "hindering", "lasts": "event"}),
    ],
)
def test_the_hands_other_forms_need_words_and_stay_until_the_event_ends(form, field, entry):
    ready = SET_ACTION.after("gain doom 2")
    ready.when(f"hand of doom {form}").is_refused("bad_command", "Say what happens")
    played = ready.after(f"hand of doom {form} Black water", "turn end")
    played.shows("tides", doom=0, stress={"Ash": 0, "Brin": 0, "Cato": 0}, **{field: [entry]})
    played.when("event end").shows("tides", **{field: []})


def test_at_most_200_traits_are_active():
    SET_ACTION.after(*["trait Keen doom"] * 200).when("trait Keen").is_refused("too_large", "200 traits")


def test_spending_takes_only_what_the_pool_holds():
    BETWEEN.when("spend doom 2 the rope frays").shows("tides", doom=1, destiny=3)
    BETWEEN.when("spend destiny 4").is_refused("not_enough", "the pool has 3")


def test_stress_moves_by_a_signed_number_and_stops_at_nothing():
    game = given("cohort Ash", "stress Ash 3", "stress ash +2").shows("tides", stress={"Ash": 5})
    game = game.after("stress Ash -9").shows("tides", stress={"Ash": 0})
    game.when("stress Ash -1").is_refused("not_enough")


def test_only_setting_stress_is_an_override():
    assert [len(list(overrides(*IDLE.decide(line)))) for line in ("stress Ash 2", "stress Ash +2")] == [1, 0]


def test_the_cohort_changes_by_one():
    game = BETWEEN.after("stress Brin 2").after("cohort add Dara").after("cohort drop ash")
    game.shows("tides", stress={"Brin": 2, "Cato": 0, "Dara": 0}, destiny_max=9)
    game.when("cohort add BRIN").is_refused("name_taken")
    game.when("cohort drop Ash").is_refused("unknown_name")
    given("cohort Ash").when("cohort drop Ash").is_refused("wrong_state", "the last")


@pytest.mark.parametrize("line", ["trait Keen", "add dice 1", "challenge trait Swarm", "challenge trait Swarm cost=0"])
def test_a_description_is_told_to_the_audience(line):
    (event,) = SET_ACTION.decide(f'{line} "the sun is at their backs"')
    assert ": the sun is at their backs." in tell(redacted(event), None)


def test_a_player_spends_only_destiny_and_moves_only_their_own_stress():
    expected = {
        "destiny -1": None,
        "stress ash +2": None,
        "spend doom": "forbidden",
        "stress Brin +1": "forbidden",
        "stress Ash 0": "forbidden",
        "spend destiny 11": "too_large",
        "stress Ash +11": "too_large",
    }
    with closing(PlayedTable("cohort Ash Brin", "scenario start")) as table:
        replies = {line: table.answer(line, Principal("player", "Ash")) for line in expected}
    assert {line: reply.get("error", {}).get("code") for line, reply in replies.items()} == expected
