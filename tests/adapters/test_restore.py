"""`doomclock restore`: each acknowledged record is back or is reported as lost, and a failure changes nothing."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from doomclock.adapters.application.seats import Seats
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.domain.kernel.principal import GM
from tests.support import nats
from tests.support.games import play, with_service
from tests.support.processes import cli, needs_posix
from tests.support.serving import Serving
from tests.support.stores import give_seat, in_store, logs_of, revoke_seat, run, run_json, seated

PAGE = 4096
FIXTURES = Path(__file__).parents[1] / "fixtures"


def notes(start, stop):
    return [f'note "line {n}" public' for n in range(start, stop)]


def back_up(store, day=1):
    (folder := store.parent / "backups").mkdir(exist_ok=True)
    writing.copy_file(store, path := folder / f"{store.stem}-2020-01-{day:02}-200000.db")
    return path


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def destroy_the_page_of(path, text):
    overwrite(path, path.read_bytes().rindex(text) // PAGE * PAGE, bytes(PAGE))


def files_of(store):
    return {path.name: path.read_bytes() for path in store.parent.glob(f"{store.name}*") if "-shm" not in path.name}


def story(lines):
    """Without the record that a restore appends."""
    return [line for line in lines if json.loads(line)["version"] < 10**9]


@pytest.fixture
def store(store_path):
    """Two tables of 60 records, backed up at 30."""
    for start, day in ((0, 1), (30, None)):
        for seed, table in enumerate(("main", "side")):
            play(notes(start, start + 30), store_path, table, seed)
        if day:
            back_up(store_path)
    return store_path


def test_one_command_mends_every_table_and_keeps_what_was_played_since(store):
    before = logs_of(store)
    overwrite(store, 0, bytes(6 * PAGE))
    damaged = store.read_bytes()
    done = run_json(store, "restore")
    assert {table: story(lines) for table, lines in logs_of(store).items()} == before
    assert [(each["seq"], each["lost"]) for each in done["tables"]] == [(60, None), (60, None)]
    assert Path(done["set_aside"]).read_bytes() == damaged
    assert run_json(store, "audit")["ok"]
    assert run_json(store, "do", "undo")["ok"]
    assert not run_json(store, "restore")["changed"]


def test_what_lies_beyond_a_gap_is_reported_as_lost(store):
    before = logs_of(store)
    destroy_the_page_of(store, before["main"][45])
    said = run(store, "restore").stdout
    kept = story(logs_of(store)["main"])
    assert (kept, 30 < len(kept) <= 45) == (before["main"][: len(kept)], True)
    assert f"Records {len(kept)} to 60 are lost." in said


def test_a_changed_byte_that_sqlite_cannot_see_is_mended(store):
    before = logs_of(store)
    store.write_bytes(store.read_bytes().replace(b'"line 7"', b'"line 9"'))
    assert run_json(store, "restore")["changed"]
    assert {table: story(lines) for table, lines in logs_of(store).items()} == before


def test_a_last_record_that_damage_has_altered_is_reported_as_lost(store):
    before = logs_of(store)["side"]
    store.write_bytes(store.read_bytes().replace(before[60], before[60].replace(b'"line 59"', b'"line 99"', 1)))
    overwrite(store, 0, bytes(100))
    assert [each["lost"] for each in run_json(store, "restore")["tables"]] == [None, [60, 60]]
    assert story(logs_of(store)["side"]) == before[:60]


def test_a_revoked_seat_stays_revoked_and_later_seats_and_recordings_stay(store, tmp_path):
    for name in ("Ash", "Brin"):
        give_seat(store, name)
    old = shutil.copy(back_up(store, 2), tmp_path / "old.db")
    revoke_seat(store, "Ash")
    token = give_seat(store, "Cato")
    in_store(store, lambda opened: opened.put("recording.1", b'{"number":1}'))
    in_store(store, lambda opened: opened.put("share-address", b"https://example.org"))
    shutil.rmtree(store.parent / "backups")
    overwrite(store, 0, bytes(PAGE))
    run(store, "restore", old)
    assert seated(store) == ["Brin", "Cato"]
    assert in_store(store, lambda opened: Seats(opened, "main").holder(token)).seat == "Cato"
    assert in_store(store, lambda opened: opened.get("recording.1")) == b'{"number":1}'
    assert in_store(store, lambda opened: opened.get("share-address")) == b"https://example.org"


def test_a_newer_backup_knows_of_a_revocation_when_the_store_is_gone(store):
    for name in ("Ash", "Brin"):
        give_seat(store, name)
    old = back_up(store, 2)
    revoke_seat(store, "Ash")
    store.unlink()
    assert run_json(store, "restore", old)["seats"] == [{"table": "main", "name": "Brin", "role": "player"}]
    assert seated(store) == ["Brin"]


@pytest.mark.parametrize("release", ["v1", "v1.1", "v2"])
def test_a_backup_of_an_earlier_release_restores(store_path, tmp_path, release):
    old = shutil.copy(FIXTURES / release / f"{release}.sqlite", tmp_path / "doomclock-2026-03-06-231502.db")
    assert run_json(store_path, "restore", old)["changed"]
    assert logs_of(store_path)["main"][:-1] == (FIXTURES / release / "log.jsonl").read_bytes().splitlines()
    assert run_json(store_path, "audit")["ok"]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_seat_that_an_earlier_release_revoked_without_a_trace_stays_revoked(store, tmp_path, damaged):
    give_seat(store, "Ash")
    old = shutil.copy(store, tmp_path / "old.db")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("DELETE FROM beside WHERE key LIKE 'seat.%'")
    if damaged:
        destroy_the_page_of(store, b'"line 20"')
    assert run_json(store, "restore", old)["seats"] == []
    assert seated(store) == []


def test_a_consumer_ends_up_right_though_the_same_backup_is_restored_twice(store):
    held, version = [], 0

    async def catch_up(service):
        nonlocal held, version
        page = {"more": True}
        while page["more"]:
            page = await service.queries.events("main", version, in_public=True)
            assert not page["gap"]
            assert page["version"] >= version
            for event in page["events"]:
                held = [e for e in held if e["version"] <= event["keep"]] if "keep" in event else [*held, event]
            version = page["version"]

    backup = store.parent / "backups" / "game-2020-01-01-200000.db"
    for start in (100, 200):
        with_service(catch_up, store)
        store.unlink()
        run(store, "restore", backup)
        for line in notes(start, start + 3):
            in_store(store, lambda opened, line=line: reply_to(Service(opened), "main", line, GM))
    with_service(catch_up, store)
    assert [event["text"].strip(".").split()[-1] for event in held] == [*map(str, [*range(30), 200, 201, 202])]


def test_on_a_new_computer_a_table_that_was_tried_out_is_not_overwritten(store, tmp_path):
    play(["clock Trial 4"], new := tmp_path / "new" / "doomclock.db", seed=9)
    tried = logs_of(new)["main"]
    assert '"main-restored": 60 records brought back' in run(new, "restore", store).stdout
    found = {table: story(lines) for table, lines in logs_of(new).items()}
    assert found == {"main": tried, "main-restored": logs_of(store)["main"], "side": logs_of(store)["side"]}
    assert not run_json(new, "restore", store)["changed"]


def test_a_store_that_was_begun_afresh_does_not_hide_the_backup_that_matters(store):
    store.unlink()
    run(store, "do", "clock Trial 4", "--table", "new")
    run(store, "backup")
    run(store, "restore")
    assert list(logs_of(store)) == ["main", "new", "side"]


def cut(path):
    os.truncate(path, path.stat().st_size - 100)


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return change


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (cut, "cut short"),
        (lambda path: os.truncate(path, 5 * PAGE), "damaged"),
        (lambda path: os.truncate(path, 0), "empty"),
        (lambda path: path.write_text("Dear diary, " * 500), "not a doomclock"),
        (sql("PRAGMA application_id = 7"), "not a doomclock"),
        (sql("PRAGMA user_version = 2"), "Upgrade"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"line 29", b"line 92")), "not as it was written"),
    ],
)
@pytest.mark.parametrize("damaged", [False, True])
def test_a_cut_foreign_or_newer_file_is_refused_and_changes_nothing(store, tmp_path, spoil, saying, damaged):
    spoil(file := Path(shutil.copy(next((store.parent / "backups").iterdir()), tmp_path / "stick.db")))
    if damaged:
        overwrite(store, 0, bytes(PAGE))
    before = files_of(store)
    done = run(store, "restore", file)
    assert (done.exit_code, saying in done.stderr, "Nothing was changed" in done.stderr) == (1, True, True)
    assert files_of(store) == before


def test_a_file_that_is_no_store_or_is_a_newer_one_is_not_replaced(store, tmp_path):
    (diary := tmp_path / "diary.txt").write_text("Dear diary, " * 500)
    sql("PRAGMA user_version = 2")(store)
    for path in (diary, store):
        before = path.read_bytes()
        assert (run(path, "restore", next((tmp_path / "backups").iterdir())).exit_code, path.read_bytes()) == (
            1,
            before,
        )


@needs_posix
@pytest.mark.parametrize("harm", [lambda store: overwrite(store, 0, bytes(PAGE)), lambda store: None])
def test_a_full_disk_changes_nothing(store, tmp_path, harm):
    import resource

    play(notes(0, 300), other := tmp_path / "other" / "game.db", "third", seed=3)
    harm(store)
    before = store.read_bytes()
    full = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 4 * PAGE,) * 2)  # noqa: E731
    done = cli("restore", other, "--store", store, preexec_fn=full)
    assert (done.returncode, "full" in done.stderr, store.read_bytes()) == (1, True, before)
    assert not list(tmp_path.glob("*-restored")) + list(tmp_path.glob(".doomclock*"))


KILLED_AT = """
import os, sys
from doomclock.adapters.cli.main import doomclock
from doomclock.adapters.cli import restore

