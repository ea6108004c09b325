"""Publishes each change to its audiences, and the current boards again when listeners may have missed some."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from datetime import datetime

from msgspec.json import encode
from nats.aio.client import Client
from nats.errors import Error, MaxPayloadError

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.subscription import Change, Removal
from doomclock.adapters.inbound.nats import subjects
from doomclock.adapters.inbound.nats.time_header import time_header
from doomclock.adapters.outbound.cancellation import cancellable
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import UnreadableRecord
from doomclock.projections.boards.gm import Board, EventJson
from doomclock.projections.boards.values import has_running_timer

log = logging.getLogger("doomclock.nats")
# Listeners come back in their own time, and most clients wait two seconds between tries.
REPEAT_AFTER = (0.0, 1.0, 2.0, 5.0)


class Publisher:
    """Workers share the records, and the one that is given a record publishes its events, then or after the grace.

    Every worker publishes the held-back boards, so that none is lost with a worker that dies while it waits.
    """

    def __init__(self, client: Client, broadcast: Broadcast) -> None:
        self._client = client
        self._broadcast = broadcast
        self._held: asyncio.Queue[Airing] = asyncio.Queue()
        self._given: dict[str, set[int]] = {}  # This worker's records that are still waiting.
        broadcast.listeners.append(lambda airing: self._held.put_nowait(airing) if airing.held else None)

    async def publish_changes(self, changes: AsyncIterator[Change | Removal], *, confirm: bool) -> None:
        """With `confirm`, a change has reached the server before the store is told that it is handled."""
        async for change in changes:
            if isinstance(change, Removal):
                continue
            if held := await self._broadcast.holds(change.table):
                self._given.setdefault(change.table, set()).add(change.transition.record.seq)
            if not self._client.is_connected:  # `repeat_boards` follows the reconnection.
                continue
            with contextlib.suppress(Error), cancellable():
                if change.airs and not held:
                    await self._publish("public", change.table, change.public_events, change.public_board)
                events = [each for each in change.gm_events if not (held and each["type"] == Cued.tag())]
                await self._publish("gm", change.table, events, change.gm_board)
                if confirm:
                    await self._client.flush(timeout=1)

    async def publish_held(self) -> None:
        while airing := await self._held.get():
            table, seq = airing.table, airing.waited_for
            given = self._given.get(table, set())
            ours = not seq or seq in given or seq <= self._broadcast.resumed_at.get(table, 0)
            given -= {each for each in given if each <= seq}
            if not self._client.is_connected:
                continue
            with contextlib.suppress(Error):
                if not airing.cues_only:
                    await self._publish("public", table, airing.events if ours else [], airing.board, airing.clock)
                if ours:
                    await self._publish("gm", table, airing.cue_events)

    async def repeat_boards(self, connected: asyncio.Event) -> None:
        """Send every table's boards a few times over, each time that `connected` is set."""
        while await connected.wait():
            connected.clear()
            try:
                tables = await self._broadcast.service.store.tables()
                for pause in REPEAT_AFTER:
                    await asyncio.sleep(pause)
                    for table in tables:
                        await self._repeat(table)
                    if connected.is_set():
                        break
            except (Refused, Error) as error:
                log.warning("the boards cannot be sent again yet", extra={"cause": str(error)})
                await asyncio.sleep(1)
                connected.set()

    async def _repeat(self, table: str) -> None:
        await asyncio.sleep(0)  # Reading SQLite never yields, and commands must not wait for a thousand tables.
        queries = self._broadcast.service.queries
        with contextlib.suppress(UnreadableRecord):
            await self._publish("gm", table, [], await queries.board(table))
            if (airing := await queries.on_air(table)).version:  # Else even the table is a secret.
                await self._publish("public", table, [], airing.board, airing.clock)

    async def _publish(
        self,
        audience: subjects.Audience,
        table: str,
        events: list[EventJson],
        board: Board | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        for event in events:
            await self._send(subjects.event(audience, table, event["type"]), encode(event))
        if board:
            payload, clock = encode(board), clock or self._broadcast.service.clock
            headers = time_header(self._client, payload, clock()) if has_running_timer(board) else None
            await self._send(subjects.board(audience, table), payload, headers)

    async def _send(self, subject: str, payload: bytes, headers: dict[str, str] | None = None) -> None:
        try:
            await self._client.publish(subject, payload, headers=headers)
        except MaxPayloadError:
            log.warning("a message is larger than the NATS server's max_payload", extra={"subject": subject})
