"""A consumer that knows only NATS: it subscribes, asks for the board once, and keeps the highest position."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

from doomclock.adapters.inbound.nats import subjects

Heard = dict[str, Any]


async def listen(client: Client, audience: subjects.Audience, table: str) -> AsyncIterator[Heard]:
    """Each event and each newer board, until the connection is lost."""
    inbox: asyncio.Queue[Msg] = asyncio.Queue(1024)
    await client.subscribe(
        subjects.everything(audience, table), cb=inbox.put
    )  # Before asking, so that there is no gap.
    key, shown = "seq" if audience == "gm" else "version", -1
    while client.is_connected:
        with contextlib.suppress(TimeoutError, Error):
            if shown < 0 and inbox.empty():
                await asyncio.sleep(0.05)  # The service may not be up yet, and "no responders" comes back at once.
                inbox.put_nowait(await client.request(subjects.get(audience, table), timeout=1))
            async with asyncio.timeout(0.5):
                heard = _decode((await inbox.get()).data)
            # Anyone can have another table's board sent here, by naming this subject for the reply.
            if heard.get("table", table) == table and heard.get(key, -1) > shown:
                shown = heard[key] if "countdowns" in heard else shown
                yield heard


def _decode(data: bytes) -> Heard:
    try:
        return msgspec.json.decode(data, type=dict)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}
