"""An amendment a thousand commands back, and what commands cost on either side of it."""

import asyncio
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks import peer
from benchmarks.commands import LINES, play
from benchmarks.report import Row, in_turns, ms
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM

BACK = 1_002  # A whole number of turns.


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    with asyncio.Runner() as runner:
        store = runner.run(SqliteStore.open(folder / "mending.db"))
        service, slip = Service(store), len(peer.OPENING) + 1
        for table in ("amended", "untouched"):
            runner.run(play(service, table, [*peer.OPENING, "gain doom 1", *islice(cycle(peer.TURN), BACK)]))

        took = []
        for points in range(2, 9):  # Each changes the outcome of every later command, on a service just started.
            started = time.perf_counter()
            assert runner.run(reply_to(Service(store), "amended", f"amend {slip} gain doom {points}", GM))["ok"]
            took.append(time.perf_counter() - started)
        size = len(runner.run(store.last("amended")))
        yield Row(
            f"An amendment {BACK:,} commands back, against a second",
            f"{ms(median(took))}; a record of {size >> 10} KiB",
            median(took),
            at_most=1,
        )

        tables = {
            table: lambda table=table: runner.run(play(service, table, LINES)) for table in ("amended", "untouched")
        }
        seconds = in_turns(tables, max(3, 20 // shrink))
        result = " against ".join(ms(each / len(LINES)) for each in seconds.values())
        yield Row(
            "A command after it, against one on a table never amended",
            result,
            seconds["amended"] / seconds["untouched"],
            at_most=1.1,
        )
        runner.run(store.close())
