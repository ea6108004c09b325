"""A log of the first release, in which a mark fired only when its meter stopped on it."""

from pathlib import Path

from click.testing import CliRunner

from doomclock import Table
from doomclock.adapters.cli.main import doomclock

LOG = Path(__file__).with_name("old_marks.jsonl")  # Its meter jumps from 7 to 13, past `at.8.end`.


def test_it_imports_and_audits_as_written_and_then_plays_by_todays_rule(tmp_path):
    store = str(tmp_path / "store.db")
    assert CliRunner().invoke(doomclock, ["import", str(LOG), "--store", store]).exit_code == 0
    with Table(store) as table:
        (tracker,) = table.board()["countdowns"]
        assert (tracker["meters"], tracker["status"]) == ({"a": 13}, "running")
        assert table.do("move X push -6").board["countdowns"][0]["status"] == "broken"
    assert CliRunner().invoke(doomclock, ["audit", "--store", store]).exit_code == 0
