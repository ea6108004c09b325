"""The floor for a crowd: the service's own web server, which sends each body posted to it to every WebSocket."""

import asyncio
import sys

import uvloop
from starlette.types import Receive, Scope, Send

from doomclock.adapters.inbound import sockets
from doomclock.adapters.inbound.http.credentials import Credentials
from doomclock.adapters.inbound.http.server import serving
from doomclock.adapters.outbound.stores.memory import MemoryStore

viewers: list[Send] = []


async def broadcast(scope: Scope, receive: Receive, send: Send) -> None:
    received = await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
        viewers.append(send)
        await receive()
        return
    await send({"type": "http.response.start", "status": 204})
    await send({"type": "http.response.body"})
    frame = {"type": "websocket.send", "text": received["body"].decode()}
    for viewer in viewers:
        await viewer(frame)


async def main() -> None:
    with sockets.listen(sockets.LOOPBACK, 0) as listener:
        async with serving(broadcast, listener, Credentials(MemoryStore(), "unused")):
            print(listener.getsockname()[1], flush=True)
            await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    uvloop.run(main())
