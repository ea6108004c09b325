"""A thousand viewers of one table, and a thousand tables with a viewer each. All must end on the final board."""

import asyncio
import json
import resource
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import nats
import psutil
import uvloop
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import peer
from benchmarks.report import Row, ms, p99
from tests.support.serving import Serving

AT_ONCE = 8


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096 if most < 0 else min(4096, most), most))
    many = 1000 // shrink
    for title, tables, viewers, commands in (
        (f"{many:,} viewers of one table, to the last of them", 1, many, 200 // shrink),
        (f"{many:,} tables with a viewer each, {AT_ONCE} commands in flight", many, 1, 30),
    ):
        with Serving(folder / f"{tables}.db") as service:
            worker = psutil.Process(service.process.pid)
            idle = worker.memory_info().rss
            seconds, on_final, busy = uvloop.run(_play(service, worker, tables, viewers, commands))
        memory = f"{busy >> 20} MiB, from {idle >> 20} idle"
        yield Row(
            title, f"median {ms(median(seconds))}; p99 {ms(p99(seconds))}; {memory}; {on_final:,} on the final board"
        )


async def _play(
    service: Serving, worker: psutil.Process, tables: int, viewers: int, commands: int
) -> tuple[list[float], int, int]:
    gm, seconds, turns = await nats.connect(service.gm_nats), [], asyncio.Semaphore(AT_ONCE)
    address = f"{service.url.replace('http', 'ws')}/api/tables"

    async def join(table: str) -> ClientConnection:
        await (socket := await connect(f"{address}/{table}/live", proxy=None)).recv()
        return socket

    async def play(table: str, sockets: list[ClientConnection]) -> int:
        for line in (*peer.OPENING, *islice(cycle(peer.TURN), commands)):
            async with turns:
                started = time.perf_counter()
                await gm.request(f"doomclock.command.{table}", line.encode(), timeout=30)
                frames = [await socket.recv() for socket in sockets]
                seconds.append(time.perf_counter() - started)
        async with turns:
            final = json.loads((await gm.request(f"doomclock.get.public.{table}", timeout=30)).data)
        return sum(json.loads(frame)["board"] == final for frame in frames)

    audiences = {f"t{n}": [await join(f"t{n}") for _ in range(viewers)] for n in range(tables)}
    on_final = sum(await asyncio.gather(*(play(table, sockets) for table, sockets in audiences.items())))
    busy = worker.memory_info().rss
    await asyncio.gather(gm.close(), *(socket.close() for sockets in audiences.values() for socket in sockets))
    return seconds, on_final, busy
