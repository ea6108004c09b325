"""A table's preparation as a script, played on another table."""

from contextlib import closing
from datetime import timedelta

import pytest

from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.exports.preparation import prep_lines, prep_script
from doomclock.domain.aggregate.set_pieces import SetPieces
from doomclock.domain.mechanics.trackers.library import TrackerLibrary
from doomclock.projections.boards import gm, public
from tests.support.games import EVENING
from tests.support.logs import played, saved
from tests.support.processes import cli, cli_json
from tests.support.random_games import random_game
from tests.support.stories import timed, with_history

LUCK = '{"do": "define", "tracker": {"name": "Luck", "meters": {"luck": {}}, "moves": {"pray": {"add": {"luck": 1}}}}}'
TABLE = [
    *("cohort Ash Brin", "fear start 2", "fear spend 2", LUCK, "track Fortune Luck", "move Fortune pray"),
    *('track Torch "Usage die" d8', "roll Torch 1", 'track Dying "Death saves" hidden', "roll Dying 12"),
    'clock "Guard 2" 8 group=Factions colour=red memo="Wants the docks" pinned=no owner=Ash',
    *(
        'tick "Guard 2" 3',
        'stage "Guard 2" 2 Wary',
        'stage "Guard 2" 6 Hunting',
        "fudge Guard Fair veiled",
        "tick Guard steps=2",
    ),
    *("threshold Guard 2", "edit Guard every=hour", "pause Guard", "pool Fuse 3 fast", "replenish Fuse 2", "tick Fuse"),
    *("countdown Siege 3 increasing", "tick Siege 3", "tick Siege", "goal Vault d8", "tick Vault 2"),
    *("scene Bridge d4 table", *["test Bridge mixed"] * 3, "scene Ford d8", "tick Ford 2 dread"),
    *("sequence Ward d6 owner=Ash card=Aegis", "use Ward", "edit Ward before=Torch", "clock Done 1", "tick Done"),
    *("prepare Ambush clock Wolves 4 hidden", "prepare Ambush fear gain 1 by=Ash", 'when "Guard 2" Wary Ambush'),
]


def last_state(lines):
    return with_history(lines, lambda history: history.state(history.log.seq))


def standing(state):
    """All that a preparation carries. What a Sequence ability last yielded is the story's."""
    board, stored = gm.board("", 0, state), state.part(SetPieces)
    return {
        "countdowns": [
            {**each, "last_value": None, "about": None} for each in board["countdowns"] if not each["ended"]
        ],
        "parts": (board["fear"], (board["tides"] or {}).get("cohort"), state.part(TrackerLibrary).all()),
        "pieces": {name: [(each.command, each.credit) for each in piece] for name, piece in stored.pieces.items()},
        "links": stored.links,
    }


@pytest.mark.slow
def test_the_script_sets_another_table_up_as_this_one_stands(tmp_path, store_path):
    lines = played(TABLE)
    done = cli("export", saved(tmp_path / "log", lines), "-o", tmp_path / "prep.doom")
    assert done.stderr == "Warning: This export holds the GM's secrets: keep it from the players.\n"
    assert cli("play", tmp_path / "prep.doom", "--store", store_path).returncode == 0
    assert len(cli_json("board", "--store", store_path)["countdowns"]) == 11
    assert standing(last_state(cli("export", "--store", store_path).stdout.encode().splitlines())) == standing(
        last_state(lines)
    )
    assert "Dying" not in cli("log", "--public", "--store", store_path).stdout


def test_a_timer_is_carried_with_the_time_that_it_has_left():
    lines = timed({0: "timer Torch 1h", 1: "stage Torch 10m Low", 2: "timer Patrol 10m loop", 62: "pause Patrol"})
    script = with_history(lines, lambda history: prep_lines(history, EVENING + timedelta(minutes=20), spell))
    torch, patrol = last_state(timed([(0, line) for line in script])).countdowns.values()
    assert (torch.left, torch.status, torch.stages[0].ticks) == (2400, "running", 600)
    assert (patrol.left, patrol.status, patrol.lap) == (540, "paused", 600)


@pytest.mark.parametrize(
    ("changes", "left", "full"), [(["-55m"], 300, 3600), (["30m"], 5400, 5400), (["1h", "-30m"], 5400, 7200)]
)
def test_time_taken_off_leaves_a_timer_that_much_emptier_here_and_where_it_is_carried(changes, left, full):
    lines = timed([(0, line) for line in ("timer Torch 1h", *(f"extend Torch {each}" for each in changes))])
    script = with_history(lines, lambda history: prep_lines(history, EVENING, spell))
    for log in (lines, timed([(0, line) for line in script])):
        (torch,) = public.board("main", 0, last_state(log))["countdowns"]
        assert (torch["gauges"][0]["value"], torch["gauges"][0]["most"], torch["full"]) == (left, full, full)


def test_a_link_that_another_table_would_refuse_is_a_comment_and_a_warning():
    lines = played(["clock Alarm 4", "prepare Ambush cue Dark", "when Alarm ends Ambush", "clear Alarm"])
    script, (warning,) = with_history(lines, lambda history: prep_script(history, EVENING, spell))
    assert (script[-1], "when Alarm ends Ambush" in warning) == (f"# {warning}", True)


@pytest.mark.parametrize("option", [["--public"], ["--session", "last"]])
def test_the_script_cannot_be_taken_for_a_public_file_or_for_one_night(tmp_path, option):
    done = cli("export", saved(tmp_path / "log", played(["clock A 4"])), "-o", tmp_path / "prep.doom", *option)
    assert (done.returncode, (tmp_path / "prep.doom").exists()) == (1, False)


@pytest.mark.parametrize("seed", range(8))
def test_any_table_can_be_carried(seed):
    with closing(random_game(seed, 100, clear=1)) as table:
        script = table.run(prep_script(table.history, table.clock(), spell))[0]
        wanted = standing(table.state())
    carried = standing(last_state(timed([(0, line) for line in script if line and not line.startswith("#")])))
    assert set(carried.pop("links")) <= set(wanted.pop("links"))
    for each in (*wanted["countdowns"], *carried["countdowns"]):
        if each["kind"] == "timer":  # Its times are another day's.
            each.update(dict.fromkeys(("seconds", "until", "left", "gauges")))
    assert carried == wanted
