"""A seat that plays exactly its own lines."""

import asyncio
import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from doomclock import Refused
from doomclock.adapters.application import buttons
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.seating import give_seat
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM
from tests.support.processes import cli, cli_json
from tests.support.serving import Serving


def test_it_plays_its_lines_and_no_others_and_hears_no_secret(store_path):
    with Serving(store_path, nats=False) as service:
        service.do(
            "cohort Ash",
            "scenario start",
            "set doom 0",
            "clock Alarm 4",
            "clock Conspiracy 4 hidden",
            "prepare Omen tick Conspiracy 4",
        )
        lines = ("--button", "gain doom 1", "--button", "tick Alarm by=Chat", "--button", "begin Omen")
        seat = cli_json("seat", "Bot", *lines, "--store", store_path)
        assert seat["link"] == f"{service.url}/buttons/main#token={seat['token']}"

        def press(body):
            response = service.post(body, token=seat["token"])
            assert "Conspiracy" not in response.text
            assert '"seq"' not in response.text
            return response.json().get("error", {}).get("code")

        same = ["gain doom 1", " Gain  Doom 1\n", "gain doom", '{"button": "gain doom 1"}', *["gain doom 1 id=a"] * 2]
        assert [press(line) for line in same] == [None] * 6
        others = ["gain doom 500", "gain doom 1 rude words", "gain doom 1 by=Ash", "gain doom 1 expect=8", "undo", "\0"]
        assert [press(line) for line in [*others, "tick Alarm", "tick Conspiracy"]] == ["forbidden"] * 8
        assert [press(line) for line in ("tick Alarm by=Chat", "begin Omen", "begin Omen")] == [
            None,
            None,
            "wrong_state",
        ]
        service.do("rename Alarm Sirens")
        assert press("tick Alarm by=Chat") is None
        assert service.board()["countdowns"][0]["ticks"] == 2
        assert service.board()["tides"]["doom"] == 5
        assert json.loads(cli("export", "--store", store_path).stdout.splitlines()[-1])["seat"] == "Bot"
        assert cli("audit", "--store", store_path).returncode == 0


def test_the_cooldown_holds_on_every_worker_and_through_an_undo(store_path):
    time = SimpleNamespace(now=datetime(2026, 1, 1, tzinfo=UTC))

    async def run():
        stores = [await SqliteStore.open(store_path) for _ in range(2)]
        workers = [Service(store, clock=lambda: time.now) for store in stores]
        for line in ("cohort Ash", "scenario start", "set doom 0"):
            await reply_to(workers[0], "main", line, GM)
        seat, _ = await give_seat(workers[0], "main", "Bot", None, ["gain doom 1"], cooldown=30)

        async def press(worker, line="gain doom 1"):
            try:
                return (await buttons.press(worker, "main", seat, parse(line)))["board"]["tides"]["doom"]
            except Refused as refusal:
                return f"{refusal.code}: {refusal}"

        raced = await asyncio.gather(*(press(worker) for worker in workers * 3))
        assert sorted(map(str, raced)) == ["1", *["too_many: This seat can press again in 30 s."] * 5]
        time.now += timedelta(seconds=29)
        await reply_to(workers[0], "main", "undo", GM)
        assert await press(workers[1]) == "too_many: This seat can press again in 1 s."
        time.now += timedelta(seconds=1)
        assert [await press(worker, "gain doom 1 id=once") for worker in workers] == [1, 1]
        for store in stores:
            await store.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    ("role", "lines", "cooldown", "cause"),
    [
        (None, ["gian doom 1"], 0, "The button 'gian doom 1' cannot be read"),
        (None, ["tick Alrm"], 0, 'No countdown is called "Alrm"'),
        (None, ["begin Nope"], 0, "Nope"),
        (None, ["gain doom 1 id=x"], 0, "takes no `id`"),
        (None, ["gain doom 1"], -1, "A cooldown is 0 to 3,600"),
        (None, ["gain doom 1"], float("nan"), "A cooldown is 0 to 3,600"),
        ("button", [], 0, "1 to 50 lines"),
        ("crew", ["gain doom 1"], 0, "Only a button seat"),
        (None, [], 5, "Only a button seat"),
    ],
)
def test_a_bad_button_is_refused_when_it_is_given(role, lines, cooldown, cause):
    store = MemoryStore()
    with pytest.raises(Refused, match=cause):
        asyncio.run(give_seat(Service(store), "main", "Bot", role, lines, cooldown))
    assert asyncio.run(store.keys("seat.")) == []
