"""Limits on what one connection can cost. uvicorn has none before a request is whole, or for WebSocket frames."""

import asyncio
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import OPEN

from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound.http.live import MAX_VIEWERS, TRY_AGAIN_LATER, WRITE_AT_ONCE
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES
from doomclock.domain.kernel.refusal import Code, Refused
from doomclock.projections.boards import replies

MAX_CONNECTIONS = MAX_VIEWERS + 512  # A full house must leave room for the GM.
MAX_UNFINISHED = 256
MAX_HEAD_BYTES = 32 * 1024
MAX_HEADERS = 100
MAX_PIPELINED = 16
PATIENCE = 15.0
FRAMES_A_SECOND, FRAMES_AT_ONCE = 20, 100
_SLICE = 2048  # The parsers turn all that they are given into objects, so the limits are checked between slices.


def _response(status: int, code: Code, message: str) -> bytes:
    body = msgspec.json.encode(replies.refused(Refused(code, message)))
    fields = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
    return f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n{fields}\r\n\r\n".encode() + body


_NOT_HTTP = _response(400, "bad_command", "That is not an HTTP request. This port speaks plain http://, without TLS.")
_TOO_SLOW = _response(408, "bad_command", f"No whole request arrived within {PATIENCE:.0f} seconds.")
_CROWDED = _response(429, "too_many", "Too many connections are open, and this one had waited longest. Connect again.")
_TOO_EAGER = _response(429, "too_many", f"Wait for the answers: at most {MAX_PIPELINED} small requests may be queued.")
_LONG_HEAD = _response(
    431, "too_large", f"A request has at most {MAX_HEADERS} headers, and {MAX_HEAD_BYTES // 1024} KiB before its body."
)


class Lobby:
    """The connections on which it is the client's turn, to send or to read, oldest first.

    A crowd pushes out its own oldest members, so there is always room for a newcomer, who may be the GM.
    """

    def __init__(self) -> None:
        self.waiting: dict[HttpConnection, asyncio.TimerHandle] = {}
        self.unfinished: dict[HttpConnection, None] = {}  # Those that have sent something, and so hold memory.

    def enter(self, connection: "HttpConnection") -> None:
        if connection not in self.waiting:
            unsent = connection.transport.get_write_buffer_size()
            self.waiting[connection] = connection.loop.call_later(PATIENCE, self._time_out, connection, unsent)
        if connection.has_spoken:
            self.unfinished[connection] = None
        if len(self.unfinished) > MAX_UNFINISHED:
            next(iter(self.unfinished)).drop(_CROWDED)

    def leave(self, connection: "HttpConnection") -> None:
        self.unfinished.pop(connection, None)
        if timer := self.waiting.pop(connection, None):
            timer.cancel()

    def _time_out(self, connection: "HttpConnection", unsent: int) -> None:
        self.leave(connection)
        if 0 < connection.transport.get_write_buffer_size() < unsent:  # A slow download is no fault.
            self.enter(connection)
        else:
            connection.drop(_TOO_SLOW)


