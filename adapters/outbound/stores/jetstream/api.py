"""Requests to JetStream, each tried until it is answered or the time is up.

nats-py's own JetStream client is not used: it reads from any replica, and its consumers sleep through a restart.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Container
from functools import partial
from typing import Any, NamedTuple, TypeVar

import msgspec
from nats.aio.client import Client
from nats.errors import Error, NoRespondersError

from doomclock.adapters.outbound.nats_client.connection import request
from doomclock.domain.kernel.refusal import Refused

PATIENCE = 3.5
FIRST_PATIENCE = 3.0
ATTEMPT = 1.0
PAUSE = 0.05
NO_MESSAGE = 10037
WRONG_POSITION = (10071, 10164)
_HEADROOM = 256  # nats-py checks a payload's size without its headers, and the server hangs up for good on too much.
_SILENCE = "no answer, as in a failover or with no quorum"

T = TypeVar("T")
Json = dict[str, Any]


class Message(NamedTuple):
    """`position` is JetStream's sequence, which counts the messages of every subject in the stream."""

    subject: str
    position: int
    headers: dict[str, str]
    data: bytes


class Setback(Exception):
    """An attempt came to nothing, or to nothing that is known. Another may do better."""


class Api:
    def __init__(self, client: Client, address: str, started: float) -> None:
        self.client = client
        self._address = address
        self._started = started

    def unavailable(self, cause: str) -> Refused:
        return Refused("unavailable", f"The store {self._address} {cause}.")

    async def persist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of the first attempt that meets no setback."""
        cause = _SILENCE
        try:
            async with asyncio.timeout(self._patience()):
                while True:
                    try:
                        return await attempt()
                    except Setback as setback:
                        cause = str(setback)
                    await asyncio.sleep(PAUSE)
        except TimeoutError:
            raise self.unavailable(f"is not available: {cause}") from None

    async def ask(self, endpoint: str, body: Json | None = None, *, unless: Container[int] = ()) -> Json:
        """One attempt at a call to the API. An error whose code is in `unless` gives an empty answer."""
        return await self._request(f"$JS.API.{endpoint}", msgspec.json.encode(body) if body else b"", None, unless)

    async def publish(self, subject: str, data: bytes, headers: dict[str, str], *, after: int | None) -> int | None:
        """One attempt to store a message, provided that the last on its subject is at `after`. Gives its position."""
        if len(data) + _HEADROOM > self.client.max_payload:
            raise self.unavailable(f"cannot take {len(data):,} bytes at once: raise the server's max_payload")
        if after is not None:
            headers = {**headers, "Nats-Expected-Last-Subject-Sequence": str(after)}
        return (await self._request(subject, data, headers or None, WRONG_POSITION)).get("seq")

    async def last(self, stream: str, subject: str) -> Message | None:
        return await self._get(stream, {"last_by_subj": subject})

    async def next(self, stream: str, subject: str, after: int) -> Message | None:
        return await self._get(stream, {"seq": after + 1, "next_by_subj": subject})

    async def subjects(self, stream: str, pattern: str) -> list[str]:
        found: list[str] = []
        while True:
            which = {"subjects_filter": pattern, "offset": len(found)}
            page = await self.persist(partial(self.ask, f"STREAM.INFO.{stream}", which))
            found += (subjects := page["state"].get("subjects") or ())
            if not subjects or len(found) >= page.get("total", 0):
                return sorted(set(found))

    def _patience(self) -> float:
        """A process that runs one command has five seconds in all, so its first calls share one wait."""
        age = time.monotonic() - self._started
        return max(FIRST_PATIENCE - age, ATTEMPT) if age < 5 else PATIENCE

    async def _get(self, stream: str, which: Json) -> Message | None:
        """Only the stream's leader answers this call, where any replica may answer a direct get."""
        answer = await self.ask(f"STREAM.MSG.GET.{stream}", which, unless=[NO_MESSAGE])
        if not answer:
            return None
        stored = msgspec.convert(answer["message"], _Stored)
        fields = (line.partition(":") for line in stored.hdrs.decode(errors="replace").splitlines()[1:])
        return Message(stored.subject, stored.seq, {name: value.strip() for name, _, value in fields}, stored.data)

    async def _request(self, subject: str, data: bytes, headers: dict[str, str] | None, unless: Container[int]) -> Json:
        if self.client.is_closed:
            raise self.unavailable(f"is no longer connected: {self.client.last_error or 'it was closed'}")
        if not self.client.is_connected:  # The client would keep the request, and send it long after we gave up.
            raise Setback("no server can be reached")
        try:
            reply = await request(self.client, subject, data, ATTEMPT, headers)
            answer = msgspec.json.decode(reply.data, type=Json)
        except NoRespondersError:
            raise Setback("JetStream has no leader, or is not enabled for this account") from None
        except (Error, OSError):
            complaint = str(self.client.last_error)  # A permission that is lacking shows only here.
            raise Setback(complaint if subject.lower() in complaint.lower() else _SILENCE) from None
        except msgspec.DecodeError:
            raise Setback(f"something other than JetStream answers on {subject}") from None
        if not (error := answer.get("error")):
            return answer
        if error.get("err_code") in unless:
            return {}
        raise Setback(error["description"])


class _Stored(msgspec.Struct):
    subject: str
    seq: int
    hdrs: bytes = b""
    data: bytes = b""
