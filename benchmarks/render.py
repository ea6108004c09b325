"""How fast a night is rendered, how large it is, and the memory that it takes: python -m benchmarks.render

The night lasts three hours and has 200 moves, on a board of about six plates, at 1080p and 30 frames a second.
`--share 0.05` renders a twentieth of it. Processor time is given too, since other work disturbs it less.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import psutil

from tests.support.renders import at, saved_night

SECONDS, MOVES, TIMER = 3 * 3600, 200, 3600
TIMES_AS_FAST, MOST_BYTES = 10, 5e9
BOARD = ("fear start 3", "clock Sashes 1000", "fudge Venom 1000", "countdown Tide 1000")
# Twenty moves, one of which brings a title card.
ROUND = (
    *("scene Bridge d6", "clock Alarm 4", "test Bridge success", "tick Sashes", "roll Venom", "fear gain 1"),
    *("test Bridge mixed", "tick Alarm", 'note "The bell tolls over the harbour" public', "tick Tide", "roll Venom"),
    *("test Bridge success", "fear spend 1", 'tick Alarm 2 "The watch is roused"', "tick Sashes", "roll Venom"),
    *("tick Tide", "tick Bridge 6 hope", "clear Alarm", "clear Bridge"),
)


def night(share: float, timer: bool) -> Iterator[tuple[float, str]]:
    yield from ((-1, line) for line in BOARD)
    if timer:
        yield 0, f"timer Torch {round(TIMER * share)}s"
    yield from zip((1 + move * SECONDS / MOVES for move in range(round(MOVES * share))), cycle(ROUND), strict=False)


def render(log: Path, output: Path, seconds: float) -> tuple[float, float, float]:
    """Its seconds by the clock and of the processor, and the most memory that it and its browser held."""
    command = [sys.executable, "-m", "doomclock", "render", log, "-o", output, "--start", at(0), "--end", at(seconds)]
    began, spent, memory = time.perf_counter(), {}, 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            spent |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            memory = max(memory, sum(each.memory_full_info().uss for each in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(2):
                sys.exit("The render failed.")
    return time.perf_counter() - began, sum(spent.values()), memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the night, from 0.02 to 1")
    parser.add_argument("--only", choices=["plain", "timer"], help="one of the two nights")
    arguments = parser.parse_args()
    seconds = SECONDS * arguments.share
    print("| Night | Clock | Processor | As fast as played | Files | Peak memory | Targets |\n" + "|---" * 7 + "|")
    for name in [arguments.only] if arguments.only else ["plain", "timer"]:
        with tempfile.TemporaryDirectory(prefix="doomclock-benchmark-") as folder:
            log = saved_night(Path(folder) / "night.jsonl", night(arguments.share, name == "timer"))
            clock, processor, memory = render(log, output := Path(folder) / "render", seconds)
            size = sum(file.stat().st_size for file in output.rglob("*.*"))
        met = seconds / clock >= TIMES_AS_FAST and size < MOST_BYTES * arguments.share
        target = f"≥ {TIMES_AS_FAST}×, < {MOST_BYTES * arguments.share / 1e9:g} GB: {'met' if met else 'MISSED'}"
        print(
            f"| {seconds / 60:g} minutes{', a third of them with a timer' if name == 'timer' else ''} "
            f"| {clock:.0f} s | {processor:.0f} s | {seconds / clock:.1f}× | {size / 1e9:.2f} GB "
            f"| {memory / 1e6:.0f} MB | {target if name == 'plain' else ''} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
