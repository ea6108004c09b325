"""The audience: a NATS listener that starts on each server, and an overlay on each worker.

They ask for a board only when they connect, so any other that they hold was pushed to them.
"""

import asyncio
import contextlib
from typing import Any

from msgspec.json import decode
from nats.aio.msg import Msg
from nats.errors import Error
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import WebSocketException

from benchmarks.cluster import Process, Server
from benchmarks.faults.clients import TABLES, request
from benchmarks.faults.rig import Rig, Worker
from doomclock.adapters.outbound.files.location import NatsAccess
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect

Board = dict[str, Any]
View = tuple[str, str]  # An audience and a table.


class Listener:
    """Keeps the highest `seq` or `version` of each board."""

    def __init__(self, name: str, through: Process, audiences: tuple[str, ...]) -> None:
        self.name = name
        self.through = through
        self.boards: dict[View, Board] = {(audience, table): {} for audience in audiences for table in TABLES}

    def hear(self, board: Board) -> None:
        audience, key = ("gm", "seq") if "seq" in board else ("public", "version")
        if board[key] > self.boards[audience, board["table"]].get(key, -1):
            self.boards[audience, board["table"]] = board


class Audience:
    def __init__(self, rig: Rig) -> None:
        self._on_nats = {s: Listener(f"the listener from {s.name}", s, ("gm", "public")) for s in rig.cluster.servers}
        self._overlays = {w: Listener(f"the overlay on {w.name}", w, ("public",)) for w in rig.workers}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for server, listener in self._on_nats.items():
                group.create_task(_subscribe(listener, server))
            for worker, listener in self._overlays.items():
                for table in TABLES:
                    group.create_task(_watch(listener, worker, table))

    def behind(self, truth: dict[View, Board], cut_off: list[Process]) -> list[str]:
        return [
            f"{listener.name} lacks the final {audience} board of {table}"
            for listener in (*self._on_nats.values(), *self._overlays.values())
            for (audience, table), board in listener.boards.items()
            if board != truth[audience, table] and listener.through not in cut_off
        ]


async def _subscribe(listener: Listener, server: Server) -> None:
    connected = asyncio.Event()
    connected.set()

    async def on_reconnect() -> None:
        connected.set()

    async def on_board(message: Msg) -> None:
        listener.hear(decode(message.data))

    client = await connect(server.url, NatsAccess(), name=listener.name, on_reconnect=on_reconnect)
    try:
        await client.subscribe("doomclock.*.*.board", cb=on_board)
        while await connected.wait():
            connected.clear()
            for audience, table in listener.boards:
                board: Board = {}
                while "table" not in board:
                    await asyncio.sleep(0.05)
                    with contextlib.suppress(Error):
                        board = decode((await request(client, f"doomclock.get.{audience}.{table}", b"", 2, None)).data)
                listener.hear(board)
    finally:
        await disconnect(client)


async def _watch(listener: Listener, worker: Worker, table: str) -> None:
    url = f"ws://{worker.address}/api/tables/{table}/live"
    while True:
        with contextlib.suppress(OSError, WebSocketException):
            async with open_socket(url, proxy=None, close_timeout=0) as socket:
                async for frame in socket:
                    listener.hear(decode(frame)["board"])
        await asyncio.sleep(0.2)
