"""`replay`, `audit` and `import` as whole processes, against a process in which the peer replays as many events."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import peer
from benchmarks.logs import write_campaign
from benchmarks.report import Row, in_turns
from benchmarks.startup import DOOMCLOCK, compile_the_package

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
    contenders = {
        "peer": lambda: run([sys.executable, "-c", PEER, folder / "peer.db", str(table)]),
        "replay": lambda: run([DOOMCLOCK, "replay", "--json", "--store", store]),
        "replay FILE": lambda: run([DOOMCLOCK, "replay", "--json", file]),
        "audit FILE": lambda: run([DOOMCLOCK, "audit", "--json", file]),
        "import FILE": lambda: run([DOOMCLOCK, "import", file, "--store", folder / f"{next(copies)}.db"]),
    }
    seconds = in_turns(contenders, rounds=3)
    theirs = seconds.pop("peer")
    for command, ours in seconds.items():
        title = f"`doomclock {command}` of {records:,} records, against the peer's replay"
        yield Row(
            title,
            f"{ours:.2f} s against {theirs:.2f} s",
            theirs / ours,
            at_least=1.5 if command == "replay FILE" else None,
        )
