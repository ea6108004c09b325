import pytest

from doomclock import Refused
from doomclock.domain.aggregate.table import next_due
from doomclock.domain.kernel.countdown import Elapse, Paused
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.stages import StageReached, StageSet
from doomclock.domain.mechanics.timer import TimerExpired, TimerLooped, TimerSet
from doomclock.domain.shared.night import SessionEnded
from doomclock.projections.boards import gm
from doomclock.projections.boards.board import meters_of
from tests.support.given import given

ELAPSE = Elapse("Bomb")
BOMB = given("timer Bomb 90s")


def at(clock):
    return f"1970-01-01T00:{clock}.000Z"


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        *(("1s", 1), ("90s", 90), ("10m", 600), ("10MIN", 600), ("1h30m", 5400), ("1.5h", 5400), ("1h5s", 3605)),
        *(("1:30", 90), ("90:00", 5400), ("1:00:00", 3600), ("2days", 172_800), ("168h", 604_800)),
    ],
)
def test_a_duration_is_read_as_people_type_it(typed, seconds):
    given().when(f"timer Egg {typed}").shows("Egg", seconds=seconds, left=None)


@pytest.mark.parametrize(
    "typed", ["5", "0s", "0:00", "1:75", "-5m", "169h", "1h30", "m", "soon", "4s loop", "9999999d"]
)
def test_any_other_duration_is_refused_with_examples(typed):
    given().when(f"timer Egg {typed}").is_refused("bad_command", "90s, 10m")


def test_it_ends_when_it_is_due_and_not_a_millisecond_before():
    assert BOMB.due_in() == 90
    BOMB.later(89.999).when(ELAPSE).is_refused("wrong_state", "0:01 left")
    BOMB.later(90).when(ELAPSE).then(TimerSet("Bomb", 90, 0, None), TimerExpired("Bomb"))
    ended = BOMB.later(500).when(ELAPSE).shows("Bomb", left=0, until=None, ended=True)
    ended.when(ELAPSE).is_refused("wrong_state")
    assert ended.due_in() is None


def test_a_pause_keeps_the_time_to_the_millisecond():
    paused = BOMB.later(30.25).when("pause Bomb").shows("Bomb", left=59.75, until=None)
    assert paused.due_in() is None
    assert paused.later(1000).after("resume Bomb").due_in() == 59.75


def test_a_halted_timer_shows_what_was_left():
    BOMB.later(80).when("halt Bomb").shows("Bomb", left=10, until=None)


def test_time_is_added_and_taken_whether_it_runs_or_not():
    BOMB.later(30).when("extend Bomb 1m").shows("Bomb", seconds=150, until=at("02:30"))
    BOMB.later(30).after("pause Bomb").when("extend Bomb -0:59").shows("Bomb", seconds=31, left=1, until=None)
    BOMB.later(30).when("extend Bomb -1m").is_refused("wrong_state", "only 1:00 left")
    BOMB.when("extend Bomb 168h").is_refused("too_large", "a week")
    BOMB.when("extend Bomb 0s").is_refused("bad_command")


def test_a_clock_that_is_set_back_gives_no_time_back():
    BOMB.later(30).after("extend Bomb 1s").later(-3600).when("pause Bomb").shows("Bomb", left=61)


def test_a_timer_whose_ending_was_undone_waits_for_the_gm():
    overdue = BOMB.later(100)
    assert overdue.due_in() is None
    assert overdue.after("extend Bomb 5s").due_in() == 5
    overdue.after("pause Bomb").when("resume Bomb").shows("Bomb", status="expired")


def test_each_stage_falls_due_in_its_turn():
    staged = BOMB.after("stage Bomb 10s Beeping", "stage Bomb 1m Ticking")
    assert staged.due_in() == 30
    staged.later(30).when(ELAPSE).then(TimerSet("Bomb", 90, 60, at("01:30")), StageReached("Bomb", "Ticking"))
    ticking = staged.later(30).after(ELAPSE)
    assert ticking.due_in() == 50
    ticking.when(ELAPSE).is_refused("wrong_state")
    ticking.when("extend Bomb 20s").shows("Bomb", stage=None)
    assert staged.later(85).due_in() == 5  # A stage that was missed does not hold up the ending.


def test_setting_a_stage_states_the_time_only_if_the_timer_is_at_that_stage():
    BOMB.later(40).when("stage Bomb 10s Beeping").then(StageSet("Bomb", 10, "Beeping"))
    ticking = BOMB.later(40).when("stage Bomb 1m Ticking").shows("Bomb", stage="Ticking")
    ticking.when("stage Bomb 80s Armed").then(StageSet("Bomb", 80, "Armed"))


def test_a_timers_stage_is_a_duration_and_any_others_is_a_number():
    BOMB.when("stage Bomb 10 Beeping").is_refused("bad_command", "such as 30s")
    BOMB.when("stage Bomb 2m Beeping").is_refused("bad_command", "from 0s to 1:30")
    given("timer Patrol 1m loop").when("stage Patrol 0s Here").is_refused("bad_command", "from 1s to 1:00")
    given("clock Alarm 4").when("stage Alarm 2m Steps").is_refused("bad_command", "from 0 to 4")


def test_a_loop_keeps_its_beat_and_fires_once_for_the_laps_that_it_missed():
    loop = given("timer Bomb 1m loop")
    loop.later(60).when(ELAPSE).then(TimerLooped("Bomb", 60, 60, at("02:00")))
    loop.later(200).when(ELAPSE).then(TimerLooped("Bomb", 60, 40, at("04:00")))
    shortened = loop.when("extend Bomb -58s").shows("Bomb", seconds=2, about="looping timer of 1 minute")
    shortened.later(2).when(ELAPSE).shows("Bomb", seconds=60, until=at("01:02"))


def test_the_first_to_fall_due_is_next():
    two = given("timer Torch 1h", "timer Bomb 90s hidden")
    assert next_due(two.table, two.now) == (two.later(90).now, ELAPSE)


def test_the_end_of_a_night_pauses_what_runs_in_real_time():
    night = given("session start", "timer Bomb 90s", "clock Alarm 4", "timer Torch 1h", "pause Torch").later(30)
    night.when("session end").then(TimerSet("Bomb", 90, 60, None), Paused("Bomb"), SessionEnded(1))
    night.when("session start").shows("Bomb", status="paused")


def test_nobody_can_type_the_clocks_command_and_no_refusal_offers_it():
    BOMB.later(90).when("elapse Bomb").is_refused("bad_command")
    for line in ("roll Bomb", "resume Bomb"):
        with pytest.raises(Refused) as refusal:
            BOMB.decide(line)
        assert "extend" in refusal.value.message
        assert "elapse" not in refusal.value.message


def test_its_gauge_can_be_read_at_any_time():
    shown = gm.show(BOMB.table.find("Bomb"))
    readings = [meters_of(shown, BOMB.later(seconds).now)[0].text for seconds in (-5, 0.5, 31, 89.5, 200)]
    assert readings == ["1:30", "1:30", "0:59", "0:01", "0:00"]


def test_an_owner_may_pause_their_own_timer_and_nothing_else(table_after):
    table = table_after("timer Torch 1h owner=Ash", "timer Bomb 1h", "clock Wound 4 owner=Ash")
    ash = Principal("player", "Ash")
    table.do("pause Torch", "extend Torch 1m", "resume Torch", principal=ash)
    assert {table.refusal(line, ash).code for line in ("pause Bomb", "extend Bomb 1m", "pause Wound")} == {"forbidden"}
