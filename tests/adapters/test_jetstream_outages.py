"""The JetStream store while its server stalls, dies or comes back without its data."""

import asyncio
import contextlib
import shutil

import pytest

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.jetstream.api import ATTEMPT
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from tests.support import nats
from tests.support.processes import needs_posix, until

pytestmark = needs_posix


@pytest.fixture
def server(tmp_path):
    with nats.server(tmp_path) as running:
        yield running


def test_an_append_whose_acknowledgement_is_lost_finds_its_own_record(server):
    async def run():
        async with open_store(Location(server.url)) as store:
            await store.append("main", 0, [b"0", b"1"])
            server.pause()
            appending = asyncio.create_task(store.append("main", 2, [b"2"]))
            await asyncio.wait([appending], timeout=ATTEMPT * 1.2)  # The publish times out, and is stored later.
            server.resume()
            await appending
            return await store.read("main", 0, 9)

    assert asyncio.run(run()) == [b"0", b"1", b"2"]
    assert nats.with_jetstream(server.url, lambda js: js.stream_info("DOOMCLOCK")).state.messages == 3


def test_a_command_that_was_given_up_on_and_then_stored_is_not_played_again(server):
    async def run():
        async with open_store(Location(server.url)) as store:
            service = Service(store, timeout=0.5)
            while not (await reply_to(service, "main", "note one id=a", GM))["ok"]:
                pass
            server.pause()
            unknown = await reply_to(service, "main", "scene Bridge d6 id=b", GM)
            server.resume()
            while not (retried := await reply_to(service, "main", "scene Bridge d6 id=b", GM))["ok"]:
                assert retried["error"]["code"] == "unavailable"
            return unknown["error"], retried["seq"], retried["board"]["seq"]

    error, seq, latest = asyncio.run(run())
    assert (error["code"], error["id"], seq, latest) == ("unavailable", "b", 2, 2)


def test_followers_get_a_record_written_while_they_were_cut_off(server):
    async def run():
        async with asyncio.timeout(60), open_store(Location(server.url)) as store:
            followers = [await store.follow(), await store.follow(shared=True)]
            await store.append("main", 0, [b"0", b"1"])
            for follower in followers:
                assert [(await anext(follower))[1] for _ in range(2)] == [b"0", b"1"]
            server.kill()
            server.start()
            async with open_store(Location(server.url)) as writer:
                await writer.append("main", 2, [b"2"])
            assert await anext(followers[0]) == ("main", b"2")
            while await anext(followers[1]) != ("main", b"2"):  # It may repeat one.
                pass

    asyncio.run(run())


def test_a_shared_follower_outlives_the_deletion_of_its_consumer(server):
    async def run():
        async with asyncio.timeout(60), open_store(Location(server.url)) as store, nats.client(server.url) as client:
            follower = await store.follow(shared=True)
            await client.jetstream().delete_consumer("DOOMCLOCK", "publishers")
            await store.append("main", 0, [b"0", b"1"])
            return [(await anext(follower))[1] for _ in range(2)]

    assert asyncio.run(run()) == [b"0", b"1"]


@pytest.mark.parametrize("written_since", [[], [b"other 2"], [b"other 2", b"other 3"]])
def test_a_stream_restored_from_a_backup_fails_the_health_check_and_takes_no_record(server, tmp_path, written_since):
    data, backup = tmp_path / "nats" / "jetstream", tmp_path / "backup"

    async def run():
        async with open_store(Location(server.url)) as store:
            await store.append("main", 0, [b"0", b"1"])
            shutil.copytree(data, backup)
            await store.append("main", 2, [b"2"])
            server.kill()
            shutil.rmtree(data)
            backup.rename(data)
            server.start()
            async with open_store(Location(server.url)) as restarted:
                await restarted.append("main", 2, written_since)
                await asyncio.to_thread(until, lambda: server.report("varz").get("connections") == 2)
                tries = (store.check(), store.last("main"), store.append("main", 3, [b"3"]))
                tries += (store.append("new", 0, [b"0", b"1"]),)
                for outcome in await asyncio.gather(*tries, return_exceptions=True):
                    assert "lacks records" in str(outcome)
                assert await restarted.tables() == ["main"]
                assert await restarted.read("main", 2, 9) == written_since

    asyncio.run(run())


def test_a_long_read_gives_up_on_a_leader_that_has_lost_its_quorum(tmp_path):
    async def run():
        leader = None
        while not leader:
            with contextlib.suppress(Refused):  # A new cluster takes a moment to learn of all its servers.
                async with open_store(Location(cluster.url, replicas=3)):
                    leader = cluster.leader()
        async with open_store(Location(leader.url)) as store:
            await store.extend("main", 0, [b"record"] * 100)
            for other in set(cluster.servers) - {leader}:
                other.kill()
            with pytest.raises(Refused, match="not available"):
                await store.read("main", 0, 100)

    with nats.cluster(tmp_path) as cluster:
        asyncio.run(run())
