"""`export` from a store that is damaged or full saves every record that is still there, and names the rest."""

import asyncio
import json
import os
import shutil
import sqlite3
from contextlib import closing
from functools import cache

import pytest
from click.testing import CliRunner

from doomclock.adapters.cli.main import doomclock
from doomclock.adapters.outbound.archive.salvage import salvaged
from doomclock.adapters.outbound.files import atomic
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, schema
from doomclock.domain.log.record import digest
from tests.support.logs import played
from tests.support.processes import cli, needs_posix

PAGE = 4096


@cache
def log():
    return played([f"note {n}" for n in range(200)])


def fill(path, lines, then=lambda: None):
    async def work():
        with closing((store := await SqliteStore.open(path))._database):
            await store.extend("main", 0, lines)
            await store.extend("mainz", 0, played(["note x"], seed=1))
            then()

    asyncio.run(work())


@pytest.fixture
def store(store_path):
    fill(store_path, log())
    return store_path


def overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(length))


def page_of(path, seq):
    return path.read_bytes().rindex(log()[seq]) // PAGE * PAGE


def export(store, *more):
    return CliRunner().invoke(doomclock, ["export", "--store", str(store), *map(str, more)], catch_exceptions=False)


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: overwrite(path, 0, PAGE),
        lambda path: overwrite(path, PAGE, 12),
        lambda path: overwrite(path, 2 * PAGE, PAGE),
        lambda path: overwrite(path, page_of(path, 100), 20),
        lambda path: overwrite(path, page_of(path, 100), PAGE),
        lambda path: os.truncate(path, path.stat().st_size // 2 + 1000),
    ],
    ids=["header", "root", "index", "a page's pointers", "a page", "cut"],
)
def test_every_record_whose_bytes_are_left_is_saved_and_the_store_is_untouched(store, harm):
    harm(store)
    before = store.read_bytes()
    left = [line for line in log() if line in before]
    done = export(store)
    assert (done.exit_code, done.stdout_bytes.splitlines()) == (1, left)
    last = log().index(left[-1])
    lost = [seq for seq in range(last) if log()[seq] not in left]
    assert f"If there were records after {last}," in done.stderr
    assert (f"lost: {lost[0]} to {lost[-1]}." if lost else "gave") in done.stderr
    assert store.read_bytes() == before


def test_the_backups_fill_a_gap_but_only_with_what_the_chain_proves(store, tmp_path):
    writing.copy_file(store, genuine := BackupFolder.beside(store).next_path())
    fill(genuine.with_name("game-2999-01-01-000000.db"), played([f"note forked {n}" for n in range(200)]))
    overwrite(store, page_of(store, 100), PAGE)
    done = export(store, "-o", saved := tmp_path / "saved.jsonl", "--json")
    assert (json.loads(done.stdout)["lost"], "from its backups" in done.stderr) == ([], True)
    assert saved.read_bytes().splitlines() == list(log())


def test_a_backup_fills_what_it_can_of_a_gap_that_reaches_past_it(store):
    (folder := store.parent / "backups").mkdir()
    fill(folder / "game-2020-01-01-000000.db", log()[:91])
    overwrite(store, start := page_of(store, 50), page_of(store, 100) + PAGE - start)
    resumes = next(seq for seq in range(100, 200) if log()[seq] in store.read_bytes())
    done = export(store)
    assert done.stdout_bytes.splitlines() == [*log()[:91], *log()[resumes:]]
    assert (f"lost: 91 to {resumes - 1}." in done.stderr, "doomclock restore" in done.stderr) == (True, True)


def test_an_altered_record_is_saved_and_named(store):
    store.write_bytes(store.read_bytes().replace(b'"note":"99"', b'"note":"66"'))
    overwrite(store, 0, 16)
    done = export(store)
    assert (len(done.stdout.splitlines()), "next one's hash: 100." in done.stderr) == (201, True)


def test_a_rescue_replaces_no_earlier_export(store, tmp_path):
    export(store, "-o", earlier := tmp_path / "earlier.jsonl")
    os.truncate(store, 8 * PAGE)
    assert "Choose another name" in export(store, "-o", earlier).stderr
    assert earlier.read_bytes().splitlines() == list(log())


def test_a_file_that_never_was_a_store_is_refused(store_path):
    store_path.write_text("Dear diary, " * 1000)
    done = export(store_path)
    assert (done.exit_code, done.stdout, "not a doomclock store" in done.stderr) == (1, "", True)


def test_records_of_any_length_are_found_in_a_wal_alone_but_not_those_never_committed(store_path, tmp_path):
    lines = []
    for seq, length in enumerate([0, *range(3940, 3980), *range(8020, 8070), 250_000]):
        prev = digest(lines[-1]) if lines else ""
        lines.append(json.dumps({"seq": seq, "prev": prev, "text": os.urandom(length).hex()[:length]}).encode())

    def die_in_an_import():
        with closing(sqlite3.connect(store_path)) as db:
            db.execute("PRAGMA cache_size = 1")
            rows = [(seq, b'{"seq":%d,"prev":""}' % seq) for seq in range(len(lines), 3000)]
            db.executemany("INSERT INTO records (name, seq, record) VALUES ('main', ?, ?)", rows)
            assert rows[500][1] in shutil.copy(f"{store_path}-wal", tmp_path / "gone.db-wal").read_bytes()

    fill(store_path, lines, die_in_an_import)
    with salvaged(tmp_path / "gone.db", "main") as salvage:
        assert list(salvage.lines()) == lines


@needs_posix
def test_with_no_room_to_write_a_byte_the_whole_log_still_comes_out(store):
    import resource

    done = cli(
        "export", "--store", store, encoding=None, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    )
    assert (done.returncode, done.stdout.splitlines(), b"disk may be full" in done.stderr) == (0, list(log()), True)


@pytest.mark.parametrize(("page", "reserved"), [(512, 0), (65536, 0), (4096, 32)])
def test_records_are_found_whatever_the_size_of_a_page(store_path, page, reserved):
    lines = [b'{"seq":%d,"prev":"","text":"%s"}' % (n, b"%d " % n * 700 * n) for n in range(40)]
    with closing(sqlite3.connect(store_path, isolation_level=None)) as db:
        db.execute(f"PRAGMA page_size = {page}")
        db.execute("VACUUM")
    with store_path.open("r+b") as file:  # Python cannot ask for reserved bytes, but an empty file can be given them.
        for offset, value in ((20, bytes([reserved])), (105, ((page - reserved) % 65536).to_bytes(2))):
            file.seek(offset)
            file.write(value)
    with closing(sqlite3.connect(store_path)) as db, db:
        db.execute(schema.CREATE[0])
        db.executemany(schema.INSERT, [("main", seq, line) for seq, line in enumerate(lines)])
    with salvaged(store_path, "main") as salvage:
        assert list(salvage.lines()) == lines


def test_a_draft_that_a_killed_process_left_is_cleared_away(tmp_path):
    (old := tmp_path / ".doomclock-0123abcd.part").touch()
    os.utime(old, (0, 0))
    with atomic.written(tmp_path / "log.jsonl", 0o600) as out:
        out.write(b"whole")
    assert [path.name for path in tmp_path.iterdir()] == ["log.jsonl"]