def die_at(step):
    steps = iter(range(step, -1, -1))
    def hook(event, arguments):
        if event in ("os.rename", "os.remove", "sqlite3.connect") and not next(steps, 1):
            os._exit(9)
    sys.addaudithook(hook)
    doomclock(["restore", "--store", f"{step}/game.db"])

for step in range(30):
    if not os.fork():
        die_at(step)
    if not os.waitstatus_to_exitcode(os.wait()[1]):
        break
print(step)
"""


@needs_posix
def test_a_restore_that_is_killed_at_any_step_has_happened_whole_or_not_at_all(store, tmp_path):
    whole = crashed(store, crash := tmp_path / "crash")
    destroy_the_page_of(crash / "game.db", b'"line 20"')
    before = files_of(crash / "game.db")
    for step in range(30):
        shutil.copytree(crash, tmp_path / str(step))
    done = subprocess.run([sys.executable, "-c", KILLED_AT], cwd=tmp_path, capture_output=True, text=True, check=True)
    outcomes = []
    for step in range(int(done.stdout.split()[-1]) + 1):
        outcomes.append(files_of(path := tmp_path / str(step) / "game.db") == before)
        if not outcomes[-1]:
            assert {table: story(lines) for table, lines in logs_of(path).items()} == whole
    assert (outcomes == sorted(outcomes, reverse=True), outcomes.count(True) > 1, outcomes.count(False) > 2) == (
        True,
    ) * 3


def crashed(store, folder):
    """Plays on, and copies the files as a kill would leave them: with the newest records in the WAL alone."""

    async def work(service):
        for n, line in enumerate(notes(60, 80)):
            await reply_to(service, ("main", "side")[n % 2], line, GM)
        folder.mkdir()
        for path in store.parent.glob("game.db*"):
            shutil.copy(path, folder)

    with_service(work, store)
    shutil.copytree(store.parent / "backups", folder / "backups")
    return logs_of(store)


@pytest.mark.parametrize("index_is_left", [True, False])
def test_a_wal_that_was_damaged_after_a_crash_is_not_played_over(store, tmp_path, index_is_left):
    whole = crashed(store, crash := tmp_path / "crash")
    overwrite(crash / "game.db-wal", 3 * PAGE, b"flaw")
    if not index_is_left:
        (crash / "game.db-shm").unlink()
    assert "doomclock restore" in run(crash / "game.db", "do", "note x").stderr
    run(crash / "game.db", "restore")
    assert {table: story(lines) for table, lines in logs_of(crash / "game.db").items()} == whole


def test_a_commit_that_a_power_cut_tore_is_no_damage(store, tmp_path):
    crashed(store, crash := tmp_path / "crash")
    (crash / "game.db-shm").unlink()
    overwrite(wal := crash / "game.db-wal", wal.stat().st_size - 100, b"torn")
    assert run_json(crash / "game.db", "do", "note x")["ok"]


def spoil(path, chance):
    size = path.stat().st_size
    match chance.choice(["flip", "flip", "page", "noise", "cut", "delete"]):
        case "flip":
            for at in chance.sample(range(size), 8):
                overwrite(path, at, bytes([chance.randrange(256)]))
        case "page":
            overwrite(path, chance.randrange(size) // PAGE * PAGE, bytes(PAGE))
        case "noise":
            overwrite(path, chance.randrange(size), chance.randbytes(chance.choice([30, 600, 9000])))
        case "cut":
            os.truncate(path, chance.randrange(size))
        case "delete":
            path.unlink()


def test_after_any_damage_each_record_is_back_or_reported_as_lost(store, tmp_path):
    give_seat(store, "Ash")
    for made in sorted((tmp_path / "backups").iterdir())[1:]:
        made.unlink()
    back_up(store, 2)
    revoke_seat(store, "Ash")
    whole = crashed(store, crash := tmp_path / "crash")
    losses = 0
    for seed in range(int(os.environ.get("DAMAGE_SEEDS", 25))):
        chance, folder = random.Random(seed), shutil.copytree(crash, tmp_path / "trial")
        _, older, newest = sorted((folder / "backups").iterdir())
        victims = chance.sample([folder / "game.db", folder / "game.db-wal", older, newest], chance.randint(1, 3))
        for victim in victims:
            spoil(victim, chance)
        done = run_json(folder / "game.db", "restore")
        assert done["ok"], (seed, done)
        found, reported = logs_of(folder / "game.db"), {each["table"]: each for each in done["tables"]}
        assert list(found) == list(whole), seed
        for table, lines in whole.items():
            kept, report = story(found[table]), reported[table]
            assert (kept[:-1], len(kept) - 1) == (lines[: len(kept) - 1], report["seq"]), seed
            assert len(kept) > (30 if newest in victims else 60), seed
            assert len(kept) == len(lines) or report["later_may_be_lost"], seed
            losses += len(kept) < len(lines)
        if not {newest, folder / "game.db"} <= {*victims}:
            assert seated(folder / "game.db") == [], seed
        shutil.rmtree(folder)
    assert losses


def test_beside_a_running_service_a_sound_store_is_added_to_and_a_damaged_one_is_left(store, tmp_path):
    with Serving(store, nats=False) as service:
        service.do("note x", table="side")
        run(store, "tables", "delete", "side", "--yes")
        assert service.board("side")["seq"] == 0
        assert run_json(store, "restore")["changed"]
        assert service.do("note y", table="side")["seq"] == 63
        store.rename(moved := tmp_path / "moved.db")
        assert "Stop doomclock first" in run(store, "restore").stderr
        (saved := tmp_path / "saved.db").write_bytes(service.get("/api/backup").content)
        moved.rename(store)
    run(new := tmp_path / "new" / "game.db", "restore", saved)
    assert logs_of(new)["side"][:-1] == logs_of(store)["side"]


def test_a_store_moves_to_jetstream_and_back(store, tmp_path):
    give_seat(store, "Ash")
    with nats.server(tmp_path) as server:
        assert run_json(server.url, "restore", store)["changed"]
        assert not run_json(server.url, "restore", store)["changed"]
        assert "doomclock import" in run(server.url, "tables", "rename", "main", "other").stderr
        assert "doomclock backup" in run(server.url, "tables", "delete", "main").stderr
        run(server.url, "backup", "-o", saved := tmp_path / "saved.db")
    run(back := tmp_path / "back" / "game.db", "restore", saved)
    assert {table: story(lines) for table, lines in logs_of(back).items()} == logs_of(store)
    assert seated(back) == ["Ash"]


def test_a_restore_that_may_have_lost_play_says_what_is_public(store_path):
    play(["clock Alarm 4", "clock Ritual 4 veiled", "clock Plot 4", "hide Plot"], store_path)
    run(store_path, "settings", "--grace", "5")
    for name in [*store_path.parent.glob(f"{store_path.name}*")]:
        name.unlink()
    said = run(store_path, "restore").stdout
    assert '"main": Alarm, Ritual (veiled). The grace is 5 s, and visitors need a seat.' in said
    again = run(store_path, "restore").stdout
    assert ("already in the store" in again, "what is public" in again) == (True, False)


def test_a_table_that_survived_the_damage_is_said_to_come_from_the_store(store):
    overwrite(store, 0, bytes(2 * PAGE))
    assert '"main": read out of the damaged store itself, up to record 60' in run(store, "restore").stdout
