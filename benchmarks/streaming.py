"""Ten times the records should take about ten times as long, in about the same memory.

Usage: python -m benchmarks.streaming [RECORDS]
"""

import asyncio
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

JOBS = {
    "import": "import {log} --store {store}",
    "export": "export --store {store}",
    "audit of a store": "audit --json --store {store}",
    "audit of a file": "audit --json {log}",
    "replay of a store": "replay --store {store}",
    "replay of a file": "replay --json {log}",
    **{f"export as {name}": f"export --store {{store}} --format {name}" for name in ("html", "markdown", "csv", "vtt")},
}


def write_log(path: Path, records: int) -> None:
    """A campaign of every mechanic, with an undo or redo about every twelfth record and a rewind every thousandth."""
    from doomclock.adapters.inbound.language.reply import reply_to
    from doomclock.adapters.outbound.archive.scratch import Scratch
    from doomclock.domain.kernel.principal import GM
    from tests.support.games import random_lines, seeded_service

    async def play() -> None:
        async with Scratch.made() as store:
            service, seq = seeded_service(store), 0
            lines = (line for line in random_lines(0, 10 * records) if not line.startswith("rewind"))
            while seq < records:
                line = f"rewind {seq - 200} reveal" if seq % 1000 == 999 else next(lines)
                reply = await reply_to(service, "main", line, GM)
                seq = reply.get("seq", seq)
            with path.open("wb") as log:
                log.writelines(line + b"\n" for line in store.lines("main", 0))

    asyncio.run(play())


def measure(arguments: list[str]) -> tuple[float, float]:
    """Seconds of processor time, start-up included, and the most megabytes held."""
    command = [sys.executable, "-m", "doomclock", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"doomclock {' '.join(arguments)} failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def run_jobs(records: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = {"log": Path(folder, "game.jsonl"), "store": Path(folder, "game.db")}
        # In a process of its own, since a child's peak memory starts at its parent's.
        writer = multiprocessing.Process(target=write_log, args=(paths["log"], records))
        writer.start()
        writer.join()
        return [measure([word.format(**paths) for word in job.split()]) for job in JOBS.values()]


def main(records: int = 20_000) -> None:
    few, many = run_jobs(records), run_jobs(10 * records)
    print(f"| | {records:,} records | {10 * records:,} records | Time | Memory |\n|---|---|---|---|---|")
    for job, (seconds, held), (more_seconds, more_held) in zip(JOBS, few, many, strict=True):
        sizes = f"{seconds:.1f} s, {held:.0f} MB | {more_seconds:.1f} s, {more_held:.0f} MB"
        print(f"| {job} | {sizes} | ×{more_seconds / seconds:.1f} | ×{more_held / held:.2f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
