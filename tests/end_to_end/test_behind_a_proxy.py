"""Friends far away, through a real caddy with TLS, all on loopback."""

import asyncio
import json
import os
import ssl
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.console import key
from tests.support.processes import free_port, until
from tests.support.serving import TOKEN, Serving, bearer
from tests.support.taps import tap

pytestmark = pytest.mark.slowest

CADDYFILE = """
{{
    admin off
    auto_https disable_redirects
    skip_install_trust
    storage file_system {folder}
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{upstream}
}}
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Also has `outside`, the proxy's address, and `tls`, which trusts the proxy's certificate."""
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    with Serving(folder / "game.db", nats=False) as service:
        (folder / "Caddyfile").write_text(CADDYFILE.format(folder=folder, port=port, upstream=service.port))
        env = os.environ | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
        with subprocess.Popen(["caddy", "run"], cwd=folder, env=env, stderr=subprocess.DEVNULL) as caddy:
            try:
                service.outside = f"https://localhost:{port}"
                service.tls = until(lambda: trusting(folder / "pki/authorities/local/root.crt", service.outside))
                service.do("clock Alarm 8 owner=Ash", "clock Conspiracy 4 hidden")
                yield service
            finally:
                caddy.terminate()


def trusting(certificate, address):
    with suppress(OSError, httpx.TransportError):
        tls = ssl.create_default_context(cafile=certificate)
        httpx.get(f"{address}/healthz", verify=tls, trust_env=False)
        return tls


def live(service):
    return connect(f"{service.outside.replace('https', 'wss')}/api/tables/main/live", ssl=service.tls, proxy=None)


def test_a_stranger_sees_nothing_until_the_gm_opens_the_table(service):
    def stranger(path):
        return httpx.get(f"{service.outside}/api/tables/main/{path}", verify=service.tls, trust_env=False).status_code

    def let_watch(viewers):
        service.http.post("/api/tables/main/settings", json={"viewers": viewers}, headers=bearer(TOKEN))

    paths = ("board", "events", "values", "values/doom")
    assert [stranger(path) for path in paths] == [401] * 4
    with live(service) as socket, pytest.raises(ConnectionClosed, match="1008"):
        socket.recv(30)
    let_watch("anyone")
    assert [stranger(path) for path in paths[:3]] == [200] * 3
    with live(service) as socket:
        assert "Alarm" in socket.recv(30)
        let_watch("invited")
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(30)


def test_the_gm_pastes_the_address_and_each_kind_of_seat_works_through_it(service, browser):
    context = browser.new_context(ignore_https_errors=True)
    console = context.new_page()
    console.goto(f"{service.url}/console/main#token={TOKEN}")
    tap(key(console, "Seats"))
    tap(console.get_by_text("Friends far away", exact=True))
    console.get_by_label("Address of your tunnel").fill(service.outside)
    tap(key(console, "Use it"))
    expect(console.get_by_text(f"Links and QR codes lead to {service.outside}")).to_be_visible()

    def seat(name, role, lines=None):
        console.get_by_label("Role").select_option(role)
        if lines:
            console.get_by_label("Its lines").fill(lines)
        console.get_by_label("Whose seat").fill(name)
        tap(console.locator("#seats > form").get_by_role("button"))
        link = console.get_by_label("Seat link").input_value()
        console.keyboard.press("Escape")
        assert link.startswith(f"{service.outside}/")
        (page := context.new_page()).goto(link)
        return page

    player, viewer, guest = seat("Ash", "player"), seat("Dara", "viewer"), seat("Guest", "button", "tick Alarm 2")
    expect(viewer.get_by_text("Alarm").first).to_be_visible()
    tap(guest.get_by_role("button", name="tick Alarm 2"))
    for page in (guest, player, viewer):
        expect(page.locator("body")).to_contain_text("2 of 8")
        assert "Conspiracy" not in page.content()
    context.close()


def test_one_visitors_flood_uses_up_only_their_own_allowance(service):
    token = service.seat("Brin")["token"]

    async def flood():
        """At most 20,000 requests, from another loopback address, until 500 have been turned away."""
        statuses = Counter()
        host = service.outside.partition("://")[2]
        options = {"ssl": service.tls, "server_hostname": "localhost", "local_addr": ("127.0.0.2", 0)}

        async def ask(path):
            reader, writer = await asyncio.open_connection("127.0.0.1", host.partition(":")[2], **options)
            while statuses[429] < 500 and statuses.total() < 20_000:
                writer.write(f"HEAD {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
                statuses[int((await reader.readuntil(b"\r\n\r\n")).split()[1])] += 1
            writer.close()

        await asyncio.gather(*map(ask, ["/api/tables/main/board", "/seat/main"] * 20))
        return statuses

    with (
        ThreadPoolExecutor(1) as pool,
        httpx.Client(base_url=service.outside, verify=service.tls, trust_env=False) as phone,
        service.live() as overlay,
    ):
        overlay.recv(30)
        flooding = pool.submit(asyncio.run, flood())
        while not flooding.done():
            assert phone.get("/seat/main").status_code == service.get("/api/tables/main/board", None).status_code == 200
            reply = phone.get("/api/tables/main/seat/controls", headers=bearer(token))
            assert reply.status_code == 200
            service.do('note "Onward" public')
            assert json.loads(overlay.recv(30))["events"][0]["note"] == "Onward"
        assert flooding.result()[429] >= 500
