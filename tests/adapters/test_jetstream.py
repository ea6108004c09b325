"""What only the JetStream store has to get right: its streams, and what else may lie on a subject."""

import asyncio
import contextlib
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from nats.errors import Error

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.jetstream import store as jetstream
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from tests.support import nats
from tests.support.processes import until


@pytest.fixture
def server(tmp_path):
    with nats.server(tmp_path) as running:
        yield running


def with_store(url, action, replicas=None, **options):
    async def run():
        async with asyncio.timeout(60), open_store(Location(url, replicas), **options) as store:
            return await action(store)

    return asyncio.run(run())


def refusal(url, action=lambda store: store.check(), **options):
    with pytest.raises(Refused) as refused:
        with_store(url, action, **options)
    assert refused.value.code == "unavailable"
    return refused.value.message


def add_stream(url, name="DOOMCLOCK", **config):
    nats.with_jetstream(url, lambda js: js.add_stream(name=name, **{"subjects": ["doomclock.log.>"], **config}))


def lines(start, stop):
    return [b"%d" % seq for seq in range(start, stop)]


def test_the_records_are_on_the_tables_subject_and_the_rest_in_a_bucket(server):
    async def play(store):
        await reply_to(Service(store), "crypt", "scene Bridge d6", GM)
        await store.put("seat.crypt.ash", b"Ash")
        return await store.read("crypt", 0, 2)

    async def look(js):
        messages = [await js.get_msg("DOOMCLOCK", position) for position in (1, 2)]
        return [(m.subject, m.data) for m in messages], (await (await js.key_value("doomclock")).get("seat.crypt.ash"))

    records = with_store(server.url, play)
    messages, seat = nats.with_jetstream(server.url, look)
    assert messages == [("doomclock.log.crypt", line) for line in records]
    assert seat.value == b"Ash"


def test_looking_makes_no_stream(server):
    assert with_store(server.url, lambda store: store.tables(), create=False) == []
    assert server.report("jsz")["streams"] == 0


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"max_age": 86_400}, "max_age"),
        ({"max_msgs": 1000}, "max_msgs"),
        ({"max_bytes": 1 << 20}, "max_bytes"),
        ({"max_msgs_per_subject": 1000}, "max_msgs_per_subject"),
        ({"retention": "interest"}, "retention"),
        ({"retention": "workqueue"}, "retention"),
        ({"storage": "memory"}, "memory"),
        ({"allow_rollup_hdrs": True}, "rollups"),
        ({"subjects": ["doomclock.>"]}, "subjects"),
        ({"name": "OURS", "max_age": 86_400}, "OURS"),
    ],
)
def test_a_stream_that_would_drop_records_is_refused(server, config, named):
    add_stream(server.url, **config)
    assert named in refusal(server.url)
    assert named in refusal(server.url, create=False)


def test_a_bucket_that_would_drop_seats_is_refused(server):
    nats.with_jetstream(server.url, lambda js: js.create_key_value(bucket="doomclock", ttl=3600))
    assert "max_age" in refusal(server.url)


def test_a_limit_set_later_fails_the_health_check(server):
    async def lower_it(store):
        await store.check()
        async with nats.client(server.url) as client:
            config = (await client.jetstream().stream_info("DOOMCLOCK")).config
            await client.jetstream().update_stream(config, max_age=86_400)
        await store.check()

    assert "max_age" in refusal(server.url, lower_it)


def test_an_operators_own_stream_is_used_and_refuses_records_when_full(server):
    add_stream(server.url, name="OURS", max_msgs=3, discard="new")
    assert "maximum messages" in refusal(server.url, lambda store: store.extend("main", 0, lines(0, 5)))
    assert with_store(server.url, lambda store: store.read("main", 0, 5)) == lines(0, 3)


def test_more_replicas_than_the_stream_has_are_refused(server):
    add_stream(server.url)
    assert "1 of the 3 replicas" in refusal(server.url, replicas=3)


@nats.needs_old
def test_an_old_server_keeps_one_replica_and_is_refused_more(tmp_path):
    async def play(store):
        followers = [await store.follow(), await store.follow(shared=True)]
        await store.append("main", 0, lines(0, 100))
        return [await anext(each) for each in followers], await store.read("main", 40, 50), await store.tables()

    with nats.server(tmp_path, binary=nats.OLD) as old:
        assert "2.10.26" in refusal(old.url, replicas=3)
        assert old.report("jsz")["streams"] == 0
        assert with_store(old.url, play) == ([("main", b"0")] * 2, lines(40, 90), ["main"])


