"""The verbs that every kind of countdown takes."""

from doomclock.domain.kernel.countdown import Cleared, Renamed
from tests.support.given import given


def test_a_paused_countdown_is_passed_by():
    paused = given("fudge Venom 4 threshold=-4", "fudge Rot 4 threshold=-4", "countdown Siege 4", "pause Venom")
    paused.after("pause Siege", "advance", "action critical").shows("Venom", ticks=0).shows("Rot", ticks=1).shows(
        "Siege", value=4, status="paused"
    )
    paused.when("tick Venom").is_refused("wrong_state", "Legal now: resize, resume")
    paused.when("fudge venom 2").is_refused("name_taken")
    paused.after("resume Venom").when("advance").shows("Venom", ticks=1)


def test_a_renamed_countdown_keeps_its_place_its_stages_and_its_dice():
    before = given("pool Fuse 20", "stage Fuse 1 Sparks", "clock Alarm 4", "roll Fuse")
    after = before.after("rename fuse Wick").shows("Wick", stages=[{"ticks": 1, "label": "Sparks"}])
    assert list(after.table.countdowns) == ["Wick", "Alarm"]
    assert after.decide("roll Wick")[0].faces == before.decide("roll Fuse")[0].faces


def test_a_rename_takes_only_a_name_that_is_free():
    two = given("clock Alarm 4", "clock Bells 4")
    two.when("rename Alarm bells").is_refused("name_taken")
    two.when("rename Alarm ALARM").then(Renamed("ALARM", was="Alarm"))
    two.after("halt Bells").when("rename Alarm bells").then(Cleared("Bells"), Renamed("bells", was="Alarm"))


def test_a_clock_has_stages():
    staged = given("clock Alarm 4", "stage Alarm 2 Footsteps")
    staged.when("tick Alarm 3").shows("Alarm", stage="Footsteps")
    staged.when("stage Alarm 5 Never").is_refused("bad_command", "from 0 to 4")


def test_a_name_that_was_stored_with_an_invisible_character_is_still_found():
    table = given("clock Alarm 4").table
    assert table.find("Ala\u00adrm").name == "Alarm"


def test_its_former_names_are_only_those_that_the_audience_has_followed():
    renamed = given("clock A 4", "rename A B", "veil B", "rename B C")
    assert renamed.table.find("C").former_names == ("A", "B")
    assert renamed.after("hide C", "rename C D", "reveal D").table.find("D").former_names == ()
