"""The service against a NATS server that turns it away or has tight limits, and against careless clients."""

import asyncio
import contextlib
import json
import socket
import time
from types import SimpleNamespace

import pytest

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.nats.responder import Answers
from doomclock.adapters.outbound.files.location import Location, NatsAccess
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused
from tests.support import nats
from tests.support.floods import needs_linux, stopped_clock, withstands
from tests.support.processes import cli_json, needs_posix, until
from tests.support.serving import Serving


def ask(url, subject, body=b""):
    async def run():
        async with nats.client(url) as client:
            return json.loads((await client.request(subject, body, timeout=20)).data)

    return asyncio.run(run())


@contextlib.contextmanager
def raw_client(port):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as client, client.makefile("rb") as lines:
        lines.readline()
        client.sendall(b'CONNECT {"verbose":false,"headers":true}\r\nSUB reply 1\r\n')
        yield client, lines


@needs_posix
def test_a_worker_comes_back_once_its_password_is_right_again(tmp_path):
    def reload_with(password):
        config.write_text(original.replace("right", password))
        server.reload()

    with nats.server(tmp_path, "authorization { user: gm, password: right }") as server:
        config, url = tmp_path / "nats" / "server.conf", server.url.replace("//", "//gm:right@")
        original = config.read_text().replace("password: right", 'password: "right"')
        with Serving(url) as worker:
            worker.do("note before")
            reload_with("wrong")
            until(lambda: "authorization violation" in worker.log.lower() and not worker.get("/healthz").is_success)
            reload_with("right")
            until(lambda: worker.get("/healthz").is_success)
            assert ask(url, "doomclock.command.main", b"note after")["seq"] == 2


@pytest.mark.parametrize(
    "trouble",
    [b"-ERR 'Maximum Payload Violation'\r\n", b"-ERR 'User Authentication Revoked'\r\n", b"nonsense\r\n"],
)
def test_a_client_outlasts_any_word_from_its_server_and_a_garbled_greeting_after_it(trouble):
    greetings = iter([b"INFO {}\r\n", b"INFO\r\n", b"INFO {}\r\n"])
    troubles = iter([trouble])

    async def serve(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            writer.write(next(greetings))
            async for line in reader:
                writer.write(b"PONG\r\n" + next(troubles, b"") if line == b"PING\r\n" else b"")

    async def run():
        async def on_reconnect():
            back.set()

        back = asyncio.Event()
        async with asyncio.timeout(30), await asyncio.start_server(serve, "127.0.0.1", 0) as server:
            url = f"nats://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            client = await connect(url, NatsAccess(), name="test", on_reconnect=on_reconnect)
            await back.wait()
            assert client.is_connected
            await disconnect(client)
            assert client.is_closed

    asyncio.run(run())


def test_a_malformed_request_is_answered_and_a_refusal_is_counted(store_path):
    with Serving(store_path) as service, raw_client(service.nats_port) as (client, lines):
        client.sendall(b"PUB doomclock.get.public.\xff reply 0\r\n\r\n")
        client.sendall(b"HPUB doomclock.get.public.main reply 8 8\r\nNATS/1.0\r\n")
        bodies = (json.loads(line) for line in lines if line.startswith(b"{"))
        assert [next(bodies)["error"]["code"], next(bodies)["version"]] == ["bad_command", 0]
        assert ask(service.gm_nats, "doomclock.command.main", b"undo")["error"]["code"] == "nothing_to_undo"
        endpoints = ask(service.gm_nats, "$SRV.STATS.doomclock")["endpoints"]
        assert {each["name"]: each["num_errors"] for each in endpoints if each["num_errors"]} == {
            "command": 1,
            "get-public": 1,
        }


def test_every_request_is_answered_on_a_server_with_small_messages(tmp_path, store_path):
    with nats.server(tmp_path, "max_payload: 8KB") as server, Serving(store_path, "--nats", server.url) as service:
        service.do(*(f"clock C{n}{'x' * 30} 4" for n in range(80)))
        records, more = [], True
        while more:
            page = ask(server.url, "doomclock.get.log.main", json.dumps({"after": len(records) - 1}).encode())
            records, more = records + page["records"], page["more"]
        assert [record["seq"] for record in records] == list(range(81))
        assert ask(server.url, "doomclock.get.gm.main")["error"]["code"] == "too_large"
        played = ask(server.url, "doomclock.command.main", b"note x")
        assert (played["ok"], played["seq"]) == (True, 81)
        assert "a message is larger than the NATS server's max_payload" in service.log


def test_an_account_that_insists_on_a_size_for_each_stream_gets_one(tmp_path):
    account = "accounts {A {jetstream {max_file: 64MB, max_bytes_required: true}, users: [{user: a, password: a}]}}"
    with nats.server(tmp_path, account) as server:
        assert cli_json("do", "note x", "--store", server.url.replace("//", "//a:a@"))["seq"] == 1


def test_public_boards_and_events_have_a_rate_that_spares_the_gm(store_path, monkeypatch):
    async def run():
        async with open_store(Location(str(store_path))) as store:
            answers = Answers(Service(store), None, SimpleNamespace(max_payload=2**20))
            board, events = SimpleNamespace(data=b""), SimpleNamespace(data=b'{"after": 0}')
            for request in (board, events) * 1000:
                await answers.public_board("main", request)
            with pytest.raises(Refused) as refused:
                await answers.public_board("main", events)
            assert (refused.value.code, (await answers.gm_board("main", board))["seq"]) == ("too_many", 0)

    stopped_clock(monkeypatch)
    asyncio.run(run())


@pytest.mark.slow
@needs_linux
def test_a_flood_of_anonymous_requests_costs_little_memory_and_no_command(store_path):
    def flood():
        """Up to a million, within ten seconds. The server holds back a sender who is ahead of the service."""
        give_up = time.monotonic() + 10
        with raw_client(service.nats_port) as (client, _), contextlib.suppress(TimeoutError):
            client.sendall(b"UNSUB 1\r\n")
            for _ in range(20):
                client.settimeout(max(give_up - time.monotonic(), 0.01))
                client.sendall(b"PUB doomclock.get.public.main reply 0\r\n\r\n" * 50_000)
                commands.append(ask(service.gm_nats, "doomclock.command.main", b"note x")["ok"])
        commands.append(ask(service.gm_nats, "doomclock.command.main", b"note x")["ok"])

    commands = []
    with Serving(store_path) as service:
        withstands(service, flood)
        assert all(commands)
        assert "NATS is back" not in service.log
