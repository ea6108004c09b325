import pytest

from tests.support.given import given

PACES = ("standard", "progress", "consequence", "long-term")


@pytest.mark.parametrize(
    ("roll", "steps", "fear"),
    [
        ("critical", (1, 3, 0, 0), 0),
        ("success hope", (1, 2, 0, 0), 0),
        ("success fear", (1, 1, 1, 0), 1),
        ("failure hope", (1, 0, 2, 0), 0),
        ("failure fear", (1, 0, 3, 0), 1),
    ],
)
def test_one_action_roll_moves_every_running_countdown(roll, steps, fear):
    table = given(
        "fear start 4", *(f"countdown {pace} 8 {pace}" for pace in PACES), "countdown Halted 8", "halt Halted"
    )
    after = table.when(f"action {roll}").shows(fear=4 + fear).shows("Halted", value=8)
    for pace, fallen in zip(PACES, steps, strict=True):
        after.shows(pace, value=8 - fallen)


@pytest.mark.parametrize("roll", ["success", "failure", "critical fear"])
def test_an_action_roll_must_be_one_that_can_happen(roll):
    given().when(f"action {roll}").is_refused("bad_command", "fear")


def test_it_expires_at_0():
    given("countdown Siege 2 long-term").when("tick Siege 5").shows("Siege", value=0, status="expired")


@pytest.mark.parametrize(("loop", "start"), [("loop", 2), ("increasing", 3), ("loop decreasing", 1)])
def test_a_loop_starts_again_and_loses_the_surplus(loop, start):
    given(f"countdown Tide 2 progress {loop}").when("action critical").shows(
        "Tide", value=start, start=start, status="running"
    )


def test_a_decreasing_loop_expires_when_its_start_would_be_0():
    given("countdown Tide 2 decreasing", "tick Tide 2").when("tick Tide").shows("Tide", value=0, status="expired")
    given().when("countdown Tide 2 increasing decreasing").is_refused("bad_command", "not both")


def test_the_start_may_be_rolled():
    starts = {given(*["note wait"] * n).decide("countdown Siege 1D6")[0].start for n in range(60)}
    assert starts == {1, 2, 3, 4, 5, 6}


def test_fear_is_null_until_started():
    given("action failure fear").shows(fear=None).when("fear gain").is_refused("wrong_state", "fear start")
    given("fear start 3").when("fear start 3").is_refused("wrong_state")


def test_fear_stays_within_0_and_12():
    given("fear start 20").shows(fear=12).when("action success fear").shows(fear=12)
    given("fear start 3", "fear gain 2", "fear spend 5").shows(fear=0).when("fear spend").is_refused("not_enough")
    given("fear start 3").when("fear set 99").shows(fear=12)


def test_fear_is_kept_from_one_game_night_to_the_next():
    given("session start", "fear start 3", "session end").when("session start").shows(fear=3)
