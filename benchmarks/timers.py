"""How late the endings of 1,000 timers over 100 tables reach their overlays, and what waiting for them costs."""

import asyncio
import json
import os
import random
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.report import Row, ms, p99
from tests.support.serving import Serving

A_TABLE = 10
QUIET = 3  # Seconds between the last start and the first ending.


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    tables, spread = [f"t{n}" for n in range(100 // shrink)], max(20 // shrink, 3)
    with Serving(folder / "timers.db", nats=False) as service:
        began = time.time()
        for table in tables:
            service.do("note ready", table=table)
        first_ending = time.time() + (time.time() - began) * A_TABLE + QUIET + 2
        idle = _processor_share(service.process.pid)
        late, waiting = asyncio.run(_run(service, tables, first_ending + 2, spread))
    title = f"{len(late):,} timers over {len(tables)} tables"
    yield Row(f"{title}: from an ending's time to its overlay, p99", ms(p99(late)), p99(late) / 0.1, at_most=1)
    yield Row(f"{title}: the processor while they run", f"{waiting:.1%} of a core, and {idle:.1%} with no timer")


async def _run(service: Serving, tables: list[str], first_ending: float, spread: int) -> tuple[list[float], float]:
    chance, due = random.Random(1), {}
    for table in tables:
        for n in range(A_TABLE):
            seconds = max(round(first_ending - time.time()), QUIET) + chance.randrange(spread)
            until = service.do(f"timer T{n} {seconds}s", table=table)["events"][0]["until"]
            due[table, f"T{n}"] = datetime.fromisoformat(until).timestamp()

    async def listen(table: str, overlay: ClientConnection) -> list[float]:
        late: list[float] = []
        while len(late) < A_TABLE:
            frame, arrived = await overlay.recv(), time.time()
            endings = (each for each in json.loads(frame).get("events", ()) if each["type"] == "timer_expired")
            late += (arrived - due[table, each["name"]] for each in endings)
        await overlay.close()
        return late

    address = service.url.replace("http", "ws")
    overlays = {table: await connect(f"{address}/api/tables/{table}/live", proxy=None) for table in tables}
    listening = asyncio.gather(*(listen(*each) for each in overlays.items()))
    waiting = await asyncio.to_thread(_processor_share, service.process.pid)
    async with asyncio.timeout(max(due.values()) - time.time() + 30):
        return [each for late in await listening for each in late], waiting


def _processor_share(pid: int, seconds: float = 2) -> float:
    """Of one core, as Linux counts it."""

    def used() -> float:
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds
