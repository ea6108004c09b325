"""What is SQLite's alone. What every store does is in test_store_contract.py."""

import asyncio
import json
import os
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from doomclock import Refused
from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, database, files
from doomclock.domain.kernel.principal import GM
from tests.support.games import play, with_service
from tests.support.processes import DOOMCLOCK, cli, cli_json, needs_posix


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


@needs_posix
def test_commits_are_synced_and_the_file_is_its_owners_alone(store_path):
    async def pragmas(service):
        return [
            *service.store._db.execute("PRAGMA synchronous").fetchone(),
            *run_sql(store_path, "PRAGMA journal_mode")[0],
        ]

    assert with_service(pragmas, store_path) == [2, "wal"]
    assert stat.S_IMODE(store_path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda path: path.write_text("Dear diary, today the party " * 20), "not a doomclock store"),
        (lambda path: path.write_text("x"), "not a doomclock store"),
        (lambda path: run_sql(path, "CREATE TABLE recipes (name)"), "not a doomclock store"),
        (lambda path: (play(["note x"], path), run_sql(path, "PRAGMA user_version = 2")), "newer doomclock"),
    ],
)
def test_a_store_that_is_not_ours_or_is_newer_is_refused_and_untouched(store_path, make, saying):
    make(store_path)
    before = store_path.read_bytes()
    done = cli("do", "note x", "--store", store_path)
    assert (done.returncode, saying in done.stderr, store_path.read_bytes()) == (1, True, before)


def test_a_folder_is_no_store(tmp_path):
    assert "cannot be opened" in cli("do", "note x", "--store", tmp_path).stderr


@needs_posix
def test_a_read_only_store_can_be_read_and_says_why_it_cannot_be_written(store_path):
    play(["goal Vault d8"], store_path)
    store_path.chmod(0o444)
    store_path.parent.chmod(0o555)
    # Root may write anything, unless it gives that up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    board, tick = (
        subprocess.run([*as_a_user, *DOOMCLOCK, *words, "--store", store_path], capture_output=True, text=True)
        for words in (["board"], ["do", "tick Vault"])
    )
    store_path.parent.chmod(0o755)
    assert "Vault" in board.stdout
    assert (tick.returncode, "read-only" in tick.stderr) == (1, True)


def test_a_full_store_refuses_and_loses_nothing(store_path):
    async def work(service):
        service.store._db.execute("PRAGMA max_page_count = 12")
        for _ in range(100):
            await service.commands.submit("main", parse("note " + "x" * 1000), GM)

    with pytest.raises(Refused, match="disk is full") as refusal:
        with_service(work, store_path)
    before = cli_json("board", "--store", store_path)["seq"]
    assert play([f"note {'x' * 1000} id={refusal.value.id}"], store_path)[0]["seq"] == before + 1 > 1


