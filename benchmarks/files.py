"""`replay`, `audit` and `import` as whole processes, against a process in which the peer replays as many events."""

import asyncio
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import count, starmap
from pathlib import Path

from benchmarks import peer
from benchmarks.logs import write_campaign
from benchmarks.report import Row, in_turns
from benchmarks.startup import DOOMCLOCK, compile_the_package
from doomclock.adapters.application.history import History
from doomclock.adapters.application.repository import Repository
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.log.decider import Loaded, RecordMetadata, next_record
from doomclock.domain.log.record import command_of

PEER = """import sys, uuid
from benchmarks.peer import Peer
reader = Peer(sys.argv[1])
reader.repository.get(uuid.UUID(sys.argv[2]))"""


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    records, store, file, copies = 50_000 // shrink, folder / "campaign.db", folder / "campaign.jsonl", count()
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    compile_the_package()
    asyncio.run(write_campaign(store, records))
    run([DOOMCLOCK, "export", "--store", store, "-o", file])
    table = peer.write_campaign(folder / "peer.db", records)
    decisions = asyncio.run(_decisions(store))
    contenders = {
        "peer": lambda: run([sys.executable, "-c", PEER, folder / "peer.db", str(table)]),
        "replay": lambda: run([DOOMCLOCK, "replay", "--json", "--store", store]),
        "replay FILE": lambda: run([DOOMCLOCK, "replay", "--json", file]),
        "audit FILE": lambda: run([DOOMCLOCK, "audit", "--json", file]),
        "import FILE": lambda: run([DOOMCLOCK, "import", file, "--store", folder / f"{next(copies)}.db"]),
        "deciding": lambda: deque(starmap(next_record, decisions), maxlen=0),
    }
    seconds = in_turns(contenders, rounds=5)
    theirs, deciding = seconds.pop("peer"), seconds.pop("deciding")
    for command, ours in seconds.items():
        title = f"`doomclock {command}` of {records:,} records, against the peer's replay"
        yield Row(
            title, f"{ours:.2f} s against {theirs:.2f} s", theirs / ours, at_least=None if command == "replay" else 2
        )
    result = f"{deciding:.2f} s against {theirs:.2f} s"
    yield Row("Floor: only deciding each record again, in memory", result, theirs / deciding)


async def _decisions(path: Path) -> list[tuple[Loaded, Request, Principal, RecordMetadata]]:
    """What the audit gives `next_record`, once it has read, checked and folded the log."""
    store, decisions = await SqliteStore.open(path), []
    history = await History.of(store, "main")
    async for transition in history.replay():
        record, command = transition.record, command_of(transition.record)
        past = await Repository(history.states).past(
            await history.log.entry(record.seq - 1), transition.before, command
        )
        decisions.append(
            (past, Request(command, by=record.by), GM, RecordMetadata(record.id, record.at, record.secret))
        )
    await store.close()
    return decisions
