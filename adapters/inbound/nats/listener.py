"""A consumer that knows only NATS: it subscribes, asks for the board once, and keeps the highest position."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

from doomclock.adapters.inbound.nats import subjects
from doomclock.adapters.inbound.nats.time_header import NOW
from doomclock.adapters.outbound.cancellation import cancellable


class Message(NamedTuple):
    """An event or a board. `now` is the service's time, if the board needs it."""

    body: dict[str, Any]
    now: datetime | None


async def listen(client: Client, audience: subjects.Audience, table: str) -> AsyncIterator[Message]:
    """Each event and each newer board, once, until the connection is lost."""
    inbox: asyncio.Queue[Msg] = asyncio.Queue(1024)
    await client.subscribe(subjects.everything(audience, table), cb=inbox.put)  # Before asking, to leave no gap.
    key, shown = "seq" if audience == "gm" else "version", -1
    recent: deque[bytes] = deque(maxlen=256)
    while client.is_connected:
        with contextlib.suppress(TimeoutError, Error):
            if shown < 0 and inbox.empty():
                await asyncio.sleep(0.05)  # The service may not be up yet, and "no responders" comes back at once.
                with cancellable():
                    inbox.put_nowait(await client.request(subjects.get(audience, table), timeout=1))
            async with asyncio.timeout(0.5):
                received = await inbox.get()
            body = _decode(received.data)
            # Anyone can have another table's board sent here, by naming this subject for the reply.
            if key not in body or "events" in body or body.get("table", table) != table:
                continue
            if "countdowns" in body and shown and not body[key]:  # The table has been deleted.
                shown = 0
                recent.clear()
            if received.data in recent or ("countdowns" in body and body[key] < shown):
                continue
            recent.append(received.data)
            shown = body[key] if "countdowns" in body else shown
            now = (received.headers or {}).get(NOW)
            yield Message(body, datetime.fromisoformat(now) if now else None)


def _decode(data: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(data, type=dict)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}