@needs_posix
def test_a_write_that_the_system_refuses_keeps_every_acknowledged_command(store_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    done = cli("play", "-", "--json", "--store", store_path, input="note x\n" * 500, preexec_fn=small_disk)
    *acknowledged, refusal = done.stdout.splitlines()
    assert "disk may be full" in refusal
    assert cli_json("board", "--store", store_path)["seq"] == len(acknowledged) > 0


def test_several_processes_can_open_a_new_store_and_write_at_once(store_path, tmp_path):
    (script := tmp_path / "notes.doom").write_text("note x\n" * 40)
    writers = [
        subprocess.Popen([*DOOMCLOCK, "play", script, "--store", store_path], stdout=subprocess.DEVNULL)
        for _ in range(4)
    ]
    assert [writer.wait(120) for writer in writers] == [0] * 4
    assert cli_json("audit", "--store", store_path)["ok"]
    assert cli_json("board", "--store", store_path)["seq"] == 160


@needs_posix
def test_after_kill_9_in_the_middle_of_writing_every_acknowledged_command_is_there(store_path, tmp_path):
    (script := tmp_path / "notes.doom").write_text("note x\n" * 20_000)
    acknowledged = set()
    for lines in (1, 70, 200):
        with subprocess.Popen(
            [*DOOMCLOCK, "play", script, "--keep-going", "--json", "--store", store_path], stdout=subprocess.PIPE
        ) as writer:
            heard = [writer.stdout.readline() for _ in range(lines)]
            writer.kill()
            acknowledged |= {json.loads(line)["id"] for line in [*heard, *writer.stdout] if line.endswith(b"\n")}
        assert writer.returncode == -9
    logged = [json.loads(line)["id"] for line in cli("log", "--json", "--store", store_path).stdout.splitlines()]
    assert len(acknowledged) >= 271
    assert acknowledged <= set(logged)
    assert cli_json("audit", "--store", store_path)["ok"]


def commits_of(store):
    """Grows by one with each transaction of the store that writes a record."""
    commits, db = [], store._db

    def note(statement):
        if statement == "COMMIT" or (statement.startswith("INSERT INTO records") and not db.in_transaction):
            commits.append(statement)

    db.set_trace_callback(note)
    return commits


def test_tables_that_play_at_once_share_commits_and_none_is_answered_early(store_path):
    async def work(service):
        async def table(name):
            for seq in range(2, 22):
                assert (await reply_to(service, name, "note x", GM))["seq"] == seq
                assert run_sql(store_path, f"SELECT max(seq) FROM records WHERE name = '{name}'") == [(seq,)]

        names = [f"t{n}" for n in range(16)]
        for name in names:
            await reply_to(service, name, "note x", GM)
        commits = commits_of(service.store)
        await asyncio.gather(*map(table, names))
        return len(commits)

    assert 20 <= with_service(work, store_path) <= 40  # For 320 commands.


def test_a_writer_that_loses_or_is_cancelled_costs_its_group_nothing(store_path):
    async def work(service):
        store = service.store
        offers = [("gone", b"a"), ("main", b"b"), ("side", b"c"), ("main", b"d")]
        gone, *others = (asyncio.create_task(store.append(table, 0, [line])) for table, line in offers)
        await asyncio.sleep(0)
        gone.cancel()
        outcomes = await asyncio.gather(*others, return_exceptions=True)
        return [isinstance(each, Conflict) for each in outcomes], await store.tables(), await store.last("main")

    assert with_service(work, store_path) == ([False, False, True], ["main", "side"], b"b")


def test_a_group_waits_out_a_lock_and_fails_as_one(store_path):
    async def work(service):
        def append_all(seq, line):
            appends = (service.store.append(table, seq, [each]) for table, each in (("a", b"x"), ("b", line)))
            return asyncio.gather(*appends, return_exceptions=True)

        with closing(sqlite3.connect(store_path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(0.02, other.rollback)
            assert await append_all(0, b"x") == [None, None]
        service.store._db.execute("PRAGMA max_page_count = 6")
        assert ["disk is full" in str(each) for each in await append_all(1, b"x" * 99_000)] == [True, True]

    with_service(work, store_path)
    assert run_sql(store_path, "SELECT name, seq FROM records") == [("a", 0), ("b", 0)]


def test_the_wal_stays_small_and_no_writer_can_commit_during_a_checkpoint(store_path):
    kept_out = []

    def intrude(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(store_path, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    kept_out.append(False)
                except sqlite3.OperationalError:
                    kept_out.append(True)

    async def work():
        one, two = await SqliteStore.open(store_path), await SqliteStore.open(store_path)
        for store in (one, two):
            assert store._db.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
            store._db.set_trace_callback(intrude)
        for seq in range(50):
            await (one, two)[seq % 2].append("main", seq, [bytes(200_000)])
            assert files.sidecars(store_path)[0].stat().st_size < 1.1 * database.WAL_LIMIT
        await one.close()
        await two.close()

    asyncio.run(work())
    assert kept_out == [True, True]
