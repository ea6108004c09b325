"""What the audience gets under a grace, from the live feed, the board and catching up."""

import json
from contextlib import ExitStack, closing

import pytest

from tests.support.on_air import TableOnAir
from tests.support.table import Consumer


@pytest.fixture
def on_air():
    with ExitStack() as tables:
        yield lambda grace=5, **options: tables.enter_context(closing(TableOnAir(grace, **options)))


def types(airings):
    return [[event["type"] for event in airing.events] for airing in airings]


def ticks(board):
    return {each["name"]: each.get("ticks", each["visibility"]) for each in board["countdowns"]}


@pytest.mark.parametrize("hold", [{"grace": 5}, {"grace": 0, "at_least": 5}, {"grace": 2, "at_least": 5}])
def test_a_move_airs_when_its_grace_is_over(on_air, hold):
    table = on_air(**hold)
    assert table.play("clock Alarm 4", 4.9) == []
    assert table.on_air()["countdowns"] == []
    (airing,) = table.play(0.1)
    assert (types([airing]), airing.board) == ([["clock_started"]], table.on_air())
    assert (table.clock() - airing.clock()).total_seconds() == 5


@pytest.mark.parametrize(
    "slip",
    [
        ['note "Spoiler" public', 4, "undo"],
        ['note "Spoiler" public', 1, "strike 2"],
        ["clock Spoiler 4", "tick Spoiler", 2, "rewind 1"],
        ["clock Spoiler 4", 2, "tick Spoiler", 2, "hide Spoiler"],
        ["clock Spoiler 4", 4, "amend 2 clock Spoiler 4 hidden"],
        ["clock Spoiler 4 hidden", "reveal Spoiler", 4, "undo"],
        ["rename Alarm Spoiler", 4, "undo", 4, "redo", 4, "undo"],
        ['note "Spoiler" public', "strike 2", 9, "undo", 1, "redo"],
        ["clock Spoiler 4", "hide Spoiler", 9, "undo", 1, "redo"],
        ["clear Alarm", 1, "undo"],
    ],
)
def test_a_slip_that_is_taken_back_in_time_never_airs_and_neither_does_its_correction(on_air, slip):
    table, consumer = on_air(), Consumer()
    table.play("clock Alarm 4", 5)
    held = list(consumer.catch_up(table))
    for step in [*slip, *[1] * 6]:
        assert table.play(step) == []
        assert ticks(table.on_air()) == {"Alarm": 0}
        assert consumer.catch_up(table) == held
    assert [event["type"] for event in table.page(0)["events"]] == ["clock_started"]


def test_an_amended_move_airs_as_mended_once_the_amendment_has_had_its_own_grace(on_air):
    table = on_air()
    table.play("clock Alarm 9", 5)
    assert table.play("tick Alarm 7", "tick Alarm", 2, "amend 2 tick Alarm 2", 4) == []
    (airing,) = table.play(1)
    assert [event["ticks"] for event in airing.events] == [2, 3]
    assert [(event["ticks"], event["n"], "restated" in event) for event in table.page(1)["events"]] == [
        (2, 0, False),
        (3, 1, False),
    ]


def test_a_clear_waits_its_turn(on_air):
    table = on_air()
    table.play("clock Alarm 1", 5)
    aired = table.play("tick Alarm", 1, "clear Alarm", 5)
    assert types(aired) == [["clock_ticked", "clock_completed"], ["vanished"]]
    assert [ticks(airing.board) for airing in aired] == [{"Alarm": 1}, {}]


@pytest.mark.parametrize(("verb", "told", "left"), [("hide", "vanished", {}), ("veil", "appeared", {"Plot": "veiled"})])
def test_hiding_or_veiling_acts_at_once_and_the_rest_keeps_its_turn(on_air, verb, told, left):
    table = on_air()
    table.play("clock Plot 4", "clock Alarm 4", 5, "tick Plot", "tick Alarm", 1)
    (at_once,) = table.play(f"{verb} Plot")
    assert (types([at_once]), ticks(at_once.board), at_once.board) == ([[told]], {**left, "Alarm": 0}, table.on_air())
    (later,) = table.play(9)
    assert (types([later]), ticks(later.board)) == ([["clock_ticked"]], {**left, "Alarm": 1})
    assert 2 < at_once.version < later.version <= table.board(public=True)["version"]


def test_undoing_what_has_aired_acts_at_once(on_air):
    table, consumer = on_air(), Consumer()
    table.play("clock Alarm 4", "tick Alarm", 5, "tick Alarm")
    consumer.catch_up(table)
    (airing,) = table.play("undo", "undo")
    assert ([(each["type"], each["keep"]) for each in airing.events], ticks(airing.board)) == (
        [("undone", 1)],
        {"Alarm": 0},
    )
    assert len(consumer.catch_up(table)) == 1
    assert table.play(9) == []


def test_striking_what_has_aired_takes_its_caption_down_at_once(on_air):
    table = on_air()
    table.play('note "Spoiler" public', "clock Alarm 4", 5)
    assert types(table.play("strike 1")) == [[]]
    assert types(table.play(5)) == [["corrected"]]


def test_a_cue_waits_with_its_move_and_is_dropped_with_it(on_air):
    table = on_air()
    table.play("clock Alarm 1", "prepare Raid cue Lights", "when Alarm ends Raid", 5)
    assert table.play("tick Alarm", 1, "undo", "cue Thunder", 1, "undo", "cue Rain", "tick Alarm", 4) == []
    assert [(airing.cues, airing.cues_only) for airing in table.play(1)] == [(["Rain"], True), (["Lights"], False)]


def test_a_restart_airs_nothing_early_and_forgets_nothing(on_air):
    table = on_air()
    table.play("clock Alarm 4", 5, "tick Alarm 3", "undo", "tick Alarm", 2)
    table.restart()
    assert (ticks(table.on_air()), table.play(2)) == ({"Alarm": 0}, [])
    assert [ticks(airing.board) for airing in table.play(1)] == [{"Alarm": 1}]


def test_a_longer_grace_rewinds_nothing_and_a_shorter_one_airs_no_slip(on_air):
    table = on_air(0)
    table.play("clock Alarm 9", 1)
    table.set_grace(600)
    assert (ticks(table.on_air()), table.play("tick Alarm", "tick Alarm 7", 30, "undo", "tick Alarm")) == (
        {"Alarm": 0},
        [],
    )
    table.set_grace(0)
    assert [ticks(airing.board)["Alarm"] for airing in table.play(1, "tick Alarm")] == [1, 2, 3]


def test_damaged_settings_air_nothing_early(on_air):
    table = on_air()
    table.run(table.store.put("settings.main", b'{"gra'))
    assert table.play("clock Alarm 4", 9) == []
    table.set_grace(5)
    assert types(table.play(1)) == [["clock_started"]]


def test_a_consumer_that_is_ahead_of_the_grace_has_no_gap(on_air):
    table = on_air()
    table.play("clock Alarm 9", 5, "tick Alarm")
    page = table.page(2)
    assert (page["gap"], page["version"], page["events"], ticks(page["board"])) == (False, 2, [], {"Alarm": 0})


def test_a_timer_runs_by_the_time_that_is_on_air(on_air):
    table = on_air()
    (airing,) = table.play("timer Fuse 1m", 5)
    assert "1:00" in json.dumps(airing.values())
    table.play(20, "pause Fuse", 2)
    assert "0:38" in json.dumps(airing.values())
    assert "0:35" in json.dumps(table.play(3)[0].values())
