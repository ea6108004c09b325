"""The grace on two workers that share a JetStream store."""

import asyncio
import json

import nats
import pytest

from tests.support import nats as nats_server
from tests.support.serving import TOKEN, Serving, bearer


@pytest.mark.slow
def test_two_workers_air_each_held_event_once_and_no_slip(tmp_path):
    async def listen(url, one, two):
        async with await nats.connect(url) as client:
            published = await client.subscribe("doomclock.public.main.event.>")
            await client.flush()
            one.do("clock Alarm 9", "clock Spoiler 4")
            two.do("undo")
            for worker in (one, two) * 3:
                worker.do("tick Alarm")
            two.do('note "The end" public')
            assert [worker.board(token=None)["version"] for worker in (one, two)] == [0, 0]
            two.http.post("/api/tables/main/settings", json={"grace": 0.5}, headers=bearer(TOKEN))
            events = [json.loads((await published.next_msg(30)).data) for _ in range(8)]
            two.do('note "Encore" public')
            return [*events, json.loads((await published.next_msg(30)).data)]

    with nats_server.server(tmp_path) as server, Serving(server.url) as one, Serving(server.url) as two:
        one.http.post("/api/tables/main/settings", json={"grace": 600}, headers=bearer(TOKEN))
        events = asyncio.run(listen(server.url, one, two))
    assert sorted(event["version"] for event in events) == [1, *range(4, 12)]
