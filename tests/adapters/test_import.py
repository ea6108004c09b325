"""Export and import, byte for byte and all or nothing."""

import asyncio
import json
import stat
from contextlib import ExitStack
from functools import cache

import pytest

from doomclock.adapters.inbound.nats import subjects
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from tests.support import nats
from tests.support.games import random_lines
from tests.support.logs import forged, played, saved
from tests.support.processes import cli, cli_json, needs_posix
from tests.support.serving import Serving


@cache
def log():
    return played([*random_lines(3, 450), "note 龍と🐉", "note last"], strict=False)


@pytest.fixture
def file(tmp_path):
    return saved(tmp_path / "game.jsonl", log())


def exported(store, *more):
    return cli("export", "--store", store, *more, encoding=None).stdout


def test_export_import_and_export_again_gives_the_same_file_on_either_store(file, store_path, tmp_path):
    assert cli_json("import", file, "--store", store_path, "--table", "Other")["added"] == len(log()) - 1
    first = cli("export", "--store", store_path, "--table", "other", encoding=None)
    assert first.stdout == file.read_bytes()
    assert b"holds the GM's secrets" in first.stderr
    with nats.server(tmp_path) as server:
        garbled, resaved = (
            first.stdout.decode(page).replace("\n", "\r\n").encode("utf-16") for page in ("cp437", "utf-8")
        )
        assert b"export it again with -o" in cli("import", "-", "--store", server.url, input=garbled).stderr
        assert cli("import", "-", "--store", server.url, input=resaved).returncode == 0
        assert exported(server.url) == first.stdout
        assert cli_json("audit", "--store", server.url)["ok"]


def test_an_import_onto_a_prefix_adds_the_rest_and_then_nothing(file, store_path, tmp_path):
    cli("import", saved(tmp_path / "earlier.jsonl", log()[:101]), "--store", store_path)
    assert cli_json("import", file, "--store", store_path)["added"] == len(log()) - 101
    again = cli("import", file, "--store", store_path)
    assert (again.returncode, "Nothing was added" in again.stdout) == (0, True)
    assert exported(store_path) == file.read_bytes()


def test_an_imported_table_has_its_snapshots(store_path, tmp_path):
    async def snapshots():
        store = await SqliteStore.open(store_path)
        try:
            return await store.keys("snapshot.main.")
        finally:
            await store.close()

    cli("import", saved(tmp_path / "notes.jsonl", played(["note hm"] * 130)), "--store", store_path)
    assert asyncio.run(snapshots()) == ["snapshot.main.128", "snapshot.main.64"]


@pytest.mark.parametrize("on_jetstream", [False, True])
def test_listeners_to_a_served_store_get_an_imports_boards_and_none_of_its_events(on_jetstream, store_path, tmp_path):
    file = saved(tmp_path / "old.jsonl", played(["clock Alarm 9", *['note "hm" public'] * 70, "tick Alarm"]))

    async def listen(serving):
        async with nats.client(serving.nats if on_jetstream else serving.gm_nats) as client:
            heard = await client.subscribe("doomclock.>")
            await client.flush()
            await asyncio.to_thread(cli, "import", file, "--store", serving.store)
            await asyncio.to_thread(serving.do, "clock Fresh 4")
            messages = []
            while not (messages and ".public." in messages[-1].subject and b"Fresh" in messages[-1].data):
                messages.append(await heard.next_msg(30))
            return [message for message in messages[:-1] if message.subject.split(".")[1] in ("public", "gm")]

    with ExitStack() as stack:
        store = stack.enter_context(nats.server(tmp_path)).url if on_jetstream else store_path
        serving = stack.enter_context(Serving(store))
        viewer = stack.enter_context(serving.live())
        assert json.loads(viewer.recv(30))["board"]["countdowns"] == []
        messages = asyncio.run(listen(serving))
        imported, fresh = (json.loads(viewer.recv(30)) for _ in range(2))
    assert [message.subject for message in messages] == [subjects.board(each, "main") for each in ("public", "gm")]
    assert (imported["events"], imported["board"]["countdowns"][0]["name"]) == ([], "Alarm")
    assert [event["name"] for event in fresh["events"]] == ["Fresh"]


def test_an_import_onto_anything_else_is_refused(file, store_path, tmp_path):
    cli("import", earlier := saved(tmp_path / "earlier.jsonl", log()[:101]), "--store", store_path)
    cli("do", "note", "a fork", "--store", store_path)
    before = exported(store_path)
    stranger = saved(tmp_path / "stranger.jsonl", played(["note hm"]))
    for other, cause in ((file, "at record 101"), (earlier, "played on past"), (stranger, "another log")):
        error = cli_json("import", other, "--store", store_path)["error"]
        assert (error["code"], cause in error["message"]) == ("conflict", True)
    assert exported(store_path) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: [*lines[:-1], lines[-1][:50]], "is cut short"),
        (lambda lines: forged(lines, lambda records: records[-1].update(events=[])), "does not follow"),
        (lambda lines: lines[:1], "only opens a table"),
        (lambda lines: [], "empty"),
    ],
)
def test_a_file_with_a_fault_adds_nothing(spoil, cause, store_path, tmp_path):
    done = cli("import", saved(tmp_path / "bad.jsonl", spoil(log())), "--store", store_path)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert not store_path.exists()


@needs_posix
def test_a_file_with_secrets_is_for_its_owner_alone(file, tmp_path):
    for name, more, mode in (("copy.jsonl", (), 0o600), ("gm.md", ("--secrets",), 0o600), ("all.md", (), 0o644)):
        (tmp_path / name).write_text("an older file")
        cli("export", file, "-o", tmp_path / name, *more, umask=0o022)
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == mode
    assert (tmp_path / "copy.jsonl").read_bytes() == file.read_bytes()
    assert (tmp_path / "all.md").read_text(encoding="utf-8").startswith("# The story so far")


def test_a_refused_export_destroys_nothing(file, store_path, tmp_path):
    played(["note hm"], path=store_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, cause in (
        ((file, "-o", store_path, "--format", "jsonl"), "SQLite store"),
        ((file, "-o", file, "--format", "html"), "is an exported log"),
        ((file, "--public"), "cannot be made public"),
        ((file, "--night", "last"), "the whole log"),
        ((file, "-o", tmp_path / "no" / "folder.csv"), "cannot be written"),
        (("--store", tmp_path / "typo.db", "-o", file), "is empty"),
    ):
        done = cli("export", *arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
