"""What the kernel does for every mechanic."""

import pytest

from doomclock.domain.kernel.countdown import CountdownEvent, Move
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
