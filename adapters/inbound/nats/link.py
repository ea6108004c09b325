"""The service's side of NATS: finding or starting a server, answering on it, and publishing to it."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any
from urllib.parse import quote

from nats.aio.client import Client
from nats.errors import Error

from doomclock.adapters.application import subscription
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.deadlines import Deadlines
from doomclock.adapters.inbound import sockets
from doomclock.adapters.inbound.nats import local_server, responder, subjects
from doomclock.adapters.inbound.nats.publisher import Publisher
from doomclock.adapters.outbound.files.location import NatsAccess
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect
from doomclock.adapters.outbound.stores.jetstream import JetStreamStore
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.nats")
_SHARED = (
    "Anyone on this NATS account is a GM, and sees every secret. docs/reference/nats.md shows how to limit viewers."
)


@contextlib.asynccontextmanager
async def server(url: str | None, port: int, token: str, notify: Callable[[str], None]) -> AsyncIterator[str | None]:
    """The URL that was given, or else that of a server which runs for as long as this does. None if there is none."""
    if url:
        notify(_SHARED)
        yield url
    elif binary := local_server.find_binary():
        async with local_server.running(binary, port, token) as found:
            if port not in (0, found):
                notify(f"Port {port} is taken, so NATS is on {found}.")
            yield f"nats://gm:{quote(token, safe='')}@{sockets.LOOPBACK}:{found}"
    else:
        notify(local_server.HOW_TO_INSTALL)
        yield None


@contextlib.asynccontextmanager
async def joined(
    url: str,
    access: NatsAccess,
    broadcast: Broadcast,
    deadlines: Deadlines,
    start: Callable[[AsyncExitStack, Coroutine[Any, Any, None]], None],
    only_table: str | None,
) -> AsyncIterator[Client]:
    """Yields the connection that carries commands and changes. `start` runs a feed until a stack is left."""
    service, connected = broadcast.service, asyncio.Event()
    connected.set()

    async def on_reconnect() -> None:
        log.info("NATS is back")
        connected.set()

    async with AsyncExitStack() as stack:
        client = await connect(url, access, name="doomclock", on_reconnect=on_reconnect)
        stack.push_async_callback(disconnect, client)
        public = await connect(url, access, name="doomclock public")
        stack.push_async_callback(disconnect, public)
        if only_table:
            await _require_unused(client, only_table)
        changes = await subscription.follow(service, shared=True)
        publisher = Publisher(client, broadcast)
        start(stack, publisher.publish_changes(changes, confirm=isinstance(service.store, JetStreamStore)))
        start(stack, publisher.publish_held())
        start(stack, publisher.repeat_boards(connected))
        stack.push_async_callback(asyncio.sleep, 0.05)  # The last commands' boards go out before the publisher stops.
        async with responder.responding(client, public, responder.Answers(service, deadlines, client), only_table):
            yield client


async def _require_unused(client: Client, table: str) -> None:
    with contextlib.suppress(Error):
        if b'"seq":0,' not in (await client.request(subjects.get("gm", table), timeout=2)).data:
            raise Refused("conflict", f'A service on this NATS server has a table "{table}": choose another name.')
