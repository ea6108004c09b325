"""What the kernel does for every mechanic."""

import pytest
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import PieceRefused
from doomclock.domain.kernel.countdown import CountdownEvent, Move, Tick
from doomclock.domain.kernel.fields import same_outcome
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.state import TableState
from doomclock.domain.shared.night import NIGHTS, StartSession
from tests.support.given import given


@pytest.mark.parametrize(("base", "field"), [(CountdownEvent, "at"), (CountdownEvent, "by"), (Move, "id")])
def test_a_message_cannot_have_a_field_that_its_json_would_overwrite(base, field):
    with pytest.raises(TypeError, match=f"`{field}`"):
        type(base)("Slip", (base,), {"__annotations__": {field: str}}, frozen=True)


def test_only_the_services_rolls_are_counted():
    fuse = given("fudge Fuse 9", "roll Fuse", "roll Fuse +1", "tick Fuse", "roll Fuse").table.find("Fuse")
    assert (fuse.rolls, fuse.highest_nth) == (2, 2)


def test_an_amendment_keeps_each_of_several_rolls_in_one_record(table_after):
    table = table_after("pool Fuse 40", "note a slip", "advance 3 rounds")
    rolled = table.shown("Fuse")
    assert table.do("strike 2")["text"] == "Record 2 is struck."
    assert table.shown("Fuse") == rolled


def test_a_precondition_refuses_before_the_rule_is_asked():
    between_events = given("cohort Ash", "scenario start")
    between_events.when("trait Keen cost=9").is_refused("wrong_state", "Only a `triggered` trait")
    between_events.when("trait Keen triggered cost=9").is_refused("not_enough")


@pytest.mark.parametrize(
    ("start", "tick", "saying"),
    [
        ("goal X d6", "tick X great", "does not take `great`"),
        ("clock X 4", "tick X hope", "leave out `hope`"),
        ("scene X d6", "tick X", "`hope` or `dread`"),
    ],
)
def test_a_tick_takes_only_the_words_of_its_own_kind(start, tick, saying):
    given(start).when(tick).is_refused("bad_command", saying)


def test_a_step_whose_precondition_fails_is_not_taken_and_its_verb_is_not_offered():
    opening = Step((Tick,), ("shut",), "open", only_if=lambda has_key, _: has_key, otherwise="It is locked.")
    door, tick = Lifecycle(opening, Step((Tick,), ("shut",), "broken")), Tick("Door")
    assert [door.next_state("shut", Attempt(key, tick, (), key)) for key in (True, False)] == ["open", "broken"]
    assert Lifecycle(opening).refusal("shut", tick, "", ("undo",)).message == "It is locked. Legal now: undo."


def test_a_mechanic_that_changes_phase_without_an_event_to_say_so_is_a_bug():
    with pytest.raises(TypeError, match="phase=NEXT"):
        replace(NIGHTS, decide=lambda table, command: ()).play(TableState(), StartSession())


def test_a_reworded_message_is_the_same_outcome_and_another_code_is_not():
    recorded = PieceRefused("Ambush", "Alarm", "not_enough", "Too little Fear.")
    assert same_outcome(recorded, replace(recorded, message="Not enough Fear."))
    assert not same_outcome(recorded, replace(recorded, code="wrong_state"))


def test_an_owner_is_known_in_any_letter_case(table_after):
    assert table_after("clock Wound 4 owner=ASH").answer("tick Wound", Principal("player", "Ash"))["ok"]


def test_an_amended_name_is_followed_by_what_was_put_before_it(table_after):
    table = table_after("clock Crwos 4", "clock B 4", "edit B before=Crwos")
    assert [each["name"] for each in table.do("amend 1 clock Crows 4")["board"]["countdowns"]] == ["B", "Crows"]
