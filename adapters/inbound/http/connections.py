"""Limits on what one HTTP connection can cost. uvicorn has none before a request is whole."""

import asyncio
from http import HTTPStatus
from typing import Any

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from doomclock.adapters.inbound.http.audience import MAX_VIEWERS
from doomclock.adapters.inbound.http.credentials import Credentials, bearer_token
from doomclock.adapters.inbound.http.fair_queue import Client, FairQueue
from doomclock.adapters.inbound.http.live_connection import LiveConnection, slices
from doomclock.adapters.inbound.http.outside import visitor_address
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES
from doomclock.domain.kernel.refusal import Code, Refused
from doomclock.projections.boards import replies

MAX_CONNECTIONS = MAX_VIEWERS + 512  # Requests still find room when every WebSocket is taken.
MAX_UNFINISHED = 256
MAX_HEAD_BYTES = 32 * 1024
MAX_HEADERS = 100
MAX_PIPELINED = 16
TIMEOUT = 15.0


def _response(status: int, code: Code, message: str) -> bytes:
    body = msgspec.json.encode(replies.refused(Refused(code, message)))
    fields = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
    return f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n{fields}\r\n\r\n".encode() + body


_NOT_HTTP = _response(400, "bad_command", "That is not an HTTP request. This port speaks plain http://, without TLS.")
_TOO_SLOW = _response(408, "bad_command", f"No whole request arrived within {TIMEOUT:.0f} seconds.")
_CROWDED = _response(429, "too_many", "Too many connections are open, and this one had waited longest. Connect again.")
_TOO_EAGER = _response(429, "too_many", f"Wait for the answers: at most {MAX_PIPELINED} small requests may be queued.")
_LONG_HEAD = _response(
    431, "too_large", f"A request has at most {MAX_HEADERS} headers, and {MAX_HEAD_BYTES // 1024} KiB before its body."
)


class WaitingConnections:
    """The connections on which it is the client's turn, to send or to read. Each has a time limit."""

    def __init__(self) -> None:
        self.all: FairQueue[HttpConnection] = FairQueue()
        self._unfinished: FairQueue[HttpConnection] = FairQueue()  # They have sent something, and so hold memory.
        self._timers: dict[HttpConnection, asyncio.TimerHandle] = {}

    def enter(self, connection: "HttpConnection") -> None:
        if connection not in self._timers:
            unsent = connection.transport.get_write_buffer_size()
            self._timers[connection] = connection.loop.call_later(TIMEOUT, self._time_out, connection, unsent)
        self.all.add(connection, connection.sender)
        if connection.has_sent:
            self._unfinished.add(connection, connection.sender)
        if len(self._unfinished) > MAX_UNFINISHED:
            self._unfinished.first_to_go().drop(_CROWDED)

    def leave(self, connection: "HttpConnection") -> None:
        self.all.discard(connection)
        self._unfinished.discard(connection)
        if timer := self._timers.pop(connection, None):
            timer.cancel()

    def _time_out(self, connection: "HttpConnection", unsent: int) -> None:
        self.leave(connection)
        if 0 < connection.transport.get_write_buffer_size() < unsent:  # A slow download is no fault.
            self.enter(connection)
        else:
            connection.drop(_TOO_SLOW)


class HttpConnection(HttpToolsProtocol):
    def __init__(self, waiting: WaitingConnections, credentials: Credentials, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self.has_sent = False
        self.sender = Client("")
        self._waiting = waiting
        self._credentials = credentials
        self._head_bytes = 0
        self._unanswered = 0  # Whole requests.
        self._refusal: bytes | None = None
        self._answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.sender = self._sender({})
        self._waiting.enter(self)
        if len(self.connections) > MAX_CONNECTIONS:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._answering:  # uvicorn tells only the last request of a pipeline.
            self._answering.disconnected = True
        super().connection_lost(exc)
        self._update_waiting()

    def data_received(self, data: bytes) -> None:
        self.has_sent = True
        for piece in slices(data):
            if self._refusal or self not in self.connections:  # It has become a WebSocket.
                break
            self._head_bytes += len(piece)
            super().data_received(piece)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._refusal = self._refusal or _LONG_HEAD
        self._update_waiting()

    def on_message_begin(self) -> None:
        queued = sum(_size(cycle) for cycle, _ in self.pipeline)
        if len(self.pipeline) >= MAX_PIPELINED or queued > MAX_HEAD_BYTES:
            self._stop_parsing(_TOO_EAGER)
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) >= MAX_HEADERS:
            self._stop_parsing(_LONG_HEAD)
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self.sender = self._sender(dict(self.headers))
        super().on_headers_complete()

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
        self._waiting.leave(self)
        self._update_waiting()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._update_waiting()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._update_waiting()

    def send_400_response(self, msg: str) -> None:
        self._refusal = self._refusal or _NOT_HTTP

    def drop(self, refusal: bytes) -> None:
        """Close at once. The refusal is left out where it could be taken for the answer to a whole request."""
        self._waiting.leave(self)
        self.connections.discard(self)
        if not self._unanswered and not self.transport.is_closing():
            self.transport.write(refusal)
        self.transport.close()
        if self.transport.get_write_buffer_size() > len(refusal):
            self.transport.abort()
        else:
            self.loop.call_later(1, self.transport.abort)

    def _sender(self, headers: dict[bytes, bytes]) -> Client:
        token = bearer_token(headers.get(b"authorization", b"").decode("latin-1"))
        if token and self._credentials.seems_valid(token):
            return Client(token, has_token=True)
        forwarded_for = headers.get(b"x-forwarded-for", b"").decode("latin-1")
        return Client(visitor_address(self.client[0] if self.client else "", forwarded_for))

    def _make_room(self) -> None:
        """A WebSocket that was turned away goes first: uvicorn would wait ten seconds for its goodbye."""
        for other in self.connections:
            if type(other) is LiveConnection and other.close_sent and not other.transport.is_closing():
                return other.transport.abort()
        return self._waiting.all.first_to_go().drop(_CROWDED)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _stop_parsing(self, refusal: bytes) -> None:
        self._refusal = refusal
        raise OverflowError  # uvicorn answers whatever a parser's callback raises with `send_400_response`.

    def _update_waiting(self) -> None:
        if self not in self.connections:
            self._waiting.leave(self)
        elif self._refusal and self._unanswered <= 0:
            self.drop(self._refusal)
        elif self._unanswered <= 0 or self.flow.write_paused:
            self._waiting.enter(self)
        else:
            self._waiting.leave(self)


def _size(request: RequestResponseCycle) -> int:
    scope = request.scope
    headers = sum(len(name) + len(value) + 100 for name, value in scope["headers"])  # With what Python adds to each.
    return len(scope["raw_path"]) + len(scope["query_string"]) + headers + len(request.body)
