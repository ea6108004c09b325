"""The store in the data folder is copied at the end of each game night."""

import os
import shutil
import sqlite3
import stat
import threading
from contextlib import closing

import pytest

from doomclock import Refused, Table
from doomclock.adapters.outbound.stores.sqlite import backups
from doomclock.adapters.outbound.stores.sqlite.backups import backups_of
from tests.support.processes import cli, cli_json, needs_posix, until


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("DOOMCLOCK_HOME", str(tmp_path))
    return tmp_path / "doomclock.db"


def seq_in(backup, table="main"):
    with Table(backup, table) as opened:
        return opened.board()["seq"]


@pytest.mark.parametrize("ending", ["session end", "session start"])
def test_a_night_that_ends_leaves_a_copy_of_every_table(store, ending):
    with Table(name="side") as side:
        side.do("note x")
    with Table() as table:
        table.play("session start\nnote session_ended")
    assert backups_of(store) == []
    with Table() as table:
        table.do(ending)
    (backup,) = (store.parent / "backups").iterdir()
    assert (seq_in(backup), seq_in(backup, "side")) == (3, 1)


@needs_posix
def test_a_backup_is_its_owners_alone(store):
    with Table(store) as table:
        table.play("session start\nsession end")
    assert stat.S_IMODE(backups_of(store)[0].stat().st_mode) == 0o600


def test_other_stores_and_dry_runs_are_not_copied(store):
    with Table(store.with_name("chosen.db")) as chosen, Table() as table:
        chosen.play("session start\nsession end")
        table.do("session start")
    assert cli("play", "-", "--dry-run", input="session end").returncode == 0
    assert not (store.parent / "backups").exists()


def test_commands_go_on_while_a_copy_is_stuck(store, monkeypatch):
    go_on, real = threading.Event(), backups.back_up
    monkeypatch.setattr(backups, "back_up", lambda path: go_on.wait(60) and real(path))
    with Table() as table:
        table.play("session start\nsession end\nsession start\nsession end\nnote afterwards")
        assert backups_of(store) == []
        go_on.set()
    assert seq_in(backups_of(store)[0]) == 5


def test_a_copy_that_fails_is_reported_and_costs_no_command(store, caplog):
    (store.parent / "backups").write_text("in the way")
    with Table() as table:
        assert table.play("session start\nsession end\nnote afterwards")[-1].seq == 3
    assert "was not backed up" in caplog.text


def test_a_damaged_store_is_not_copied_and_is_then_known_to_be_damaged(store, monkeypatch, caplog):
    monkeypatch.setattr(backups.files, "QUICK_TO_VERIFY", 0)
    with Table() as table:
        table.do("session start")
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.executescript(
            "CREATE TABLE lost (x); PRAGMA writable_schema = 1; DELETE FROM sqlite_master WHERE name = 'lost'"
        )
    with Table() as table:
        table.do("session end")
        until(lambda: "is damaged" in caplog.text)
        with pytest.raises(Refused, match="is damaged"):
            table.do("note lost")
    assert list((store.parent / "backups").iterdir()) == []


def test_one_evenings_slips_push_out_no_earlier_night(store):
    (folder := store.parent / "backups").mkdir()
    nights = [f"doomclock-2020-01-{day:02}-{hour}0000.db" for day in range(1, 13) for hour in (20, 22)]
    slips = [f"doomclock-2020-02-01-2000{second:02}.db" for second in range(30)]
    for name in (*nights, *slips, "doomclock-before-the-finale.db"):
        (folder / name).touch()
    backups.rotate(store, folder / slips[-1])
    assert {path.name for path in folder.iterdir()} == {*nights[7::2], *slips[-5:], "doomclock-before-the-finale.db"}


def test_the_manuals_way_back_from_a_damaged_store(store):
    cli("play", "-", input="session start\n" + "note early\n" * 60 + "session end")
    with Table() as table:
        table.play("note since the backup\n" * 30)
    with store.open("r+b") as file:
        file.seek(store.read_bytes().index(b'"seq":30,') // 4096 * 4096)
        file.write(os.urandom(4096))

    cli("export", "-o", rescued := store.with_name("rescued.jsonl"))
    store.rename(store.with_name("damaged.db"))
    shutil.copy(backups_of(store)[0], store)
    assert cli_json("import", rescued)["added"] == 30
    with Table() as table:
        assert table.do("note on we go").seq == 93
