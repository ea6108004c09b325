"""A store whose files are tampered with while it is open takes no more commands, and says so."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from doomclock import Refused, Table
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import database
from doomclock.domain.kernel.principal import GM
from tests.support.games import play, with_service
from tests.support.processes import cli_json, needs_posix

pytestmark = needs_posix


def beside(path, suffix):
    return path.with_name(path.name + suffix)


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def scribble(path):
    """In another process, since closing the file here would drop this one's locks on it."""
    code = "import sys; file = open(sys.argv[1], 'r+b'); file.seek(6 * 4096); file.write(b'?' * 4096); file.close()"
    subprocess.run([sys.executable, "-I", "-S", "-c", code, path], check=True)


@pytest.fixture
def played(store_path):
    play([f"note {'x' * 1000}"] * 20, store_path)
    BackupFolder.beside(store_path).next_path().touch()  # So that no backup is due while the files are tampered with.
    return store_path


@pytest.mark.parametrize(
    ("harm", "saying"),
    [
        (lambda path: path.unlink(), "moved or deleted"),
        (lambda path: beside(path, "-wal").unlink(), "lost its -wal"),
        (lambda path: beside(path, "-shm").unlink(), "lost its -shm"),
        (cut, "cut short"),
        (lambda path: os.truncate(beside(path, "-wal"), 0), "damaged|could not be read"),
        (scribble, "damaged"),
    ],
    ids=["deleted", "no wal", "no shm", "cut", "emptied wal", "overwritten"],
)
def test_a_harmed_store_fails_its_check_and_acknowledges_nothing(played, harm, saying):
    async def work(service):
        assert (await reply_to(service, "main", "note sound", GM))["ok"]
        await service.store.check()
        harm(played)
        for table in ("main", "new"):
            assert (await reply_to(service, table, "note lost", GM))["error"]["code"] == "unavailable"
        with pytest.raises(Refused, match=saying):
            await service.store.check()

    with_service(work, played)


def test_a_store_that_was_damaged_while_closed_takes_no_command(played):
    scribble(played)
    with Table(played, "new") as table, pytest.raises(Refused, match="is damaged"):
        table.do("note lost")


def test_a_moved_store_takes_its_records_along_and_plays_on_once_it_is_back(played):
    moved = played.with_name("moved.db")

    async def work(service):
        await reply_to(service, "main", "goal Vault d8", GM)
        played.rename(moved)
        assert "moved or deleted" in (await reply_to(service, "main", "tick Vault", GM))["error"]["message"]
        assert cli_json("board", "--store", shutil.copy(moved, played.with_name("copy.db")))["seq"] == 21
        moved.rename(played)
        assert (await reply_to(service, "main", "tick Vault", GM))["seq"] == 22

    with_service(work, played)


def test_an_idle_service_saves_the_records_of_a_deleted_wal_before_it_can_be_killed(played):
    async def work(service):
        await reply_to(service, "main", "note newest", GM)
        following = asyncio.ensure_future(anext(await service.store.follow()))
        beside(played, "-wal").unlink()
        await asyncio.sleep(0)
        following.cancel()
        return shutil.copy(played, played.with_name("as a kill would leave it.db"))

    assert cli_json("board", "--store", with_service(work, played))["seq"] == 21


@pytest.mark.parametrize("removed", [["-wal"], ["-shm"], ["-wal", "-shm"]])
def test_no_second_writer_starts_a_wal_of_its_own(played, monkeypatch, removed):
    monkeypatch.setattr(database, "TIMEOUT", 0.05)
    with Table(played) as first:
        first.do("note first")
        for suffix in removed:
            beside(played, suffix).unlink()
        with pytest.raises(Refused, match="has been removed"):
            Table(played)
    with Table(played) as later:
        assert later.do("note second").seq == 22


def test_closing_a_damaged_store_spares_its_wal(played):
    with Table(played) as table:
        table.do("note newest")
        cut(played)
        with pytest.raises(Refused, match="cut short"):
            table.do("note lost")
    assert b"newest" in beside(played, "-wal").read_bytes()


def test_opening_a_missing_or_emptied_store_spares_its_wal(played, tmp_path):
    with Table(played) as table:
        table.do("note newest")
        wal = shutil.copy(beside(played, "-wal"), tmp_path / "emptied.db-wal")
    with pytest.raises(Refused, match="is gone"):
        Table(tmp_path / "emptied.db")
    (tmp_path / "emptied.db").touch()
    with pytest.raises(Refused, match="has been emptied"):
        Table(tmp_path / "emptied.db")
    assert wal.stat().st_size


def test_what_other_programs_may_do_is_no_harm(played):
    with Table(played) as table, closing(sqlite3.connect(played)) as other:
        table.do("note x")
        assert other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
        os.utime(played)
        assert table.do("note x").seq == 22


def test_a_disk_that_refused_a_write_fails_the_check_until_it_takes_one(played):
    import resource

    async def work(service):
        await reply_to(service, "main", "note x", GM)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (beside(played, "-wal").stat().st_size, usual[1]))
        try:
            assert not (await reply_to(service, "main", "note x", GM))["ok"]
            with pytest.raises(Refused, match="full or failing"):
                await service.store.check()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        await service.store.check()

    with_service(work, played)
