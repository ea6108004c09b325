"""One connection to obs-websocket 5, on which whatever goes wrong is a refusal in the GM's words."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Any

import simpleobsws  # type: ignore[import-untyped]
import websockets

from doomclock.adapters.outbound.cancellation import cancellable
from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 5
Data = dict[str, Any]

_CONFIG_EVENTS, _OUTPUT_EVENTS = 1 << 1, 1 << 6
_WRONG_PASSWORD, _KICKED = 4009, 4011
_LONGEST_CHANGE = 60
_SETTINGS = "in OBS, under Tools, WebSocket Server Settings"


class Declined(Refused):
    """OBS answered, and said no."""

    def __init__(self, message: str) -> None:
        super().__init__("wrong_state", message)


class WrongPassword(Refused):
    def __init__(self) -> None:
        super().__init__("forbidden", f"OBS does not accept the password. It is shown {_SETTINGS}.")


class Kicked(Refused):
    """Someone in OBS ended the session, after which the protocol forbids connecting again unasked."""

    def __init__(self) -> None:
        super().__init__("forbidden", "The link was ended from OBS's side. Connect again when you want it.")


class Client:
    """`settled` is clear while OBS changes its scene collection, when a request can crash it."""

    def __init__(self, socket: simpleobsws.WebSocketClient) -> None:
        self._socket = socket
        self.settled = asyncio.Event()
        self.settled.set()

    async def ask(self, request: str, **data: object) -> Data:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_CHANGE):
                await self.settled.wait()
        try:
            with cancellable():
                response = await self._socket.call(simpleobsws.Request(request, data or None), TIMEOUT)
        except (simpleobsws.MessageTimeout, simpleobsws.NotIdentifiedError, websockets.WebSocketException):
            raise Refused("unavailable", "OBS has stopped answering.") from None
        if not response.ok():
            raise Declined(f"OBS declined {request}: {response.requestStatus.comment or response.requestStatus.code}")
        return dict(response.responseData or {})


@contextlib.asynccontextmanager
async def connected(
    url: str, password: str, on_event: Callable[[str, Data], None], on_close: Callable[[], None]
) -> AsyncIterator[Client]:
    async def received(event: str, data: Data | None) -> None:
        if event == "CurrentSceneCollectionChanging":
            client.settled.clear()
        elif event == "CurrentSceneCollectionChanged":
            client.settled.set()
        on_event(event, data or {})

    def closed(_: object) -> None:
        client.settled.set()
        on_close()

    wanted = simpleobsws.IdentificationParameters(eventSubscriptions=_CONFIG_EVENTS | _OUTPUT_EVENTS)
    socket = simpleobsws.WebSocketClient(url, password, wanted)
    client = Client(socket)
    socket.register_event_callback(received)
    try:
        # The library's own `connect` would go through the system's web proxy, which cannot reach OBS.
        socket.ws = await websockets.connect(
            url,
            subprotocols=[websockets.Subprotocol("obswebsocket.msgpack")],
            proxy=None,
            open_timeout=TIMEOUT,
            close_timeout=1,
            max_size=2**24,
        )
    except (OSError, ValueError, websockets.WebSocketException):
        raise Refused(
            "unavailable", f"OBS does not answer at {url}. Start it, and enable its server {_SETTINGS}."
        ) from None
    socket.ws_open, socket.recv_task = True, asyncio.create_task(socket._ws_recv_task())
    identified = asyncio.create_task(socket.wait_until_identified(TIMEOUT))
    try:
        await asyncio.wait([socket.recv_task, identified], return_when=asyncio.FIRST_COMPLETED)
        if socket.ws.close_code == _WRONG_PASSWORD:
            raise WrongPassword
        if not socket.is_identified():
            raise Refused("unavailable", f"What answers at {url} is not OBS 28 or later.")
        socket.recv_task.add_done_callback(closed)
        yield client
    finally:
        kicked = socket.ws.close_code == _KICKED
        identified.cancel()
        await socket.disconnect()
        if kicked:
            raise Kicked
