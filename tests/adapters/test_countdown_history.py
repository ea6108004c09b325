"""One countdown's story, and the list of those that have left the board."""

import json

import pytest
from click.testing import CliRunner

from doomclock.adapters.application.countdown_history import past_countdowns
from doomclock.adapters.cli.look import log
from tests.support.logs import played
from tests.support.stories import with_history

SEASON = [
    *("session start", "clock Crows 4", "clock Other 4", 'tick Crows 1 "They bribe the watch"', "tick Other"),
    *("session start", "rename Crows Ravens", "tick Ravens 2", "undo", "tick Ravens 3", "session end"),
    *("clock Crows 8", "tick Crows", "clock Plot 4", "hide Plot"),
]


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    played(SEASON, path=(store := tmp_path_factory.mktemp("season") / "game.db"))
    return lambda *options: CliRunner().invoke(log, ["--store", str(store), "--countdown", *options])


def steps(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_story_crosses_nights_and_renames_and_outlasts_the_countdown(asked):
    story = steps(asked("ravens", "--json"))
    assert [(each["seq"], each["night"]) for each in story] == [(2, 1), (4, 1), (7, 2), (10, 2)]
    assert [each["gauges"][0]["value"] for each in story] == [0, 1, 1, 4]
    assert story[1]["reason"] == "They bribe the watch"
    printed = asked("Ravens").stdout
    assert printed.index("Game night 1") < printed.index("They bribe the watch") < printed.index("Game night 2")


def test_a_name_that_was_used_again_means_its_latest_countdown_and_offers_the_other(asked):
    latest = asked("Crows", "--json")
    assert ([each["seq"] for each in steps(latest)], "--started 2" in latest.stderr) == ([12, 13], True)
    assert steps(asked("Crows", "--started", "2", "--json")) == steps(asked("Ravens", "--json"))
    assert [each["seq"] for each in steps(asked("Crows", "--last", "1", "--json"))] == [13]


def test_in_public_a_hidden_countdown_is_as_unknown_as_one_that_never_was(asked):
    assert len(steps(asked("Plot", "--json"))) == 2
    assert asked("Plot", "--public").output == asked("Plop", "--public").output.replace("Plop", "Plot")
    assert 'Did you mean "Ravens"?' in asked("Ravns").output


def test_those_that_have_left_are_listed_as_they_last_stood():
    (left,) = with_history(played(SEASON), past_countdowns)
    assert (left["name"], left["was"], left["ticks"], left["started"], left["night"]) == ("Ravens", ("Crows",), 4, 2, 2)
