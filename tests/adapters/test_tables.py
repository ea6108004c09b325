"""Importing, renaming and deleting a whole table of a SQLite store, while others have it open."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from doomclock import Refused, Table
from doomclock.adapters.application.ports import Conflict, LastImportedLine, LogRemoved
from doomclock.adapters.outbound.stores import tables
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, bulk
from tests.support.games import play
from tests.support.serving import TOKEN, Serving, bearer
from tests.support.stores import give_seat, in_store, logs_of, revoke_seat, run, run_json, seated


@pytest.fixture
def store(store_path):
    play(["clock Alarm 8", 'note "The duke lies"'], store_path)
    play(["clock Other 4"], store_path, "main-2", seed=2)
    return store_path


def with_two(path, work):
    async def opened():
        async with asyncio.timeout(60), AsyncExitStack() as stack:
            stores = [await SqliteStore.open(path) for _ in range(2)]
            for each in stores:
                stack.push_async_callback(each.close)
            await work(*stores)

    asyncio.run(opened())


def lines(start, stop):
    return [b"%d" % seq for seq in range(start, stop)]


def keys_of(store):
    return in_store(store, lambda opened: opened.keys(""))


def test_a_renamed_table_takes_its_seats_and_settings_and_leaves_the_recordings(store):
    give_seat(store, "Ash")
    for key in ("note.main", "settings.1", "settings.main-2", "recording.1", "share-address"):
        in_store(store, lambda opened, key=key: opened.put(key, b"{}"))
    before = logs_of(store)
    assert run_json(store, "tables", "rename", "Main", "1") == {"ok": True, "table": "1"}
    assert logs_of(store) == {"1": before["main"], "main-2": before["main-2"]}
    assert (seated(store, "1"), seated(store)) == (["Ash"], [])
    assert [key for key in keys_of(store) if key.endswith((".1", ".main"))] == ["note.1", "recording.1", "renamed.main"]
    run(store, "tables", "delete", "1", "--yes")
    assert keys_of(store) == ["recording.1", "settings.main-2", "share-address"]


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["rename", "mian", "x"], 'Did you mean "main"'),
        (["rename", "main", "main-2"], "already a table"),
        (["rename", "main", "waiting"], "has seats"),
        (["rename", "main", "Пятница"], "cannot name a table"),
        (["rename", "main"], "rename OLD NEW"),
        (["delete", "main"], "Nothing was deleted"),
        (["delete", "nowhere", "--yes"], "There is no table"),
    ],
)
def test_a_slip_changes_nothing(store, words, saying):
    give_seat(store, "Ash", "waiting")
    before = logs_of(store)
    done = run(store, "tables", *words)
    assert (done.exit_code > 0, saying in done.stderr, logs_of(store)) == (True, True, before)


def test_a_deleted_table_leaves_no_byte_and_comes_back_from_its_backup(store):
    for name in ("Ash", "Brin"):
        give_seat(store, name)
    revoke_seat(store, "Brin")
    before = logs_of(store)
    assert "doomclock restore" in run(store, "tables", "delete", "main", input="y\n").stdout
    assert ([each["table"] for each in run_json(store, "tables")], seated(store)) == (["main-2"], [])
    assert b"The duke lies" not in store.read_bytes()
    run(store, "do", "session start", "--table", "main-2")
    run(store, "do", "session end", "--table", "main-2")
    run(store, "restore")
    assert (logs_of(store)["main"][:-1], seated(store)) == (before["main"], ["Ash"])


def test_a_restore_does_not_bring_a_renamed_table_back_under_its_old_name(store):
    give_seat(store, "Ash")
    backup = run_json(store, "backup")["file"]
    run(store, "tables", "rename", "main", "friday")
    assert not run_json(store, "restore", backup)["changed"]


def test_an_old_name_starts_no_new_table_until_it_is_freed(store):
    run(store, "tables", "rename", "main", "friday")
    run(store, "tables", "rename", "friday", "sunday")
    with Table(store) as table:
        with pytest.raises(Refused, match='"main" has been renamed "sunday"'):
            table.do("clock Stale 4")
        assert set(logs_of(store)) == {"sunday", "main-2"}
        run(store, "tables", "delete", "main", "--yes")
        assert table.do("clock Fresh 4").seq == 1
    run(store, "tables", "rename", "sunday", "friday")
    assert [key for key in keys_of(store) if key.startswith("renamed.")] == ["renamed.sunday"]


def test_a_process_that_had_the_table_open_starts_afresh(store):
    with Table(store) as table:
        table.do("tick Alarm")
        run(store, "tables", "delete", "main", "--yes")
        play(["clock Second 4", "tick Second", "tick Second"], store, seed=5)
        with pytest.raises(Refused, match="Alarm"):
            table.do("tick Alarm")
        assert table.do("tick Second").seq == 4
    assert run_json(store, "audit")["ok"]


def test_over_http_a_table_is_carried_over_renamed_and_deleted_and_its_overlay_follows(store):
    with Serving(store, nats=False) as service:

        def post(table, route, name):
            return service.http.post(f"/api/tables/{table}/{route}", json={"table": name}, headers=bearer(TOKEN))

        def names(board):
            return [countdown["name"] for countdown in board["countdowns"]]

        assert post("main", "carry-over", "main-2").json()["error"]["code"] == "name_taken"
        assert post("main", "carry-over", "next").json() == {"ok": True, "table": "next"}
        assert (names(service.board("next")), "duke" in service.get("/api/tables/next/export").text) == (
            ["Alarm"],
            False,
        )
        token = service.seat("Ash")["token"]
        assert post("main", "rename", "friday").status_code == 200
        assert [service.get(f"/api/tables/{each}/seat/controls", token).status_code for each in ("friday", "main")] == [
            200,
            401,
        ]
        assert post("friday", "delete", "next").status_code == 400
        with service.live("friday") as overlay:
            assert names(json.loads(overlay.recv(30))["board"]) == ["Alarm"]
            assert post("friday", "delete", "friday").status_code == 200
            with suppress(ConnectionClosed):  # It is shown the empty table, at once or when it reconnects.
                assert names(json.loads(overlay.recv(30))["board"]) == []
        assert service.do("clock Again 4", table="friday")["seq"] == 1
        with service.live("friday") as overlay:
            while names(json.loads(overlay.recv(30))["board"]) != ["Again"]:
                pass


def test_a_follower_is_told_and_misses_nothing_afterwards(store_path):
    async def work(one, watcher):
        await one.append("old", 0, lines(0, 700))
        follower = await watcher.follow()
        await tables.rename(one, "old", "new")
        heard = [await anext(follower) for _ in range(2)]
        await one.bulk.remove("new", b"699")
        await one.append("next", 0, lines(0, 2))
        heard += [await anext(follower) for _ in range(2)]
        kinds = [(table, type(line)) for table, line in heard]
        assert kinds == [("new", LastImportedLine), ("old", LogRemoved), ("new", LogRemoved), ("next", bytes)]

    with_two(store_path, work)


def test_a_command_that_lands_during_a_rename_or_a_deletion_is_kept(store_path):
    async def work(one, player):
        await one.append("old", 0, lines(0, 1200))
        renaming = asyncio.create_task(tables.rename(one, "old", "new"))
        await asyncio.sleep(0)
        await player.append("old", 1200, [b"played"])
        with pytest.raises(Refused, match="nothing was renamed"):
            await renaming
        with pytest.raises(Conflict):
            await one.bulk.remove("old", b"1199")
        assert (await one.tables(), await one.last("old"), await one.keys("")) == (["old"], b"played", [])

    with_two(store_path, work)


def test_other_tables_play_during_an_import_that_nobody_sees_until_it_is_whole(store_path):
    async def work(importer, player):
        await player.append("main", 0, lines(0, 2))
        importing, played = asyncio.create_task(importer.extend("main", 2, lines(2, 4 * bulk.BATCH_ROWS))), 0
        await asyncio.sleep(0)
        while await player.last("main") == b"1":
            await player.append("side", played, [b"x"])
            played += 1
            await asyncio.sleep(0)
        await importing
        assert (played > 1, await player.read("main", 0, 10**6)) == (True, lines(0, 4 * bulk.BATCH_ROWS))

    with_two(store_path, work)


@pytest.mark.parametrize("killed", [True, False])
def test_play_wins_over_an_import_that_has_not_finished(store_path, killed):
    async def work(importer, player):
        importing = asyncio.create_task(importer.extend("main", 0, lines(0, 9 * bulk.BATCH_ROWS)))
        await asyncio.sleep(0)
        if killed:
            importing.cancel()
        assert await player.tables() == []
        await player.append("main", 0, [b"a", b"b"])
        with pytest.raises(asyncio.CancelledError if killed else Conflict):
            await importing
        assert (await importer.read("main", 0, 9), await importer.keys("")) == ([b"a", b"b"], [])

    with_two(store_path, work)