@nats.needs_old
def test_a_stream_already_replicated_on_old_servers_is_refused(tmp_path):
    def replicated():
        with contextlib.suppress(Error):  # A new cluster takes a moment to learn of all its servers.
            add_stream(old.url, num_replicas=3)
            return True

    with nats.cluster(tmp_path, binary=nats.OLD) as old:
        until(replicated)
        assert "2.10.26" in refusal(old.url)


def test_a_server_without_jetstream_is_named_as_the_cause(tmp_path):
    with nats.server(tmp_path, jetstream=False) as plain:
        assert "not enabled" in refusal(plain.url)


def test_a_record_too_large_for_the_server_does_not_cost_the_connection(tmp_path):
    async def play(store):
        with pytest.raises(Refused, match="max_payload"):
            await store.append("main", 0, [b"0", b"x" * 4090])
        await store.append("main", 0, lines(0, 2))
        return await store.last("main")

    with nats.server(tmp_path, "max_payload: 4096") as small:
        assert with_store(small.url, play) == b"1"


def test_a_lone_record_0_is_an_empty_table_and_is_superseded(server):
    async def play(store):
        for orphan in (b"first writer", b"second writer"):
            await store.append("main", 0, [orphan])
            assert (await store.last("main"), await store.read("main", 0, 9), await store.tables()) == (None, [], [])
        await store.extend("main", 0, lines(0, 40))

    async def look(store):
        return [await store.read("main", start, limit) for start, limit in ((0, 1), (0, 2), (1, 1), (0, 99))]

    with_store(server.url, play)
    assert with_store(server.url, look) == [lines(0, 1), lines(0, 2), lines(1, 2), lines(0, 40)]


def test_a_message_published_by_hand_is_no_part_of_the_log(server):
    async def play(store):
        follower = await store.follow()
        async with nats.client(server.url) as client:
            await client.jetstream().publish("doomclock.log.typo", b"oops")
            await store.append("main", 0, lines(0, 2))
            for seq in range(2, 30):
                await client.jetstream().publish("doomclock.log.main", b"oops")
                await store.append("main", seq, lines(seq, seq + 1))
            await client.jetstream().publish("doomclock.log.main", b"oops")
        return [(await anext(follower))[1] for _ in range(30)]

    async def look(store):
        return await store.last("main"), await store.read("main", 7, 99), await store.tables()

    assert with_store(server.url, play) == lines(0, 30)
    assert with_store(server.url, look) == (b"29", lines(7, 30), ["main"])


def test_an_import_that_another_writer_interrupts_says_how_far_it_got(server):
    def interrupted():
        yield from lines(0, 4)  # The store reads one ahead, to know which is the last.
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(with_store, server.url, lambda store: store.append("main", 3, [b"theirs"])).result()
        yield from lines(4, 6)

    assert "up to 2" in refusal(server.url, lambda store: store.extend("main", 0, interrupted()))
    assert with_store(server.url, lambda store: store.read("main", 0, 9)) == [*lines(0, 3), b"theirs"]


def test_finding_a_record_takes_few_requests_however_lopsided_the_history(server):
    def requests():
        return server.report("varz")["in_msgs"]

    async def write(store):
        await store.extend("main", 0, lines(0, 1000))
        await store.extend("other", 0, lines(0, 3000))
        await store.extend("main", 1000, lines(1000, 1002))

    async def cost(store, start, limit):
        before = requests()
        assert await store.read("main", start, limit) == lines(start, start + limit)
        return requests() - before

    with_store(server.url, write)
    for seq in (1, 500, 998, 999, 1000):
        assert 0 < with_store(server.url, lambda store, seq=seq: cost(store, seq, 1)) <= 3 * math.log2(4002)
    assert with_store(server.url, lambda store: cost(store, 0, 1000)) < 20
    until(lambda: server.report("jsz")["consumers"] == 0)


def test_a_table_that_has_been_forgotten_carries_on(server, monkeypatch):
    monkeypatch.setattr(jetstream, "REMEMBERED_TABLES", 4)

    async def play(store):
        for seq, new in ((0, lines(0, 2)), (2, lines(2, 3))):
            for table in range(20):
                await store.append(f"t{table}", seq, new)
        return store._log.cache_info().currsize

    assert with_store(server.url, play) == 4
