"""Calls to JetStream through nats-py, each tried until it is answered or the time is up."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Container
from functools import partial
from typing import Any, NamedTuple, TypeVar

from nats.aio.client import Client
from nats.errors import Error, NoRespondersError
from nats.js.api import Header
from nats.js.errors import APIError, NoStreamResponseError

from doomclock.adapters.outbound.cancellation import cancellable
from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 3.5
FIRST_TIMEOUT = 3.0
ATTEMPT = 1.0
PAUSE = 0.05
NO_MESSAGE = 10037
WRONG_POSITION = (10071, 10164)
_HEADROOM = 256  # nats-py checks a payload's size without its headers, and the server hangs up for good on too much.
_MOST_SUBJECTS = 100_000  # What the server gives in one answer.
_SILENCE = "no answer, as in a failover or with no quorum"
_NO_LEADER = "JetStream has no leader, or is not enabled for this account"

T = TypeVar("T")


class Message(NamedTuple):
    """`position` is JetStream's sequence, which counts the messages of every subject in the stream."""

    subject: str
    position: int
    headers: dict[str, str]
    data: bytes


class Transient(Exception):
    """An attempt failed, or its outcome is unknown. Another may succeed."""


class Api:
    def __init__(self, client: Client, address: str, started: float) -> None:
        self.client = client
        self.js = client.jetstream(timeout=ATTEMPT)
        self._address = address
        self._started = started

    def unavailable(self, cause: str) -> Refused:
        return Refused("unavailable", f"The store {self._address} {cause}.")

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of the first attempt that does not raise `Transient`."""
        cause = _SILENCE
        try:
            async with asyncio.timeout(self._timeout()):
                while True:
                    try:
                        return await attempt()
                    except Transient as failure:
                        cause = str(failure)
                    await asyncio.sleep(PAUSE)
        except TimeoutError:
            raise self.unavailable(f"is not available: {cause}") from None

    async def call(self, method: Callable[..., Awaitable[T]], /, *arguments: Any, **options: Any) -> T:
        """One attempt at a method of `js`."""
        if self.client.is_closed:
            raise self.unavailable(f"is no longer connected: {self.client.last_error or 'it was closed'}")
        if not self.client.is_connected:  # The client would keep the request, and send it long after we gave up.
            raise Transient("no server can be reached")
        try:
            with cancellable():
                return await method(*arguments, **options)
        except APIError as error:
            raise Transient(error.description or _NO_LEADER) from error
        except (NoRespondersError, NoStreamResponseError):
            raise Transient(_NO_LEADER) from None
        except (Error, OSError):
            complaint = str(self.client.last_error)  # A permission that is lacking shows only here.
            raise Transient(complaint if "permissions violation" in complaint.lower() else _SILENCE) from None
        except (KeyError, TypeError, ValueError):
            raise Transient("something other than JetStream answers on its subjects") from None

    async def call_unless(
        self, codes: Container[int | None], method: Callable[..., Awaitable[T]], /, *arguments: Any, **options: Any
    ) -> T | None:
        """As `call`, but an error that has one of the `codes` gives None."""
        try:
            return await self.call(method, *arguments, **options)
        except Transient as failure:
            if isinstance(failure.__cause__, APIError) and failure.__cause__.err_code in codes:
                return None
            raise

    async def publish(self, subject: str, data: bytes, headers: dict[str, str], *, after: int | None) -> int | None:
        """One attempt to store a message, provided that the last on its subject is at `after`. Gives its position."""
        if len(data) + _HEADROOM > self.client.max_payload:
            raise self.unavailable(f"cannot take {len(data):,} bytes at once: raise the server's max_payload")
        if after is not None:
            headers = {**headers, Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(after)}
        ack = await self.call_unless(WRONG_POSITION, self.js.publish, subject, data, headers=headers or None)
        return ack.seq if ack else None

    async def last(self, stream: str, subject: str) -> Message | None:
        return await self._get(stream, subject=subject)

    async def next(self, stream: str, subject: str, after: int) -> Message | None:
        return await self._get(stream, seq=after + 1, subject=subject, next=True)

    async def subjects(self, stream: str, pattern: str) -> list[str]:
        info = await self.retry(partial(self.call, self.js.stream_info, stream, pattern))
        if len(subjects := info.state.subjects or {}) >= _MOST_SUBJECTS:
            raise self.unavailable(
                f"has more than {_MOST_SUBJECTS:,} subjects like {pattern}, which is too many to list"
            )
        return sorted(subjects)

    def _timeout(self) -> float:
        """A process that runs one command has five seconds in all, so its first calls share one wait."""
        age = time.monotonic() - self._started
        return max(FIRST_TIMEOUT - age, ATTEMPT) if age < 5 else TIMEOUT

    async def _get(self, stream: str, **which: Any) -> Message | None:
        """Only the stream's leader answers this call, where any replica may answer a direct get."""
        found = await self.call_unless([NO_MESSAGE], self.js.get_msg, stream, direct=False, **which)
        return Message(found.subject or "", found.seq or 0, found.headers or {}, found.data or b"") if found else None
