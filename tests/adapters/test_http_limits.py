"""Each limit on HTTP and the WebSocket, met once and then by a flood."""

import asyncio
import contextlib
import json
import re
import select
import socket
import time
from types import SimpleNamespace

import pytest
from starlette.requests import Request
from websockets.exceptions import ConnectionClosed

from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.connections import MAX_CONNECTIONS, MAX_PIPELINED, MAX_UNFINISHED
from doomclock.domain.kernel.refusal import Refused
from tests.support.floods import needs_linux, stopped_clock, withstands
from tests.support.serving import TOKEN, Serving, bare_site

GET = b"GET /api/tables/main/board HTTP/1.1\r\nHost: localhost\r\n"
UPGRADE = (
    b"GET /api/tables/main/live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
POST = b"POST /api/tables/main/commands HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
MASK = b"\0\0\0\0"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("limits") / "game.db", nats=False) as running:
        yield running


def connect(service):
    return socket.create_connection(("127.0.0.1", service.port), timeout=30)


def answers(client):
    """The status and the refusal's code of each response, until the service closes the connection."""
    received = b""
    with contextlib.suppress(ConnectionResetError):
        while more := client.recv(65536):
            received += more
    responses = re.split(rb"HTTP/1\.1 ", received)[1:]
    bodies = [json.loads(response.partition(b"\r\n\r\n")[2]) for response in responses]
    return [(int(each[:3]), body.get("error", {}).get("code")) for each, body in zip(responses, bodies, strict=True)]


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (GET + b"Cookie: " + b"x" * 20_000 + b"\r\nConnection: close\r\n\r\n", (200, None)),
        (GET + b"a: b\r\n" * 101 + b"\r\n", (431, "too_large")),
        (GET + b"a: " + b"b" * 40_000, (431, "too_large")),
        (b"GET /" + b"a" * 40_000, (431, "too_large")),
        (CHUNKED + b"0\r\na: " + b"b" * 40_000, (431, "too_large")),
        (b"\x16\x03\x01 a TLS greeting", (400, "bad_command")),
    ],
    ids=["cookies", "headers", "header", "address", "trailer", "tls"],
)
def test_a_head_past_its_limit_gets_the_usual_refusal(service, sent, answer):
    with connect(service) as client:
        client.sendall(sent)
        assert answers(client) == [answer]


def test_pipelined_commands_are_answered_in_order_and_none_past_the_refusal_is_played(service):
    command = (
        POST.replace(b"main", b"piped") + f"Authorization: Bearer {TOKEN}\r\nContent-Length: 6\r\n\r\nnote x".encode()
    )
    with connect(service) as client:
        client.sendall(command * 50)
        assert answers(client) == [(200, None)] * (MAX_PIPELINED + 1) + [(429, "too_many")]
    assert service.board("piped")["seq"] == MAX_PIPELINED + 1


def test_a_socket_that_pings_without_pause_is_told_to_come_back_later(service):
    with service.live() as viewer:
        viewer.recv(30)
        assert all(viewer.ping().wait(30) for _ in range(20))
        viewer.socket.sendall((b"\x89\x80" + MASK) * 200)
        with pytest.raises(ConnectionClosed, match=r"1013.*too_many"):
            viewer.recv(30)


def test_asking_without_a_token_has_a_rate_that_spares_the_gm_and_other_addresses(monkeypatch):
    clock = stopped_clock(monkeypatch)
    app = SimpleNamespace(state=SimpleNamespace(site=bare_site()))

    async def status(address, token=None):
        headers = [(b"authorization", f"Bearer {token}".encode())] if token else []
        try:
            await access.visitor(Request({"type": "http", "app": app, "client": (address, 1), "headers": headers}))
        except Refused as refusal:
            return access.refusal_response(refusal).status_code
        return 200

    async def run():
        assert [await status("one") for _ in range(1001)] == [200] * 1000 + [429]
        assert [await status("one", "wrong"), await status("one", TOKEN), await status("two")] == [429, 200, 200]
        clock.now += 1
        assert [await status("one") for _ in range(201)] == [200] * 200 + [429]

    asyncio.run(run())


def test_a_crowd_of_unfinished_requests_pushes_out_its_own_and_never_the_gms(service):
    head = POST + b"Connection: close\r\nContent-Length: 6\r\n"
    with contextlib.ExitStack() as stack:
        gm = stack.enter_context(connect(service))
        gm.sendall(head + f"Authorization: Bearer {TOKEN}\r\n\r\n".encode())
        crowd = [stack.enter_context(connect(service)) for _ in range(MAX_UNFINISHED + 10)]
        for number, client in enumerate(crowd):
            client.sendall(head + f"Authorization: Bearer guess-{number}\r\n\r\n".encode())
        pushed_out, _, _ = select.select(crowd, [], [], 30)
        assert answers(pushed_out[0]) == [(429, "too_many")]
        gm.sendall(b"note x")
        assert answers(gm) == [(200, None)]


FLOODS = {
    "headers": (GET, b"a: b\r\n"),
    "one header": (GET + b"a: ", b"b"),
    "address": (b"GET /", b"a"),
    "body": (CHUNKED, b"ff\r\n" + b"x" * 255 + b"\r\n"),
    "unread answers": (b"", b"GET /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    "pings": (UPGRADE, b"\x89\xfd" + MASK + b"x" * 125),
    "fragments": (UPGRADE + b"\x01\x80" + MASK, b"\x00\x80" + MASK),
}


@pytest.mark.slow
@needs_linux
@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_costs_little_memory_and_no_command(store_path, kind):
    opening, piece = FLOODS[kind]

    def flood():
        """Three hundred connections that read nothing, each offered up to 512 KiB, within ten seconds."""
        give_up, block = time.monotonic() + 10, piece * (32_768 // len(piece))
        with contextlib.ExitStack() as stack:
            clients = [stack.enter_context(connect(service)) for _ in range(300)]
            for data in (opening, *[block] * 16):
                for client in clients:
                    client.settimeout(max(give_up - time.monotonic(), 0))
                    with contextlib.suppress(OSError):
                        client.sendall(data)
                time.sleep(0.1)

    with Serving(store_path, nats=False) as service:
        withstands(service, flood)


@pytest.fixture
def _many_files():
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * MAX_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


@pytest.mark.slow
@needs_linux
@pytest.mark.usefixtures("_many_files")
def test_viewers_who_are_turned_away_and_linger_leave_room_for_the_gm(store_path):
    with Serving(store_path, nats=False) as service, contextlib.ExitStack() as stack:
        for _ in range(MAX_CONNECTIONS + 10):
            client = stack.enter_context(connect(service))
            client.sendall(UPGRADE)
            assert b" 101 " in client.recv(1000)
        assert service.do("note x")["seq"] == 1


@pytest.mark.slow
@needs_linux
@pytest.mark.usefixtures("_many_files")
def test_silent_connections_make_way_and_are_closed_within_twenty_seconds(store_path):
    def flood():
        with contextlib.ExitStack() as stack:
            clients = [stack.enter_context(connect(service)) for _ in range(MAX_CONNECTIONS + 100)]
            clients[-1].sendall(GET)
            for client in clients:
                client.settimeout(20)
            return [answers(client) for client in clients]

    with Serving(store_path, nats=False) as service:
        told = withstands(service, flood)
    assert (told[0], told[-2], told[-1]) == ([(429, "too_many")], [(408, "bad_command")], [(408, "bad_command")])
    assert all(told)
