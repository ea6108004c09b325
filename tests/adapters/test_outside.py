"""Who is an outsider, what a table shows one, and the share address."""

import asyncio

import httpx
import pytest
from starlette.datastructures import Headers

from doomclock import Refused
from doomclock.adapters.application import share_address
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.share_address import ShareAddress, checked
from doomclock.adapters.inbound.http import server
from doomclock.adapters.inbound.http.audience import Audience
from doomclock.adapters.inbound.http.fair_queue import Client, FairQueue
from doomclock.adapters.inbound.http.outside import FORWARDING_HEADERS, is_outside, visitor_address
from doomclock.adapters.inbound.http.permissions import ANYONE, ROUTES, TABLE
from doomclock.adapters.outbound.stores.memory import MemoryStore
from tests.support.processes import cli, cli_json
from tests.support.serving import TOKEN, Serving, bare_site, bearer

SHARE = "https://game.example"
PROXIED = {"X-Forwarded-For": "203.0.113.9"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("outside") / "game.db", nats=False) as running:
        running.do("clock Alarm 4")
        yield running


def share(service, address):
    return service.http.post("/api/share-address", json={"address": address}, headers=bearer(TOKEN))


@pytest.mark.parametrize(
    ("peer", "headers", "outside"),
    [
        ("127.0.0.1", {"host": "127.0.0.1:3666"}, False),
        ("192.168.1.20", {"host": "192.168.1.5:3666"}, False),
        ("::ffff:192.168.1.20", {}, False),
        ("1.2.3.4", {}, True),
        ("::ffff:1.2.3.4", {}, True),
        ("2600::1", {}, True),
        ("127.0.0.1", {"host": "GAME.example"}, True),
        ("127.0.0.1", {"host": "game.example:443"}, True),
        *(("127.0.0.1", {name: ""}, True) for name in sorted(FORWARDING_HEADERS)),
    ],
)
def test_who_is_outside(peer, headers, outside):
    assert is_outside(peer, Headers(headers), SHARE) == outside


def test_a_visitor_cannot_choose_the_address_that_they_are_counted_under():
    assert visitor_address("127.0.0.1", "forged, 1.2.3.4") == visitor_address("127.0.0.1", "1.2.3.4")
    assert visitor_address("127.0.0.1", "1.2.3.4") != visitor_address("127.0.0.1", "1.2.3.5")
    assert visitor_address("127.0.0.1", "127.0.0.1") != visitor_address("127.0.0.1", None)
    assert visitor_address("1.2.3.4", "forged") == visitor_address("1.2.3.4", None)
    assert visitor_address("2600::1", None) == visitor_address("2600::2", None) != visitor_address("2600:1::1", None)


def test_a_crowd_loses_its_own_oldest_and_a_token_wins_a_tie():
    queue = FairQueue()
    for item, client in enumerate([Client("gm", True), Client("overlay"), Client("crowd"), Client("crowd")]):
        queue.add(item, client)
    order = []
    while queue:
        order.append(queue.first_to_go())
        queue.discard(order[-1])
    assert order == [2, 1, 3, 0]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" HTTPS://Game.Example/ ", SHARE),
        ("game.example", SHARE),
        ("https://game.example:443", SHARE),
        ("http://192.168.1.5:3666", "http://192.168.1.5:3666"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_an_address_is_read_as_a_browser_would_send_it(typed, address):
    assert checked(typed) == address


@pytest.mark.parametrize(
    "typed", ["https://a.example/doom", "a.example?x", "ftp://a.example", "https://", "a b", "https://u:p@a", "a:99999"]
)
def test_any_other_address_is_refused(typed):
    with pytest.raises(Refused, match="address"):
        checked(typed)


def test_every_worker_takes_up_the_address(monkeypatch):
    async def run():
        store = MemoryStore()
        one, other = (ShareAddress(store, "http://own") for _ in range(2))
        following = asyncio.create_task(other.keep_fresh())
        for typed, current in (("game.example", SHARE), ("", "http://own")):
            await one.set(typed)
            assert one.current == current
            while other.current != current:  # noqa: ASYNC110
                await asyncio.sleep(0)
        following.cancel()

    monkeypatch.setattr(share_address, "FRESH_FOR", 0)
    asyncio.run(asyncio.wait_for(run(), 30))


def test_a_store_that_never_answers_holds_up_no_page_and_no_command_past_its_timeout():
    class Silent(MemoryStore):
        async def get(self, _):
            await asyncio.Event().wait()

        last = get

    async def run():
        site = bare_site(Service(Silent(), timeout=0.01))
        app = server.application(site, Audience(Broadcast(site.service)), (), ())
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as http:
            played = await http.post("/api/tables/main/commands", content="note one", headers=bearer(TOKEN))
            return (await http.get("/overlay/main")).status_code, played.json()["error"]["code"]

    assert asyncio.run(asyncio.wait_for(run(), 30)) == (200, "unavailable")


def test_an_outsider_needs_a_seat_for_all_that_anyone_inside_may_read(service):
    viewer = service.seat("Dara", role="viewer")
    assert viewer["link"] == f"{service.url}/overlay/main#token={viewer['token']}"
    names = [name.split()[1] for name, row in ROUTES.items() if row.callers == ANYONE and " /" not in name]
    for path in (TABLE.format(table="main") + name.format(key="alarm.ticks") for name in names if name != "live"):
        refused = service.http.get(path, headers=PROXIED)
        assert (refused.status_code, service.http.get(path).status_code) == (401, 200), path
        assert refused.text == service.http.get(path.replace("main", "nothing"), headers=PROXIED).text
        assert service.http.get(path, headers=PROXIED | bearer(viewer["token"])).status_code == 200
    assert service.post("tick Alarm", token=viewer["token"]).status_code == 403


def test_links_follow_the_address_that_the_host_sets(service):
    at_the_tunnel = {"Host": "game.example"}
    assert service.http.get("/seat/main", headers=at_the_tunnel).status_code == 403
    assert "under a path" in share(service, f"{SHARE}/doom").json()["error"]["message"]
    assert share(service, "game.example").json()["share"] == SHARE
    assert service.seat("Ash")["link"].startswith(f"{SHARE}/seat/main#token=")
    assert cli_json("seat", "Brin", "--store", service.store)["link"].startswith(f"{SHARE}/seat/main#token=")
    assert service.http.get("/seat/main", headers=at_the_tunnel).status_code == 200
    assert service.http.get("/seat/main/", headers=at_the_tunnel).headers["location"] == "/seat/main"
    assert service.http.get("/api/tables/main/board", headers=at_the_tunnel).status_code == 401
    assert share(service, "").json() == {"ok": True, "share": service.url, "share_address": None}
    assert service.http.get("/seat/main", headers=at_the_tunnel).status_code == 403


def test_serve_refuses_an_address_with_a_path_before_it_starts(store_path):
    done = cli("serve", "--store", store_path, "--share-url", f"{SHARE}/doom")
    assert (done.returncode, store_path.exists()) == (1, False)
    assert "under a path" in done.stderr
