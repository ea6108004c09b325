"""An old campaign's costs against a young one's. Each operation begins on a store that has just been opened."""

import asyncio
import random
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.cluster import Server, running
from benchmarks.logs import write_campaign
from benchmarks.report import Row, ms
from doomclock.adapters.application.history import History
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.snapshots import BLOCK
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM

OPERATIONS = ("open", "undo", "redo", "board --at", "rewind … reveal")  # A plain rewind reads all that it passes.
Costs = dict[str, list[float]]


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    young, middling, old = (size // shrink for size in (10_000, 100_000, 1_000_000))
    for size in (young, middling, old):
        asyncio.run(write_campaign(folder / f"{size}.db", size))
    with running(Server(folder / "young")) as first, running(Server(folder / "middling")) as second:
        for size, server in ((young, first), (middling, second)):
            asyncio.run(_copy(str(folder / f"{size}.db"), server.url))
        yield from _compare("SQLite", {size: str(folder / f"{size}.db") for size in (young, old)})
        yield from _compare("JetStream", {young: first.url, middling: second.url})


def _compare(store: str, addresses: dict[int, str]) -> Iterator[Row]:
    young, old = addresses
    seconds, peaks = (asyncio.run(_costs(addresses, trace)) for trace in (False, True))
    for operation in OPERATIONS:
        took, held = ({size: mean(each[size][operation]) for size in addresses} for each in (seconds, peaks))
        result = (
            f"{ms(took[old])} against {ms(took[young])}; {held[old] / 1024:.0f} KiB against {held[young] / 1024:.0f}"
        )
        worse = max(took[old] / took[young], held[old] / held[young])
        yield Row(f"`{operation}` on {store}, {old:,} records against {young:,}", result, worse, at_most=2)


async def _costs(addresses: dict[int, str], trace: bool) -> dict[int, Costs]:
    """Seconds or, with `trace`, peak bytes. The cost depends on the place in a block, so every place is tried."""
    chance = random.Random(1)
    costs: dict[int, Costs] = {size: {operation: [] for operation in OPERATIONS} for size in addresses}
    for _ in range(BLOCK):
        for size, address in addresses.items():
            async with open_store(Location(address)) as store:
                assert (await reply_to(Service(store), "main", "note marker", GM))["ok"]
                for operation in OPERATIONS:
                    async with open_store(Location(address)) as fresh:
                        costs[size][operation].append(
                            await _cost(Service(fresh), operation, chance.randrange(size), trace)
                        )
                assert (await reply_to(Service(store), "main", "redo", GM))["ok"]
    return costs


async def _cost(service: Service, operation: str, seq: int, trace: bool) -> float:
    if trace:
        tracemalloc.start()
    started = time.perf_counter()
    if operation in ("open", "board --at"):
        await service.queries.board("main", at=None if operation == "open" else seq)
    else:
        assert (
            await reply_to(service, "main", f"rewind {seq} reveal" if operation == "rewind … reveal" else operation, GM)
        )["ok"]
    seconds, (_, peak) = time.perf_counter() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak if trace else seconds


async def _copy(source: str, target: str) -> None:
    async with open_store(Location(source)) as file, open_store(Location(target)) as stream:
        lines = await file.read("main", 0, 10**9)
        await stream.extend("main", 0, lines)
        history = await History.of(stream, "main")
        await history.state(history.log.seq)  # Leaves the snapshots behind, as an import does.
