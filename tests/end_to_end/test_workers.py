"""Two `serve` workers on one JetStream store."""

import asyncio
import json
import re
import signal
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM
from tests.support import nats
from tests.support.processes import cli_json, until
from tests.support.serving import Serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with nats.server(tmp_path_factory.mktemp("workers")) as running:
        yield running


@pytest.fixture(scope="module")
def workers(server):
    with Serving(server.url) as one, Serving(server.url) as two:
        yield one, two


def test_any_worker_takes_any_table(workers):
    one, two = workers
    one.do("goal Vault d12", table="turns")
    assert [workers[n % 2].do("test Vault success", table="turns")["seq"] for n in range(6)] == [2, 3, 4, 5, 6, 7]
    one.do("undo", table="turns")
    assert two.do("redo", table="turns")["board"] == one.board("turns")


def test_an_id_holds_across_workers(workers):
    one, two = workers
    first = one.do("fudge Dying Fair", "roll Dying id=once", table="ids")
    again = two.do("roll Dying id=once", table="ids")
    assert (again["seq"], again["events"], again["board"]["seq"]) == (2, first["events"], 2)
    assert two.post("note other id=once", "ids").json()["error"]["code"] == "conflict"


def test_a_seat_and_its_revocation_hold_across_workers(workers, server):
    one, two = workers
    one.do("sequence Ward d6 owner=Ash", table="seats")
    token = one.seat("Ash", "seats")["token"]
    assert two.post("use Ward", "seats", token).json()["ok"]
    assert cli_json("seat", "Ash", "--revoke", "--store", server.url, "--table", "seats")["seats"] == []
    assert [worker.post("use Ward", "seats", token).status_code for worker in workers] == [401, 401]


def test_a_seat_that_one_worker_replaces_is_closed_on_the_other(workers):
    one, two = workers
    with two.live("replaced") as socket:
        socket.send(json.dumps({"token": one.seat("Brin", "replaced", role="gm")["token"]}))
        assert ['"seq"' in socket.recv(30) for _ in range(2)] == [False, True]
        one.seat("Brin", "replaced", role="crew")
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(30)


def test_an_overlay_on_one_worker_sees_a_command_sent_to_the_other(workers):
    one, two = workers
    with one.live("overlay") as socket:
        assert json.loads(socket.recv(30))["board"]["countdowns"] == []
        two.do("goal Plot d8 hidden", "scene Bridge d6", table="overlay")
        assert [each["name"] for each in json.loads(socket.recv(30))["board"]["countdowns"]] == ["Bridge"]


def test_the_workers_share_the_commands_that_come_by_nats(workers, server):
    async def run():
        async with nats.client(server.url) as client:
            sent = (client.request("doomclock.command.queue", b"note %d" % n, timeout=30) for n in range(40))
            seqs = sorted(json.loads(reply.data)["seq"] for reply in await asyncio.gather(*sent))
            inbox = await client.subscribe(client.new_inbox())
            await client.publish("$SRV.STATS.doomclock", reply=inbox.subject)
            return seqs, [json.loads((await inbox.next_msg(30)).data) for _ in workers]

    seqs, statistics = asyncio.run(run())
    assert seqs == list(range(1, 41))
    assert all(next(e for e in each["endpoints"] if e["name"] == "command")["num_requests"] for each in statistics)


def test_two_writers_that_open_a_table_together_both_get_in(server):
    async def run():
        async with open_store(Location(server.url)) as one, open_store(Location(server.url)) as two:
            services = Service(one), Service(two)
            races = [
                await asyncio.gather(*(reply_to(each, f"new{n}", "note x", GM) for each in services)) for n in range(60)
            ]
            return {frozenset(reply.get("seq") for reply in race) for race in races}

    assert asyncio.run(run()) == {frozenset({1, 2})}


def test_a_record_whose_worker_died_before_publishing_it_is_published_by_another(tmp_path):
    async def run():
        async with nats.client(own.url) as client:
            events = await client.subscribe("doomclock.gm.main.event.>")  # Boards are also sent for other reasons.
            await client.flush()
            doomed.process.send_signal(signal.SIGSTOP)
            async with open_store(Location(own.url)) as store:  # The append that the worker would have made.
                await reply_to(Service(store), "main", "scene Bridge d6", GM)
            doomed.stop(kill=True)
            with Serving(own.url):
                return json.loads((await events.next_msg(30)).data)

    with nats.server(tmp_path) as own, Serving(own.url) as doomed:
        assert "Bridge" in asyncio.run(run())["text"]


def test_healthz_follows_the_store(tmp_path):
    with nats.server(tmp_path) as own, Serving(own.url) as worker:
        assert worker.get("/healthz").status_code == 200
        own.kill()
        assert worker.get("/healthz").json()["store"] == "unavailable"
        own.start()
        until(lambda: worker.get("/healthz").status_code == 200)
        assert worker.do("note back")["seq"] == 1


def test_the_documented_accounts_keep_a_viewer_to_what_is_public(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "nats.md").read_text("utf-8")
    accounts = re.search(r"```conf\n(accounts .*?)```", manual, re.DOTALL)[1].replace("GM {", "GM { jetstream: enabled")
    accounts = accounts.replace("PASSWORD", "12345678")  # Out of quotes, the server would read it as a number.

    async def run():
        denials = asyncio.Queue()
        async with nats.client(own.url, error_cb=denials.put) as viewer:
            heard = await viewer.subscribe(">")
            for subject in ("doomclock.command.main", "doomclock.get.gm.main", "$JS.API.STREAM.MSG.GET.DOOMCLOCK"):
                await viewer.publish(subject, b"note sneaked in")
                assert "permissions violation" in str(await denials.get())
            assert worker.do("goal Plot d8 hidden", "scene Bridge d6")["seq"] == 2
            while (message := await heard.next_msg(30)).subject != "doomclock.public.main.board":
                assert message.subject.startswith("doomclock.public.")
            return (await viewer.request("doomclock.get.public.main", timeout=30)).data

    with nats.server(tmp_path, accounts) as own, Serving(own.url.replace("//", "//gm:12345678@")) as worker:
        assert [each["name"] for each in json.loads(asyncio.run(run()))["countdowns"]] == ["Bridge"]
