"""One WebSocket: what it is sent, and what it may send.

A viewer who is keeping up is written to at once. Any other has a backlog and a task of its own, and slows nobody.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import datetime

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.frames import Frame
from doomclock.domain.kernel.context import timestamp
from doomclock.domain.kernel.principal import VIEWER
from doomclock.domain.kernel.refusal import Refused

MAX_FRAME_BYTES = 4096
BACKLOG = 128  # Every frame holds the whole board, so a viewer that falls further behind loses only animations.
WRITE_AT_ONCE = "doomclock.write_at_once"  # An ASGI extension, which `LiveConnection` provides.
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


class ClientMessage(msgspec.Struct, forbid_unknown_fields=True):
    """A GM's token asks for the GM's board, and a seat's for the public one with no delay. `ping` asks for a `pong`."""

    token: str | None = None
    ping: bool = False


class Viewer:
    def __init__(self, socket: WebSocket, deadline: asyncio.Timeout) -> None:
        self.socket = socket
        self.principal = VIEWER
        self.seat_token: str | None = None
        self.refusal = Refused("forbidden", "")
        self._deadline = deadline
        self._backlog: deque[Frame] = deque(maxlen=BACKLOG)
        self._due = asyncio.Event()
        self._stale_until = 0
        self._keeping_up = False  # Never true of the GM's board, whose seat is checked before each frame.
        self._write_at_once = socket.scope["extensions"][WRITE_AT_ONCE]["write"]

    def offer(self, frame: Frame) -> None:
        if not (self._keeping_up and frame.position > self._stale_until and self._write_at_once(frame.framed)):
            self._backlog.append(frame)
            self._keeping_up = False
            self._due.set()

    def dismiss(self, refusal: Refused) -> None:
        """Have the socket closed, by ending the deadline that it is served under."""
        self.refusal = refusal
        with contextlib.suppress(RuntimeError):  # It has already ended.
            self._deadline.reschedule(0)

    async def attend(self, greeting: Callable[[], Awaitable[Frame]], clock: Callable[[], datetime]) -> str:
        """Send a greeting and then each frame that is offered, until the client sends a token."""
        self._backlog.clear()
        await self._greet(greeting)
        sending = asyncio.create_task(self._send_the_backlog(greeting))
        try:
            return await self.next_token(clock)
        finally:
            self._keeping_up = False
            sending.cancel()

    async def next_token(self, clock: Callable[[], datetime]) -> str:
        while (received := await self.socket.receive())["type"] == "websocket.receive":
            data = received.get("text") or received.get("bytes") or ""
            if data in ("00", b"00", b"\x00"):  # How Companion's WebSocket module keeps a connection alive.
                continue
            try:
                message = msgspec.json.decode(data, type=ClientMessage)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise Refused("bad_command", 'Send {"token": …} or {"ping": true}. Commands go by POST.') from None
            if message.token is not None:
                return message.token
            if message.ping:
                await self.socket.send_text(msgspec.json.encode({"pong": True, "now": timestamp(clock())}).decode())
        raise WebSocketDisconnect

    async def _greet(self, greeting: Callable[[], Awaitable[Frame]]) -> None:
        frame = await greeting()
        self._stale_until = frame.position
        await self.socket.send_text(frame.text)

    async def _send_the_backlog(self, greeting: Callable[[], Awaitable[Frame]]) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            try:
                while True:
                    self._keeping_up = not (self.principal.sees_secrets or self._due.is_set())
                    await self._due.wait()
                    self._due.clear()
                    while self._backlog:
                        await self._send_the_next(greeting)
            except Refused as refusal:
                self.dismiss(refusal)

    async def _send_the_next(self, greeting: Callable[[], Awaitable[Frame]]) -> None:
        if len(self._backlog) == BACKLOG:  # Frames have been lost, and a correction may have been among them.
            self._backlog.clear()
            frame = await greeting()
            self._stale_until = frame.position
        elif self._is_stale(frame := self._backlog.popleft()):
            return
        if self.principal.sees_secrets and self.seat_token:  # No secret that follows a revocation may reach the seat.
            await access.identify(self.socket, self.seat_token)
        await self.socket.send_text(frame.text)

    def _is_stale(self, frame: Frame) -> bool:
        """The greeting may be ahead of the feed. Under a grace, though, a board can change within one version."""
        return frame.position < self._stale_until or (frame.position == self._stale_until and not frame.held)


async def turn_away(socket: WebSocket, refusal: Refused) -> None:
    code = TRY_AGAIN_LATER if refusal.code in ("unavailable", "too_many") else POLICY_VIOLATION
    await socket.close(code, refusal.message.encode()[:120].decode(errors="ignore"))
