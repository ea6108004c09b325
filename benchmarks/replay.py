"""A full replay: read, decode and fold every record, with no snapshot to start from."""

import asyncio
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import peer
from benchmarks.logs import write_campaign
from benchmarks.report import Row, in_turns
from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.stores.sqlite import SqliteStore

ROUNDS = 21


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    records = 50_000 // shrink
    asyncio.run(write_campaign(folder / "campaign.db", records))
    with closing(sqlite3.connect(folder / "campaign.db", isolation_level=None)) as db:
        db.execute("DELETE FROM beside")
    copies = [Path(shutil.copy(folder / "campaign.db", folder / f"{n}.db")) for n in range(ROUNDS)]

    table = peer.write_campaign(folder / "peer.db", records)

    async def ours() -> None:
        store = await SqliteStore.open(copies.pop())
        history = await History.of(store, "main")
        async for transition in history.replay():  # noqa: B007
            pass
        assert transition.record.seq == records
        await store.close()

    def theirs() -> None:
        reader = peer.Peer(folder / "peer.db")
        assert reader.repository.get(table).version == records

    seconds = in_turns({"ours": lambda: asyncio.run(ours()), "peer": theirs}, ROUNDS)
    result = f"{records / seconds['ours']:,.0f} records/s; the peer {records / seconds['peer']:,.0f}"
    yield Row(f"Full replay of {records:,} records", result, seconds["peer"] / seconds["ours"], at_least=6)
