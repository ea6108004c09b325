"""For each table, the statistics example as a process that is killed and restarted, and the check of what it holds."""

import asyncio
import json
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

from benchmarks.cluster import Process
from doomclock.adapters.application.history import History
from doomclock.projections.boards import public

EXAMPLE = Path(__file__).parents[2] / "examples" / "campaign_stats.py"
Event = dict[str, Any]


class Consumer(Process):
    """All that it knows when it starts is the last version in its file."""

    def __init__(self, folder: Path, url: str, table: str) -> None:
        self.table, self._file = table, folder / f"consumer-{table}.db"
        command = [sys.executable, str(EXAMPLE), str(self._file), url, table]
        super().__init__(command, folder / f"consumer-{table}.log", dict(os.environ))

    def version(self) -> int | None:
        return next(iter(self._column("SELECT version FROM checkpoints")), None)

    def events(self) -> list[Event]:
        return [json.loads(event) for event in self._column("SELECT event FROM events ORDER BY version, n")]

    def _column(self, query: str) -> list[Any]:
        try:
            with closing(sqlite3.connect(self._file)) as db:
                return [value for (value,) in db.execute(query)]
        except sqlite3.OperationalError:  # It has not made its tables yet.
            return []


async def in_force(history: History) -> list[Event]:
    """The public story, told from the log by none of the code that serves a consumer."""
    events = []
    async for transition in history.story():
        events += public.events(transition)
        await asyncio.sleep(0)
    return list(json.loads(json.dumps(events)))


def check(held: list[Event], story: list[Event]) -> Iterator[str]:
    """A restated event has another place, and is otherwise the same."""
    for place, (ours, theirs) in enumerate(zip_longest(map(_unplaced, held), map(_unplaced, story))):
        if ours != theirs:
            yield f"holds {len(held)} events of {len(story)}, and number {place} is {ours} and not {theirs}"
            return


def _unplaced(event: Event) -> Event:
    return {key: value for key, value in event.items() if key not in ("version", "n", "restated")}
