"""The public feeds of a real service: the grace on each of them, the values, and who finds room on the WebSocket."""

import asyncio
import json
import re
from contextlib import closing
from datetime import UTC, datetime

import nats
import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from doomclock.adapters.bootstrap import host
from doomclock.adapters.inbound.http import audience
from doomclock.adapters.inbound.serve_options import ServeOptions
from doomclock.adapters.outbound.stores.memory import MemoryStore
from tests.support.browser import launch
from tests.support.processes import cli_json, until
from tests.support.serving import TOKEN, Serving, bearer
from tests.support.taps import tap


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    with Serving(folder / "game.db", "--text-dir", folder / "text") as running:
        running.text = folder / "text"
        yield running


def socket(service, table, query=""):
    return connect(f"{service.url.replace('http', 'ws')}/api/tables/{table}/live{query}", proxy=None)


async def frame(socket):
    return json.loads(await asyncio.wait_for(socket.recv(), 30))


def change(service, table, **settings):
    return service.http.post(f"/api/tables/{table}/settings", json=settings, headers=bearer(TOKEN))


def test_one_grace_holds_every_public_feed_and_no_seat(service):
    async def watch():
        client, published, cues = await nats.connect(service.nats), asyncio.Queue(), asyncio.Queue()
        gm = await nats.connect(service.gm_nats)
        await client.subscribe("doomclock.public.main.event.>", cb=published.put)
        await gm.subscribe("doomclock.gm.main.event.cued", cb=cues.put)
        await asyncio.gather(client.flush(), gm.flush())
        async with socket(service, "main") as overlay, socket(service, "main") as seat:
            await seat.send(json.dumps({"token": tokens["player"]}))
            await frame(overlay), await frame(seat), await frame(seat)
            service.do("clock Spoiler 4", "cue Slip", "undo 2", "cue Lights", "clock Alarm 4")
            assert (await frame(seat))["events"][0]["name"] == "Spoiler"
            for role, names in {"anonymous": [], "viewer": [], "player": ["Alarm"]}.items():
                assert [each["name"] for each in service.board("main", tokens.get(role))["countdowns"]] == names
            assert service.get("/api/tables/main/events", None).json()["events"] == []
            assert service.get("/api/tables/main/values", tokens["viewer"]).json() == {}
            assert json.loads((await client.request("doomclock.get.public.main")).data)["countdowns"] == []
            assert (published.qsize(), cues.qsize(), (service.text / "board.txt").read_text()) == (0, 0, "")

            change(service, "main", grace=0)
            aired = await frame(overlay)
            assert ([each["name"] for each in aired["events"]], aired["values"]["alarm.ticks"]) == (["Alarm"], 0)
            assert json.loads((await asyncio.wait_for(published.get(), 30)).data) == aired["events"][0]
            assert json.loads((await asyncio.wait_for(cues.get(), 30)).data)["label"] == "Lights"
        await asyncio.gather(client.close(), gm.close())

    tokens = {role: service.seat(role, role=role)["token"] for role in ("player", "viewer")}
    assert cli_json("settings", "--grace", "600", "--store", service.store) == {"grace": 600, "viewers": "invited"}
    asyncio.run(watch())
    until(lambda: (service.text / "countdown-alarm.ticks.txt").exists())
    assert not list(service.text.glob("*spoiler*"))


def test_a_link_asks_for_a_grace_of_its_own_and_no_token_makes_it_the_gms(service):
    async def watch():
        async with (
            socket(service, "link", "?grace=600&as=viewer") as long,
            socket(service, "link", "?grace=1") as short,
        ):
            await long.send(json.dumps({"token": TOKEN}))
            await frame(long), await frame(short)
            assert (await frame(long))["board"]["version"] == 0
            service.do("clock Plot 4 hidden", "clock Alarm 4", table="link")
            assert (await frame(short))["values"]["alarm.ticks"] == 0
            await long.send("00")
            await long.send('{"ping": true}')
            assert set(await frame(long)) == {"pong", "now"}
        async with socket(service, "link", "?grace=soon") as typo:
            with pytest.raises(ConnectionClosed, match="from 0 to 600"):
                await frame(typo)

    asyncio.run(watch())


