"""Boards over WebSocket.

A viewer who is keeping up is written to at once. Any other has a backlog and a task of its own, and slows nobody.
"""

import asyncio
import contextlib
from collections import deque
from typing import NamedTuple

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets import frames

from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.seats import Seats
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.inbound.http import access
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards.gm import Board, EventJson

MAX_VIEWERS = 4096
MAX_FRAME_BYTES = 4096
BACKLOG = 128  # Every frame holds the whole board, so a viewer that falls further behind loses only animations.
SEATS_CHECKED_EVERY = 0.25  # Seconds.
WRITE_AT_ONCE = "doomclock.write_at_once"  # An ASGI extension, which `LiveConnection` provides.
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


class ClientMessage(msgspec.Struct, forbid_unknown_fields=True):
    """A GM's token asks for the GM's board, and any seat's to be closed on its revocation. `ping` asks for a `pong`."""

    token: str | None = None
    ping: bool = False


class Frame(NamedTuple):
    """`framed` is the text as it goes on the wire, which is the same for every viewer."""

    position: int
    text: str
    framed: bytes


def frame(board: Board, events: list[EventJson]) -> Frame:
    body = msgspec.json.encode({"board": board, "events": events})
    framed = frames.Frame(frames.Opcode.TEXT, body).serialize(mask=False)
    return Frame(board.get("seq") or board.get("version", 0), body.decode(), framed)


class Viewer:
    def __init__(self, socket: WebSocket, table: str) -> None:
        self.gm = False
        self.seat_token: str | None = None
        self._in_doubt = False
        self._socket = socket
        self._table = table
        self._backlog: deque[Frame] = deque(maxlen=BACKLOG)
        self._due = asyncio.Event()
        self._shown = 0
        self._keeping_up = False  # Never true of the GM's board, whose seat is checked before each frame.
        self._write_at_once = socket.scope["extensions"][WRITE_AT_ONCE]["write"]

    def offer(self, news: Frame) -> None:
        if self._keeping_up and news.position > self._shown and self._write_at_once(news.framed):
            self._shown = news.position
        else:
            self._backlog.append(news)
            self._wake()

    def doubt(self) -> None:
        self._in_doubt = True
        self._wake()

    def _wake(self) -> None:
        self._keeping_up = False
        self._due.set()

    async def attend(self) -> None:
        """Until the client leaves. Each token that it sends starts the sending afresh, with a board."""
        while True:
            self._backlog.clear()
            self._shown = await self._greet()
            sending = asyncio.create_task(self._send_the_backlog())
            try:
                token = await self._next_token()
            finally:
                self._keeping_up = False
                sending.cancel()
            principal = await access.identify(self._socket, token)
            self.gm, self.seat_token = principal.sees_secrets, token if principal.seat else None

    async def _greet(self) -> int:
        service = access.site(self._socket).service
        greeting = frame(await (service.queries.board if self.gm else service.queries.public_board)(self._table), [])
        await self._socket.send_text(greeting.text)
        return greeting.position

    async def _send_the_backlog(self) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            try:
                while True:
                    self._keeping_up = not (self.gm or self._due.is_set())
                    await self._due.wait()
                    self._due.clear()
                    if self._in_doubt:
                        await self._check_the_seat()
                    while self._backlog:
                        if (news := self._backlog.popleft()).position > self._shown:
                            if self.gm:  # No secret that follows a revocation may reach the seat.
                                await self._check_the_seat()
                            self._shown = news.position
                            await self._socket.send_text(news.text)
            except Refused as refusal:
                await _turn_away(self._socket, refusal)

    async def _check_the_seat(self) -> None:
        self._in_doubt = False
        if self.seat_token:
            await access.identify(self._socket, self.seat_token)

    async def _next_token(self) -> str:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            try:
                message = msgspec.json.decode(received.get("text") or received.get("bytes") or "", type=ClientMessage)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise Refused("bad_command", 'Send {"token": …} or {"ping": true}. Commands go by POST.') from None
            if message.token is not None:
                return message.token
            if message.ping:
                await self._socket.send_text('{"pong":true}')
        raise WebSocketDisconnect


class Audience:
    """Everyone who is watching through this worker."""

    def __init__(self) -> None:
        self._viewers: dict[str, set[Viewer]] = {}
        self._count = 0

    def show(self, change: Change) -> None:
        """Each audience's frame is encoded once, however many it goes to."""
        viewers = self._viewers.get(change.table, ())
        if (public := [viewer for viewer in viewers if not viewer.gm]) and change.airs:
            _offer(public, frame(change.public_board, change.public_events))
        if gms := [viewer for viewer in viewers if viewer.gm]:
            _offer(gms, frame(change.gm_board, change.gm_events))

    async def watch_seats(self, store: Store) -> None:
        """Closes the pages of revoked seats. It asks the store, since any process may have revoked one."""

        async def check(table: str, token: str, viewers: list[Viewer]) -> None:
            with contextlib.suppress(Refused):  # A failing store revokes nothing.
                if not await Seats(store, table).holder(token):
                    for viewer in viewers:
                        viewer.doubt()

        while True:
            await asyncio.sleep(SEATS_CHECKED_EVERY)
            seated: dict[tuple[str, str], list[Viewer]] = {}
            for table, viewers in self._viewers.items():
                for viewer in viewers:
                    if viewer.seat_token:
                        seated.setdefault((table, viewer.seat_token), []).append(viewer)
            await asyncio.gather(*(check(*seat, viewers) for seat, viewers in seated.items()))

    async def admit(self, socket: WebSocket) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await socket.accept()
            try:
                await self._seat(socket, access.table_of(socket))
            except Refused as refusal:
                await _turn_away(socket, refusal)

    async def _seat(self, socket: WebSocket, table: str) -> None:
        if self._count >= MAX_VIEWERS:
            raise Refused("too_many", f"This worker has its limit of {MAX_VIEWERS:,} viewers.")
        viewer = Viewer(socket, table)
        self._viewers.setdefault(table, set()).add(viewer)
        self._count += 1
        try:
            await viewer.attend()
        finally:
            self._count -= 1
            self._viewers[table].discard(viewer)
            if not self._viewers[table]:
                del self._viewers[table]


async def _turn_away(socket: WebSocket, refusal: Refused) -> None:
    code = TRY_AGAIN_LATER if refusal.code in ("unavailable", "too_many") else POLICY_VIOLATION
    await socket.close(code, refusal.message.encode()[:120].decode(errors="ignore"))


def _offer(viewers: list[Viewer], news: Frame) -> None:
    for viewer in viewers:
        viewer.offer(news)