class HttpConnection(HttpToolsProtocol):
    def __init__(self, lobby: Lobby, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self.has_spoken = False
        self._lobby = lobby
        self._head_bytes = 0
        self._unanswered = 0  # Whole requests.
        self._refusal: bytes | None = None
        self._answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._lobby.enter(self)
        if len(self.connections) > MAX_CONNECTIONS:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._answering:  # uvicorn tells only the last request of a pipeline.
            self._answering.disconnected = True
        super().connection_lost(exc)
        self._take_turns()

    def data_received(self, data: bytes) -> None:
        self.has_spoken = True
        for piece in _slices(data):
            if self._refusal or self not in self.connections:  # It has become a WebSocket.
                break
            self._head_bytes += len(piece)
            super().data_received(piece)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._refusal = self._refusal or _LONG_HEAD
        self._take_turns()

    def on_message_begin(self) -> None:
        queued = sum(_size(cycle) for cycle, _ in self.pipeline)
        if len(self.pipeline) >= MAX_PIPELINED or queued > MAX_HEAD_BYTES:
            self._stop_parsing(_TOO_EAGER)
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) >= MAX_HEADERS:
            self._stop_parsing(_LONG_HEAD)
        super().on_header(name, value)

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        if not self.cycle or len(self.cycle.body) <= MAX_COMMAND_BYTES:  # More than that is refused, whatever it holds.
            super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self._unanswered += 1
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        super().on_response_complete()
        self._lobby.leave(self)
        self._take_turns()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._take_turns()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._take_turns()

    def send_400_response(self, msg: str) -> None:
        self._refusal = self._refusal or _NOT_HTTP

    def drop(self, refusal: bytes) -> None:
        """Close at once. The refusal is left out where it could be taken for the answer to a whole request."""
        self._lobby.leave(self)
        self.connections.discard(self)
        if not self._unanswered and not self.transport.is_closing():
            self.transport.write(refusal)
        self.transport.close()
        if self.transport.get_write_buffer_size() > len(refusal):
            self.transport.abort()
        else:
            self.loop.call_later(1, self.transport.abort)

    def _make_room(self) -> None:
        """A WebSocket that was turned away goes first: uvicorn would wait ten seconds for its goodbye."""
        for other in self.connections:
            if type(other) is LiveConnection and other.close_sent and not other.transport.is_closing():
                return other.transport.abort()
        return next(iter(self._lobby.waiting)).drop(_CROWDED)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _stop_parsing(self, refusal: bytes) -> None:
        self._refusal = refusal
        raise OverflowError  # uvicorn answers whatever a parser's callback raises with `send_400_response`.

    def _take_turns(self) -> None:
        if self not in self.connections:
            self._lobby.leave(self)
        elif self._refusal and self._unanswered <= 0:
            self.drop(self._refusal)
        elif self._unanswered <= 0 or self.flow.write_paused:
            self._lobby.enter(self)
        else:
            self._lobby.leave(self)


class LiveConnection(WebSocketsSansIOProtocol):
    def __init__(self, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._rate = TokenBucket(FRAMES_A_SECOND, FRAMES_AT_ONCE)

    async def run_asgi(self) -> None:
        self.scope["extensions"][WRITE_AT_ONCE] = {"write": self._write_at_once}
        await super().run_asgi()

    def _write_at_once(self, framed: bytes) -> bool:
        """False, with nothing written, if the client is behind or on its way out."""
        transport = self.transport
        if self.conn.state is not OPEN or transport.is_closing() or transport.get_write_buffer_size():
            return False
        transport.write(framed)
        return True

    def data_received(self, data: bytes) -> None:
        for piece in _slices(data):
            if not self.transport.is_closing():
                super().data_received(piece)

    def handle_events(self) -> None:
        """Pings and fragments count too, which the application never sees."""
        if self._rate.allows(len(self.conn.events)):
            return super().handle_events()
        self.conn.events_received()
        self.conn.data_to_send()  # The pongs that it has ready.
        self.conn.fail(TRY_AGAIN_LATER, f"too_many: send at most {FRAMES_A_SECOND} frames a second.")
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.close()
        return self._let_go()

    def send_keepalive_ping(self) -> None:
        super().send_keepalive_ping()
        self._let_go()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._let_go()

    def _let_go(self) -> None:
        """A transport that is closed waits for ever for a client that does not read."""
        if self.transport.is_closing():
            self.loop.call_later(1, self.transport.abort)


def _slices(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _SLICE] for start in range(0, len(data), _SLICE))


def _size(request: RequestResponseCycle) -> int:
    scope = request.scope
    headers = sum(len(name) + len(value) + 100 for name, value in scope["headers"])  # With what Python adds to each.
    return len(scope["raw_path"]) + len(scope["query_string"]) + headers + len(request.body)
