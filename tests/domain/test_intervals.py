from doomclock.domain.kernel.principal import Principal
from tests.support.given import given


def test_several_intervals_roll_as_they_would_one_by_one():
    table = given("pool Fuse 30", "fudge Venom 2 threshold=-4")
    at_once = table.when("advance 3").shows("Venom", ticks=2, status="expired")
    assert at_once.table == table.after("advance", "advance", "advance").table


def test_the_gm_is_told_which_paused_countdowns_were_passed_by(table_after):
    table = table_after("pool Fuse 9", "pool Flood 9 every=hour", "clock Alarm 4", "pause Fuse", "pause Flood")
    table.do("pause Alarm")
    assert '"Fuse" is paused.' in table.refusal("advance").message
    assert table.do("fudge Venom 9", "advance")["text"].endswith(" Paused, and passed by: Fuse.")
    assert not any("Fuse" in event["text"] for event in table.aired())


def test_the_crews_advance_does_not_tell_whether_a_hidden_pool_is_waiting(table_after):
    empty, secret, crew = table_after(), table_after("pool H 6 hidden"), Principal("crew", "Bo")
    assert empty.do("advance", principal=crew) == secret.do("advance", principal=crew)
    assert secret.change().gm_events[0]["type"] == "pool_rolled"
    assert empty.audit().faults == secret.audit().faults == []
