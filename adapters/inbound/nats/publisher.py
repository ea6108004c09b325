"""Publishes each change to its audiences, and the current boards again when listeners may have missed some."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from msgspec.json import encode
from nats.aio.client import Client
from nats.errors import Error, MaxPayloadError

from doomclock.adapters.application.service import Service
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.inbound.nats import subjects
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import UnreadableRecord
from doomclock.projections.boards.gm import Board, EventJson

log = logging.getLogger("doomclock.nats")
# Listeners come back in their own time, and most clients wait two seconds between tries.
REPEAT_AFTER = (0.0, 1.0, 2.0, 5.0)


async def publish_changes(client: Client, changes: AsyncIterator[Change], *, confirm: bool) -> None:
    """With `confirm`, a change has reached the server before the store is told that it is handled."""
    async for change in changes:
        if not client.is_connected:  # `repeat_boards` follows the reconnection.
            continue
        with contextlib.suppress(Error):
            if change.airs:
                await _publish(client, "public", change.public_board, change.public_events)
            await _publish(client, "gm", change.gm_board, change.gm_events)
            if confirm:
                await client.flush(timeout=1)


async def repeat_boards(client: Client, service: Service, connected: asyncio.Event) -> None:
    """Send every table's boards a few times over, each time that `connected` is set."""
    while await connected.wait():
        connected.clear()
        try:
            tables = await service.store.tables()
            for pause in REPEAT_AFTER:
                await asyncio.sleep(pause)
                for table in tables:
                    await _repeat(client, service, table)
                if connected.is_set():
                    break
        except (Refused, Error) as error:
            log.warning("the boards cannot be sent again yet", extra={"cause": str(error)})
            await asyncio.sleep(1)
            connected.set()


async def _repeat(client: Client, service: Service, table: str) -> None:
    await asyncio.sleep(0)  # Reading SQLite never yields, and commands must not wait for a thousand tables.
    with contextlib.suppress(UnreadableRecord):
        await _publish(client, "gm", await service.queries.board(table), [])
        if (board := await service.queries.board(table, in_public=True))["version"]:  # Else even the table is a secret.
            await _publish(client, "public", board, [])


async def _publish(client: Client, audience: subjects.Audience, board: Board, events: list[EventJson]) -> None:
    table = board["table"]
    messages = [(subjects.event(audience, table, event["type"]), event) for event in events]
    for subject, message in [*messages, (subjects.board(audience, table), board)]:
        try:
            await client.publish(subject, encode(message))
        except MaxPayloadError:
            log.warning("a message is larger than the NATS server's max_payload", extra={"subject": subject})
