"""Trackers through the service, the terminal and the web: who may see and press what."""

import json
from contextlib import closing
from datetime import UTC, datetime

import httpx
import msgspec
import pytest
from click.testing import CliRunner
from pytest import approx  # noqa: PT013

from doomclock.adapters.cli.main import doomclock
from doomclock.domain.kernel.principal import Principal
from doomclock.projections import controls
from doomclock.projections.boards.values import values_of
from doomclock.projections.controls import crew
from tests.support.serving import TOKEN, Serving, bearer
from tests.support.table import PlayedTable
from tests.support.trackers import define

ASH, CREW = Principal("player", "Ash"), Principal("crew", "Cato")
PLOT = """
name = "Plot"
meters.mood = { ladder = ["calm", "SPOILER-label"], at.max.end = "SPOILER-ending" }
meters.clues.max = 3
roll = { die = "d6", rows = [{ on = 6, end = "SPOILER-roll" }] }
[moves]
pry = { players = true, every = "day", add = { mood = 1, clues = 1 }, say = "SPOILER-say" }
listen = { players = true, every = "hour", say = "SPOILER-rumour" }
study = { players = true, add.clues = "ask" }
forget = { set.clues = 0 }
"""


@pytest.fixture
def table():
    with closing(PlayedTable(define(PLOT), "track X Plot")) as table:
        yield table


@pytest.fixture
def run(store_path):
    return lambda *words: CliRunner().invoke(
        doomclock, [*map(str, words), "--store", str(store_path)], catch_exceptions=False
    )


def test_nothing_unreached_is_given_to_a_seat_or_the_audience(table):
    state = table.change().transition.after
    yours, _ = controls.for_seat(state, "Ash")
    assert [(each.label, each.does, each.asks) for each in yours[0].controls] == [
        ("Pry", "Mood calm → ?, Clues 0 → 1", False),
        ("Listen", "", False),
        ("Study…", "", True),
    ]
    slips = ["move X nope", "move X pry 2", "roll X 9", "tick X", "resume X", "track Y Plot"]
    refusals = [table.answer(line, seat) for line in slips for seat in (ASH, CREW)]
    assert not any(reply["ok"] for reply in refusals)
    panels = [*yours, *crew.for_countdowns(state), *crew.for_parts(state)]
    assert b"SPOILER" not in msgspec.json.encode([panels, refusals, table.board(public=True), table.page(0)])
    assert table.aired(1) == []


def test_the_gms_buttons_say_all_that_they_will_do(table):
    panel = controls.for_countdown(table.change().transition.after.find("X"))
    assert [(each.does, each.ending) for each in panel.controls[:3]] == [
        ("The dice decide", ""),
        ("Mood calm → SPOILER-label, Clues 0 → 1", "SPOILER-ending"),
        ("SPOILER-rumour.", ""),
    ]


def test_a_player_may_press_only_the_players_moves_of_a_public_tracker(table):
    table.do("track Hidden Plot hidden", "track Veiled Plot veiled", "clock Alarm 4 owner=Ash")
    barred = ["move X forget", "move X study -1", "roll X", "move Hidden pry", "move Veiled pry", "move Alarm pry"]
    assert {table.refusal(line, ASH).code for line in (*barred, "move Nowhere pry", define(PLOT))} == {"forbidden"}
    table.do("move X study 2", principal=ASH)
    assert (table.shown("X")["meters"], table.audit().faults) == ({"mood": "calm", "clues": 2}, [])


def test_an_ending_sets_off_a_set_piece(table):
    table.do('prepare Next track Torch "Usage die" d6', "when X spoiler-roll Next", "roll X 6")
    assert table.shown("Torch")["meters"] == {"supply": "d6"}


def test_amending_a_definition_decides_the_trackers_that_came_of_it_again(table):
    table.do("move X study 3", {"do": "amend", "seq": 1, "to": define(PLOT.replace("max = 3", "max = 2"))})
    assert (table.shown("X")["meters"]["clues"], table.audit().faults) == (2, [])


def test_an_amendment_keeps_the_dice_of_an_amount():
    wand = 'meters.a = {}\nroll.die = "d20"\nmoves = { m = { add.a = "2d100", roll = true }, n.add.a = "ask" }'
    with closing(PlayedTable(define(wand), "track X T", "move X n 1", "move X m", "move X m")) as table:
        before = table.shown("X")["meters"]["a"]
        table.do("amend 3 move X n 2")
        assert (table.shown("X")["meters"]["a"], table.audit().faults) == (before + 1, [])


def test_the_public_values_have_a_ladders_label(table):
    assert values_of(table.board(public=True), datetime.now(UTC), {})["x.mood"] == "calm"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_defined_listed_and_given_odds_before_play(run, tmp_path, encoding):
    (file := tmp_path / "plot.toml").write_bytes(PLOT.replace('"Plot"', "“Épée”").encode(encoding))
    assert "Start one with: track NAME Épée" in run("define", file).stdout
    assert [each["name"] for each in json.loads(run("define", "--json").stdout)["trackers"]][:2] == [
        "Épée",
        "Usage die",
    ]
    assert json.loads(run("odds", "track X épée", "--json").stdout)["mean"] == approx(6)


def test_a_file_with_mistakes_records_nothing(run, tmp_path, store_path):
    (file := tmp_path / "plot.toml").write_text(PLOT.replace("clues.max", "clue.max"))
    done = run("define", file)
    assert (done.exit_code, done.stderr.count('Did you mean "clue"?'), store_path.exists()) == (1, 3, False)
    assert "`moves.pry.add.clues`" in json.loads(run("define", file, "--json").stdout)["error"]["message"]


def test_one_tracker_with_too_many_states_spoils_no_other_odds(run):
    endless = define('meters.a = {}\nroll = { die = "d6", rows = [{ on = 1, end = "x" }, { add.a = 1 }] }')
    for line in (endless, "track Big T", 'track Torch "Usage die" d8'):
        run("do", line)
    found = json.loads(run("odds", "--json").stdout)["countdowns"]
    assert (found["Torch"]["mean"], "refusal" in found["Torch"], "refusal" in found["Big"]) == (approx(9), False, True)
    assert json.loads(run("odds", "Big", "--json").stdout)["error"]["code"] == "too_large"


def test_the_consoles_routes_are_the_gms_and_a_trial_records_nothing(store_path):
    with Serving(store_path, nats=False) as service:

        def trial(token=TOKEN, **body):
            return httpx.post(f"{service.url}/api/tables/main/trackers/trial", json=body, headers=bearer(token))

        seat = service.seat("Ash")["token"]
        assert [trial(seat, toml=PLOT).status_code, service.get("/api/tables/main/trackers", seat).status_code] == [
            403
        ] * 2
        assert [trial(tom=1).status_code, trial(toml="#" * 20_000).status_code] == [400, 413]
        assert [each["key"] for each in trial(toml="name = 3\nmeters.a = {}").json()["mistakes"]] == ["name"]
        presses = [{"do": "move", "name": "Plot", "move": "study", "amount": "2"}, {"do": "undo"}]
        answer = trial(toml=PLOT, presses=presses).json()
        assert (answer["panel"]["meters"][1]["value"], "takes only" in answer["refused"]) == (2, True)
        assert service.board()["seq"] == 0
