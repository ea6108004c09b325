"""Runs a `nats.micro` service's handlers concurrently, and keeps the audience's requests apart from the GM's."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error

from doomclock.adapters.inbound.nats import subjects

IN_FLIGHT, IN_FLIGHT_PUBLIC = 512, 64
WAITING, WAITING_BYTES = 4096, 16 * 1024 * 1024  # For each subject. nats-py drops what comes beyond that.
LONGEST_QUESTION = 1024


class ConcurrentClient:
    """The client as `nats.micro` sees it. A subscription takes one message at a time, so each gets a task here."""

    def __init__(self, client: Client, public: Client) -> None:
        self._client = client
        self._public = public
        self._subscriptions: list[Subscription] = []
        self._tasks: set[asyncio.Future[None]] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    async def subscribe(self, subject: str, cb: Callable[[Msg], Awaitable[None]], queue: str = "") -> Subscription:
        is_public = subject.startswith(subjects.get("public", ""))
        room = asyncio.Semaphore(IN_FLIGHT_PUBLIC if is_public else IN_FLIGHT)

        def finished(task: asyncio.Future[None]) -> None:
            self._tasks.discard(task)
            room.release()

        async def start(message: Msg) -> None:
            if is_public:  # Anyone may send a megabyte, and it must not be kept while it waits.
                message.data, message.headers = message.data if len(message.data) <= LONGEST_QUESTION else b"", None
            await room.acquire()
            self._tasks.add(task := asyncio.ensure_future(cb(message)))
            task.add_done_callback(finished)

        client = self._public if is_public else self._client
        self._subscriptions.append(
            await client.subscribe(subject, queue, start, pending_msgs_limit=WAITING, pending_bytes_limit=WAITING_BYTES)
        )
        return self._subscriptions[-1]

    async def drain(self) -> None:
        with contextlib.suppress(Error, TimeoutError):
            async with asyncio.timeout(1 if self._client.is_connected else 0):
                for subscription in self._subscriptions:
                    await subscription.drain()  # type: ignore[no-untyped-call]
        await asyncio.gather(*self._tasks, return_exceptions=True)
