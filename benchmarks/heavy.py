"""The longest that a heavy request keeps another table's command, and its overlay, waiting. On a real service."""

import asyncio
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

from benchmarks.report import Row, ms
from doomclock.adapters.application.history import History
from doomclock.adapters.application.states import EMPTY
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.log.decider import Loaded, RecordMetadata, next_record
from doomclock.domain.log.record import Entry, apply, encode, first_record
from tests.support.processes import DOOMCLOCK
from tests.support.serving import Serving

LIMIT = 0.1
AT = "2026-12-25T20:00:00.000Z"
ROUTINE = ["clock Patrol 8", *["tick Patrol"] * 6, 'note "The patrol passes" public', "clear Patrol"]
ROUTINE += ["tick Siege", "tick Siege -1"]
FUDGE = [f"fudge Poison{n} 1000 threshold=4" for n in range(20)]


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    for size in (20_000, 200_000):
        yield from _at_size(folder / f"{size}.db", size // shrink, rounds=4_900 // shrink)


def _at_size(store: Path, size: int, rounds: int) -> Iterator[Row]:
    routine = islice(cycle(ROUTINE), size - rounds - len(FUDGE) - 2)
    asyncio.run(_write(store, chain(["clock Siege 8"], routine, FUDGE, ["clock Slip 4"], ["advance"] * rounds)))
    export = store.with_suffix(".jsonl")
    subprocess.run([*DOOMCLOCK, "export", "--store", store, "-o", export], check=True, capture_output=True)
    amendment = f"amend {size - rounds} clock Slip 6"  # The stories never agree again, so every round is decided again.
    with Serving(store, nats=False) as service:
        service.http.timeout = 600

        def get(path: str, **params: object) -> None:
            service.get(f"/api/tables/main/{path}", params=params).raise_for_status()

        def bring_in() -> None:
            command = [*DOOMCLOCK, "import", export, "--store", store, "--table", "copy"]
            subprocess.run(command, check=True, capture_output=True)

        service.do("note ready", table="other")
        requests: dict[str, Callable[[], object]] = {
            "nothing": lambda: time.sleep(1),
            f"the review of an amendment {rounds:,} rounds back": lambda: get("rehearsal", line=amendment),
            "that amendment": lambda: service.do(amendment),
            "the oldest page of the timeline": lambda: get("timeline", before=50),
            "catching up from the start": lambda: get("events", after=0),
            "a recap of the whole log": lambda: get("export", format="html"),
            "a rewind to the start": lambda: service.do("rewind 3"),
            "an import of as many": bring_in,
        }
        for title, request in requests.items():
            took, worst = _beside(service, request)
            result = f"{ms(worst)} at worst, in {took:.1f} s"
            yield Row(f"Another table's press, at {size:,} records, during {title}", result, worst / LIMIT, at_most=1)


def _beside(service: Serving, request: Callable[[], object]) -> tuple[float, float]:
    """How long a request takes, and the longest that a press at another table then takes to reach its overlay."""
    with service.live("other") as overlay, ThreadPoolExecutor(1) as elsewhere:
        overlay.recv(30)
        began, heavy, worst = time.perf_counter(), elsewhere.submit(request), 0.0
        while not heavy.done():
            pressed = time.perf_counter()
            service.do('note "A press" public', table="other")
            while not json.loads(overlay.recv(30)).get("events"):
                pass
            worst = max(worst, time.perf_counter() - pressed)
            time.sleep(0.02)
        heavy.result()
        return time.perf_counter() - began, worst


async def _write(path: Path, lines: Iterator[str]) -> None:
    """Straight from the decider, which is several times quicker than through the service."""

    def records() -> Iterator[bytes]:
        first, read = first_record("0", AT, "ab" * 32), cache(parse)
        loaded = Loaded(Entry(first, encode(first)), apply(EMPTY, first))
        yield loaded.last.line
        for seq, line in enumerate(lines, 1):
            record, after = next_record(loaded, read(line), GM, RecordMetadata(str(seq), AT))
            loaded = Loaded(Entry(record, encode(record)), after)
            yield loaded.last.line

    store = await SqliteStore.open(path)
    await store.extend("main", 0, records())
    store._db.execute("PRAGMA synchronous = OFF")
    history = await History.of(store, "main")
    await history.state(history.log.seq)  # Leaves the snapshots that play would have.
    await store.close()
