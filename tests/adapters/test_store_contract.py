"""What every store promises. Nothing below the fixture knows which one it has."""

import asyncio
import functools
import inspect
import random
from contextlib import AsyncExitStack

import pytest

from doomclock.adapters.application.ports import Conflict, LastImportedLine
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.jetstream import JetStreamStore
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import MAX_RECORD_BYTES
from tests.support import nats
from tests.support.games import play, random_lines, seeded_service


@pytest.fixture(params=["memory", "sqlite", "jetstream"])
def connect(request, tmp_path):
    """Opens one more connection to the same store."""
    if request.param == "memory":
        store = MemoryStore()
        yield lambda: asyncio.sleep(0, store)
    elif request.param == "sqlite":
        yield lambda: SqliteStore.open(tmp_path / "game.db")
    else:
        with nats.server(tmp_path) as server:
            yield lambda: JetStreamStore.open(Location(server.url))


def contract(test):
    """Runs an async test with a connection of its own, to one store, for each of its parameters."""

    async def run(connect):
        async with asyncio.timeout(60), AsyncExitStack() as stack:
            stores = [await connect() for _ in inspect.signature(test).parameters]
            for store in stores:
                stack.push_async_callback(store.close)
            await test(*stores)

    @functools.wraps(test)
    def wrapper(connect):
        asyncio.run(run(connect))

    del wrapper.__wrapped__
    return wrapper


async def lands(write):
    try:
        await write
    except Conflict:
        return False
    return True


def lines(start, stop, table="main"):
    return [f"{table} {seq}".encode() for seq in range(start, stop)]


async def take(follower, how_many):
    return [await anext(follower) for _ in range(how_many)]


@contract
async def test_a_new_store_is_empty(store):
    assert await store.last("main") is None
    assert await store.read("main", 0, 10) == []
    assert await store.tables() == []
    await store.check()


@contract
async def test_an_acknowledged_append_is_seen_at_once_by_every_connection(writer, reader):
    await writer.append("main", 0, lines(0, 2))
    for seq in range(2, 20):
        await writer.append("main", seq, lines(seq, seq + 1))
        assert await reader.last("main") == f"main {seq}".encode()
    assert await reader.read("main", 0, 100) == lines(0, 20)


@contract
async def test_bytes_come_back_exactly(store):
    odd = [bytes(range(256)), "“Ash” −2 🎲\r\n".encode(), b"x" * MAX_RECORD_BYTES] * 8
    await store.extend("main", 0, odd)
    assert await store.read("main", 0, len(odd)) == odd
    assert await store.read("main", 3, 3) == odd[:3]
    assert await store.last("main") == odd[-1]


@contract
async def test_a_taken_seq_is_refused_and_nothing_is_added(first, second):
    await first.append("main", 0, lines(0, 2))
    await second.last("main")
    await first.append("main", 2, lines(2, 3))
    assert not await lands(second.append("main", 2, [b"late"]))
    assert not await lands(second.append("main", 1, [b"later"]))
    assert not await lands(second.append("main", 0, [b"another", b"table"]))
    assert not await lands(second.extend("main", 2, [b"an", b"import"]))
    assert await second.read("main", 0, 10) == lines(0, 3)


@contract
async def test_a_writer_continues_a_log_that_it_has_never_read(first, second):
    await first.extend("main", 0, lines(0, 5))
    await second.append("main", 5, lines(5, 6))
    await first.extend("main", 6, iter(lines(6, 9)))
    assert await second.read("main", 0, 10) == lines(0, 9)


@contract
async def test_every_race_has_one_winner(a, b, c):
    for table in map(str, range(10)):
        kept = []
        for seq in (0, 2, 3, 4):
            offers = [lines(seq, max(seq, 1) + 1, writer) for writer in "abc"]
            won = await asyncio.gather(
                *(lands(s.append(table, seq, o)) for s, o in zip((a, b, c), offers, strict=True))
            )
            assert sorted(won) == [False, False, True]
            kept += offers[won.index(True)]
        assert await a.read(table, 0, 10) == kept


@contract
async def test_any_range_is_found_among_the_records_of_other_tables(writer, reader):
    chance, lengths = random.Random(1), {"main": 0, "main-2": 0, "m": 0}
    for _ in range(40):
        table, burst = chance.choice(list(lengths)), chance.choice([2, 2, 3, 90])
        seq = lengths[table]
        await writer.extend(table, seq, lines(seq, seq + burst, table))
        lengths[table] += burst
    for table, length in lengths.items():
        starts = [0, 1, length - 1, length, length + 1, *(chance.randrange(length) for _ in range(40))]
        for start in starts:
            limit = chance.choice([0, 1, 2, 64, 512])
            assert await reader.read(table, start, limit) == lines(start, min(start + limit, length), table)
    assert await reader.tables() == ["m", "main", "main-2"]


@contract
async def test_a_follower_gets_everything_from_now_on_in_order(writer, other, watcher):
    await writer.append("main", 0, lines(0, 2))
    followers = [await watcher.follow(), await watcher.follow(), await writer.follow()]
    await writer.append("main", 2, lines(2, 300))
    await other.append("side", 0, lines(0, 2, "side"))
    expected = [("main", line) for line in lines(2, 300)] + [("side", line) for line in lines(0, 2, "side")]
    for follower in followers:
        assert await take(follower, len(expected)) == expected


