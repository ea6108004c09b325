"""Totals, from `doomclock stats` and in a recap."""

import pytest

from tests.support.logs import played, saved
from tests.support.processes import cli, cli_json
from tests.support.stories import recap

CAMPAIGN = [
    *("session start One", "cohort Ash Brin", "scenario start", "event start", "gain destiny 3", "scene Bridge d12"),
    *("test Bridge success by=Ash", "test Bridge success by=ash", "test Bridge success by=Brin", "undo"),
    *("add dice 2 by=Brin", "fudge Venom 9", "roll Venom ++00 by=Ash", "session end"),
    *("session start Two", "scene Plot d12 hidden", "test Plot success by=Brin", "test Bridge success by=Ash"),
    *("fudge Curse 9 veiled", "roll Curse ---- by=Brin"),
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("stats") / "log", played(CAMPAIGN))


def successes(group):
    return group["totals"]["Successes"], {each["name"]: each["totals"].get("Successes") for each in group["players"]}


def test_what_is_in_force_is_counted_by_night_and_by_player(file):
    stats = cli_json("stats", file)
    assert successes(stats) == (4, {"Ash": 3, "Brin": 1})
    assert [(night["title"], *successes(night)) for night in stats["nights"]] == [
        ("One", 2, {"Ash": 2, "Brin": None}),
        ("Two", 2, {"Ash": 1, "Brin": 1}),
    ]
    assert stats["players"][1]["totals"]["Destiny spent"] == 2
    assert {total for total, times in stats["dice"][0]["observed"].items() if times} == {"2", "-4"}


def test_public_totals_count_no_secret(file):
    stats = cli_json("stats", file, "--public", "--night", "last")
    assert (successes(stats), stats["dice"]) == ((1, {"Ash": 1}), [])


def test_the_terminal_and_the_recaps_have_the_same_tables(file):
    rows = [line.split() for line in cli("stats", file, "--public").stdout.splitlines() if "Successes" in line]
    assert rows == [["Successes", "3", "3", "0"], ["Successes", "2", "1"]]
    assert "| Successes | 3 | 3 | 0 |" in recap(played(CAMPAIGN), "markdown")
    assert "Successes</th><td>4</td><td>3</td><td>1</td>" in recap(played(CAMPAIGN), "html", public=False)