def test_a_timer_comes_with_the_time_that_is_on_air(service):
    def lag(now):
        return (datetime.now(UTC) - datetime.fromisoformat(now)).total_seconds()

    async def watch():
        async with await nats.connect(service.nats) as client, socket(service, "timer", "?grace=300") as late:
            assert 300 <= lag((await frame(late))["now"]) < 360
            assert 0 <= lag((await client.request("doomclock.get.public.timer")).headers["Doomclock-Now"]) < 60
        async with socket(service, "timer") as overlay:
            await frame(overlay)
            change(service, "timer", grace=600)
            changed = datetime.now(UTC)
            resent = await frame(overlay)
            assert (resent["events"], datetime.fromisoformat(resent["now"]) <= changed) == ([], True)

    service.do("timer Fuse 1h", table="timer")
    asyncio.run(watch())


def test_a_value_is_plain_text_and_a_secret_has_none(service):
    service.do('clock "Old Mill" 4', 'tick "Old Mill" 2', "clock Plot 4 hidden", table="values")
    answers = [service.get(f"/api/tables/values/values/{key}") for key in ("Old-Mill.ticks", "plot.ticks")]
    assert (answers[0].text, answers[0].headers["content-type"]) == ("2", "text/plain; charset=utf-8")
    assert answers[1].status_code == 404


@pytest.mark.parametrize("bad", [{"grace": 601}, {"grace": -1}, {"grace": "5"}, {"viewers": "all"}, {"delay": 5}])
def test_a_bad_setting_is_refused_with_what_is_allowed(service, bad):
    assert "from 0 to 600" in change(service, "bad", **bad).json()["error"]["message"]
    assert service.get("/api/tables/bad/settings").json() == {"grace": 0, "viewers": "invited"}


def test_a_full_house_makes_room_for_a_token(monkeypatch):
    async def crowd():
        async with host(MemoryStore(), ServeOptions(port=0, only_table="main")) as hosted:
            address = f"{hosted.http.replace('http', 'ws')}/api/tables/main/live"
            flood = [await connect(address, proxy=None) for _ in range(4)]
            console = await connect(address, proxy=None)
            await console.send(json.dumps({"token": hosted.token}))
            await frame(console), await frame(console)
            flood += [await connect(address, proxy=None) for _ in range(8)]
            await console.send('{"ping": true}')
            assert (await frame(console))["pong"]
            await asyncio.wait_for(asyncio.gather(*(each.wait_closed() for each in flood[:9])), 30)
            assert [each.close_code for each in flood] == [1013] * 9 + [None] * 3

    monkeypatch.setattr(audience, "MAX_VIEWERS", 4)
    monkeypatch.setenv("NATS_SERVER", "none")
    asyncio.run(crowd())


def test_the_link_builder_names_no_hidden_countdown_or_group(service):
    with sync_playwright() as playwright, closing(launch(playwright)) as browser:
        service.do("clock Alarm 4 group=Guards", "clock Plot 4 group=Cult hidden", table="builder")
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{service.url}/console/builder#token={TOKEN}")
        tap(page.get_by_role("button", name="Stream"))
        expect(page.locator("#link-countdown option")).to_have_text(["Every one", "Alarm"])
        expect(page.locator("#link-group option")).to_have_text(["Every one", "Guards"])
        for option, value in {"countdown": "Alarm", "group": "Guards", "layout": "slim"}.items():
            page.select_option(f"#link-{option}", value)
        expect(link := page.get_by_label("Overlay link")).to_have_value(re.compile("=Alarm&group=Guards&layout=slim"))
        service.do("hide Alarm", table="builder")
        expect(link).not_to_have_value(re.compile("Alarm|Guards"))