@contract
async def test_of_an_import_a_follower_gets_only_the_last_record_and_is_told_so(writer, watcher):
    followers = [await watcher.follow(), await watcher.follow(shared=True), await writer.follow()]
    await writer.append("side", 0, lines(0, 2, "side"))
    await writer.extend("main", 0, lines(0, 600))
    await writer.extend("main", 600, lines(600, 601))
    await writer.append("main", 601, lines(601, 602))
    for follower in followers:
        heard = [(line, isinstance(line, LastImportedLine)) for _, line in await take(follower, 5)]
        assert heard[1:] == [(b"side 1", False), (b"main 599", True), (b"main 600", True), (b"main 601", False)]


@contract
async def test_shared_followers_get_everything_between_them(writer, one, two):
    heard = asyncio.Queue()

    async def listen(follower):
        async for _, line in follower:
            heard.put_nowait(line)

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(listen(await store.follow(shared=True))) for store in (one, two)]
        await writer.append("main", 0, lines(0, 100))
        missing = set(lines(0, 100))
        while missing:
            missing.discard(await heard.get())
        for task in tasks:
            task.cancel()


@contract
async def test_a_record_that_a_shared_follower_never_finishes_goes_to_another(writer, doomed, survivor):
    dying, living = await doomed.follow(shared=True), await survivor.follow(shared=True)
    await writer.append("main", 0, lines(0, 2))
    _, taken = (await take(dying, 2))[-1]
    await doomed.close()
    while await anext(living) != ("main", taken):
        pass


@contract
async def test_values_beside_the_logs(one, two):
    assert await one.get("seat.main.ash") is None
    for key in ("seat.main.brin", "seat.main.ash", "seat.main-2.cato", "snapshot.main.64"):
        await one.put(key, key.encode())
    await two.put("seat.main.ash", b"")
    assert await one.get("seat.main.ash") == b""
    assert await two.keys("seat.main.") == ["seat.main.ash", "seat.main.brin"]

    await two.delete("seat.main.ash")
    await two.delete("seat.main.nobody")
    assert await one.get("seat.main.ash") is None
    assert await one.keys("seat.") == ["seat.main-2.cato", "seat.main.brin"]
    assert await one.keys("token.") == []
    assert await one.keys("") == ["seat.main-2.cato", "seat.main.brin", "snapshot.main.64"]

    await one.put("seat.main.ash", b"back")
    assert await two.get("seat.main.ash") == b"back"
    assert await two.tables() == []


@contract
async def test_writers_of_one_key_all_succeed(a, b, c):
    await asyncio.gather(a.put("key.one", b"a"), b.put("key.one", b"b"), c.put("key.one", b"c"))
    assert await a.get("key.one") in (b"a", b"b", b"c")


@contract
async def test_services_that_share_a_table_play_each_id_once(a, b, c):
    async def player(service):
        return [(await reply_to(service, "main", f"note {n} id=n{n}", GM))["seq"] for n in range(30)]

    assert await asyncio.gather(*(player(Service(store)) for store in (a, b, c))) == [list(range(1, 31))] * 3


@contract
async def test_a_retry_is_played_once_though_its_original_is_heard_of_while_the_ids_are_read(a, b):
    first, second = Service(a), Service(b)
    for line in ("clock Alarm 8", "tick Alarm"):
        await reply_to(first, "main", line, GM)
    read, originals = b.read, []

    async def overtaken(*arguments):
        b.read = read
        originals.append(await reply_to(first, "main", "tick Alarm id=once", GM))
        await second.queries.transition_of("main", await a.last("main"))
        return await read(*arguments)

    b.read = overtaken
    retry = await reply_to(second, "main", "tick Alarm id=once", GM)
    assert [retry["seq"], originals[0]["seq"], (await first.queries.board("main"))["seq"]] == [3, 3, 3]


@contract
async def test_one_service_amends_what_another_played_and_a_third_follows(a, b, c):
    one, other, late = map(Service, (a, b, c))
    for line in ("clock Alarm 99", "prepare Raid clock Guards 4", "when Alarm ends Raid", *["tick Alarm"] * 70):
        await reply_to(one, "main", line, GM)
    amended = await reply_to(other, "main", "amend 1 clock Sirens 70", GM)
    assert [each["name"] for each in amended["board"]["countdowns"]] == ["Sirens", "Guards"]
    ticked = await reply_to(one, "main", "tick Guards", GM)
    assert await late.queries.board("main") == ticked["board"]
    assert (await reply_to(late, "main", "rewind 73", GM))["board"]["countdowns"][0]["ticks"] == 70


def test_a_game_plays_the_same_and_outlives_its_connection(connect):
    script = list(random_lines(7, 300))
    boards = [reply["board"] for reply in play(script) if reply["ok"]]

    async def run():
        service = seeded_service(store := await connect())
        for line in script:
            await reply_to(service, "main", line, GM)
        await store.close()
        service = Service(store := await connect())
        found = [await service.queries.board("main", at=board["seq"]) for board in boards[::-9]]
        await store.close()
        return found

    assert asyncio.run(run()) == boards[::-9]


@contract
async def test_an_import_that_fails_leaves_at_most_a_prefix(store):
    def failing():
        yield from lines(0, 5)
        raise Refused("bad_command", "The file ends early.")

    with pytest.raises(Refused, match="ends early"):
        await store.extend("main", 0, failing())
    kept = await store.read("main", 0, 10)
    assert kept == lines(0, len(kept))
    await store.extend("main", len(kept), lines(len(kept), 8))
    assert await store.read("main", 0, 10) == lines(0, 8)
