"""A WebSocket connection, with a limit on what its client sends and a short way to write to it."""

from collections.abc import Iterator
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import OPEN

from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound.http.viewer import TRY_AGAIN_LATER, WRITE_AT_ONCE

FRAMES_A_SECOND, FRAMES_AT_ONCE = 20, 100
_SLICE = 2048


def slices(data: bytes) -> Iterator[bytes]:
    """The parsers turn all that they are given into objects, so the limits are checked between slices."""
    return (data[start : start + _SLICE] for start in range(0, len(data), _SLICE))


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
        for piece in slices(data):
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
        return self._abort_soon()

    def send_keepalive_ping(self) -> None:
        super().send_keepalive_ping()
        self._abort_soon()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._abort_soon()

    def _abort_soon(self) -> None:
        """A transport that is closed waits for ever for a client that does not read."""
        if self.transport.is_closing():
            self.loop.call_later(1, self.transport.abort)
