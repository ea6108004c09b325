"""`doomclock audit`, on stores and files."""

import contextlib
import json
import os
import pty
import sqlite3
import subprocess

from doomclock.domain.log.record import digest
from tests.support.logs import forged, played, saved
from tests.support.processes import DOOMCLOCK, cli, cli_json

NIGHT = [
    "session start",
    "fear start 3",
    "fear set 9 by=Ash",
    "fudge Dying Fair",
    "roll Dying",
    "undo",
    "roll Dying -4",
]


def edit(store, statement):
    with contextlib.closing(sqlite3.connect(store)) as db, db:
        assert db.execute(statement).rowcount


def test_the_head_of_a_night_is_named_by_later_audits(store_path):
    played(NIGHT, path=store_path)
    head = cli_json("do", "session", "end", "--store", store_path)["head"]
    cli("do", "note", "later", "--store", store_path)
    found = cli_json("audit", "--store", store_path, "--head", head, "--session", "last")
    assert (found["ok"], found["records"], found["head_seq"], found["faults"]) == (True, 9, 8, [])
    assert found["session"] == {"number": 1, "title": None, "first": 1, "last": 8}
    assert found["undone_rolls"][0]["instead"]["total"] == -4
    told = cli("audit", "--store", store_path, "--head", head).stdout
    for words in ("Passed", "that of record 8", "Fear is set from 3 to 9.  [by Ash]", "In its place", "too few"):
        assert words in told
    assert cli("audit", "--store", store_path, "--head", "0" * 64).returncode == 1


def test_rows_changed_or_deleted_in_the_store_are_found(store_path):
    played(["note hm"] * 300, path=store_path)
    edit(store_path, "DELETE FROM records WHERE seq = 20")
    assert "is damaged" in cli("export", "--store", store_path, "--format", "csv").stderr
    edit(store_path, "UPDATE records SET record = replace(record, 'hm', 'ha') WHERE seq = 280")
    edit(store_path, "UPDATE records SET record = 'gone' WHERE seq = 300")
    done = cli("audit", "--store", store_path, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["ok"], found["replayed"]) == (1, False, 19)
    assert [(fault.get("after"), fault["seq"]) for fault in found["faults"]] == [(19, 21), (280, 281), (None, 300)]


def test_no_snapshot_is_believed(store_path):
    played(["fear start 3", *["note hm"] * 70, "undo", "rewind 65"], path=store_path)
    edit(store_path, """UPDATE beside SET value = CAST(replace(value, '"points":3', '"points":9') AS BLOB)""")
    assert cli_json("audit", "--store", store_path)["ok"]
    assert cli_json("do", "fear", "spend", "--store", store_path)["board"]["fear"] == 2
    assert cli_json("audit", "--store", store_path)["ok"]


def test_a_forged_name_cannot_act_on_the_terminal(tmp_path):
    lines = forged(played(NIGHT), lambda records: records[3].update(by="\x1b]0;owned\x07"))
    assert "\ufffd]0;owned\ufffd" in cli("audit", saved(tmp_path / "log", lines)).stdout


def test_an_empty_table_passes_and_wrong_usage_is_told_apart(store_path):
    assert cli_json("audit", "--store", store_path)["records"] == 0
    assert cli("audit", "--store", store_path, "--night", "first").returncode == 2
    assert not store_path.exists()


def test_only_a_terminal_gets_a_progress_bar(tmp_path):
    lines = played(["note hm"] * 300)
    file = saved(tmp_path / "log", lines)
    assert cli("audit", file).stderr == ""
    ours, theirs = pty.openpty()
    done = subprocess.run([*DOOMCLOCK, "audit", file, "--json"], stdout=subprocess.PIPE, stderr=theirs, check=True)
    drawn = os.read(ours, 65536).decode()
    os.close(ours), os.close(theirs)
    assert "Reading   █" in drawn
    assert json.loads(done.stdout)["head"] == digest(lines[-1])
