"""Backups: those that a SQLite store makes by itself, and those that are asked for."""

import asyncio
import os
import sqlite3
import stat
import threading
from contextlib import closing

import pytest

from doomclock import Refused, Table
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.backups import automatic, contents, writing
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import files
from doomclock.domain.kernel.principal import GM
from tests.support.games import play
from tests.support.processes import needs_posix, until
from tests.support.stores import give_seat, in_store, logs_of, revoke_seat, run, run_json


@pytest.fixture
def store(store_path):
    """Just backed up, at record 2."""
    play(["session start", "clock Alarm 8"], store_path)
    writing.copy_file(store_path, BackupFolder.beside(store_path).next_path())
    return store_path


def backups(store):
    return [backup.path for backup in BackupFolder.beside(store).backups()]


def newest(store):
    return contents.read(backups(store)[0])


def test_the_first_command_of_a_store_is_backed_up_wherever_that_is(store_path):
    with Table(store_path) as table:
        table.do("clock Alarm 4")
    assert newest(store_path).logs == logs_of(store_path)
    assert [path.suffix for path in (store_path.parent / "backups").iterdir()] == [".db"]


@pytest.mark.parametrize(
    ("line", "backed_up"),
    [
        ("session end", True),
        ("session start", True),
        ("amend 2 clock Alarm 6", True),
        *(
            (line, True)
            for line in ("hide Alarm", "veil Alarm", "clear Alarm", "rename Alarm Omen", "undo", "rewind 1")
        ),
        ("tick Alarm", False),
        ({"do": "note", "text": '"type":"amended"'}, False),
    ],
)
def test_a_nights_end_and_whatever_takes_something_off_the_air_are_backed_up_at_once(store, line, backed_up):
    with Table(store) as table:
        table.do(line)
    assert len(newest(store).logs["main"]) == 3 + backed_up


def test_a_changed_setting_is_backed_up_at_once(store):
    run(store, "settings", "--grace", "5")
    assert b'"grace":5' in newest(store).values["settings.main"]


def test_a_revocation_is_backed_up_at_once(store):
    give_seat(store, "Ash")
    assert [key.split(".")[0] for key in newest(store).values] == ["seat"]
    revoke_seat(store, "Ash")
    assert [key.split(".")[0] for key in newest(store).values] == ["revoked"]


def test_play_is_backed_up_within_the_interval_though_no_more_follows(store, monkeypatch):
    async def work(opened):
        monkeypatch.setattr(automatic, "INTERVAL", BackupFolder.beside(store).seconds_since_the_last() + 0.2)
        await reply_to(Service(opened), "main", "tick Alarm", GM)
        await asyncio.to_thread(until, lambda: len(newest(store).logs["main"]) == 4)

    in_store(store, work)


def test_a_service_that_stops_backs_up_what_any_process_played(store):
    async def work(opened):
        await opened.follow()
        await asyncio.to_thread(play, ["tick Alarm"], store)

    in_store(store, work)
    assert len(newest(store).logs["main"]) == 4


@needs_posix
def test_a_backup_is_its_owners_alone(store):
    assert stat.S_IMODE(backups(store)[0].stat().st_mode) == 0o600


def test_commands_go_on_while_a_backup_is_stuck(store, monkeypatch):
    go_on, real = threading.Event(), writing.copy_file
    monkeypatch.setattr(writing, "copy_file", lambda *paths: go_on.wait(60) and real(*paths))
    with Table(store) as table:
        table.play("session end\nsession start\nsession end\nnote afterwards")
        assert len(newest(store).logs["main"]) == 3
        go_on.set()
    assert len(newest(store).logs["main"]) == 7


def test_a_backup_that_fails_is_reported_and_costs_no_command(store_path, caplog):
    (store_path.parent / "backups").write_text("in the way")
    with Table(store_path) as table:
        assert table.play("session start\nsession end\nnote afterwards")[-1].seq == 3
    assert "was not backed up" in caplog.text


@pytest.mark.parametrize(
    "damage",
    [
        "CREATE TABLE lost (x); PRAGMA writable_schema = 1; DELETE FROM sqlite_master WHERE name = 'lost'",
        "UPDATE records SET record = CAST(replace(record, 'session', 'sessiom') AS BLOB) WHERE seq = 1",
    ],
    ids=["a page", "a record"],
)
def test_a_service_finds_damage_in_a_large_store_unasked_and_names_the_restore(store, monkeypatch, caplog, damage):
    monkeypatch.setattr(files, "QUICK_TO_VERIFY", 0)
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.executescript(damage)

    async def work(opened):
        await opened.follow()
        await asyncio.to_thread(until, lambda: "is damaged" in caplog.text)
        with pytest.raises(Refused, match="doomclock restore --store"):
            await opened.append("other", 0, [b"0", b"1"])

    in_store(store, work)
    assert len(backups(store)) == 1


def test_a_store_that_is_gone_is_not_replaced_in_silence(store, caplog):
    store.unlink()
    run(store, "board")
    assert "doomclock restore" in caplog.text


def test_one_evenings_backups_push_out_no_earlier_night(store_path):
    (folder := BackupFolder.beside(store_path)).path.mkdir()
    nights = [f"game-2020-01-{day:02}-{hour}0000.db" for day in range(1, 13) for hour in (20, 22)]
    tonight = [f"game-2020-02-01-2000{second:02}.db" for second in range(30)]
    others = ["game-before-the-finale.db", "game-2019-01-01-000000-saved.db", "game-2-2019-01-01-000000.db"]
    for name in (*nights, *tonight, *others):
        (folder.path / name).touch()
    folder.rotate(folder.path / tonight[-1])
    assert {path.name for path in folder.path.iterdir()} == {*nights[7::2], *tonight[-5:], *others}


def test_backup_writes_one_file_and_lists_those_in_the_folder(store, tmp_path):
    saved = run_json(store, "backup")["file"]
    assert [each["file"] for each in run_json(store, "backup", "--list")] == [saved, str(backups(store)[1])]
    (stick := tmp_path / "stick").mkdir()
    for _ in range(2):
        assert run(store, "backup", "-o", stick / "campaign.db").exit_code == 0
    assert (os.listdir(stick), contents.read(stick / "campaign.db").logs) == (["campaign.db"], logs_of(store))  # noqa: PTH208


def test_backup_destroys_no_other_file_and_no_backup_that_has_been_played_on(store, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Dear diary")
    play(["tick Alarm"], played_on := backups(store)[0])
    for path in (notes, store, played_on):
        before = path.read_bytes()
        assert ("Choose another name" in run(store, "backup", "-o", path).stderr, path.read_bytes()) == (True, before)
    assert "cannot be written" in run(store, "backup", "-o", tmp_path / "no such folder" / "x.db").stderr
    assert "nothing to back up" in run(tmp_path / "mistyped.db", "backup").stderr
