"""`doomclock do` as a whole process, against a Python that only imports what it must."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.report import Row, in_turns, ms

DOOMCLOCK = Path(sys.executable).with_name("doomclock")
BARE = "import asyncio, sqlite3, msgspec, transitions"
RULES = f"{BARE}, click, doomclock.domain.log.decider"


def compile_the_package() -> None:
    """As pip leaves an installed one."""
    for layer in ("", "domain", "projections", "adapters"):
        compileall.compile_dir(import_module(f"doomclock.{layer}".rstrip(".")).__path__[0], quiet=1)


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    compile_the_package()
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    do = [DOOMCLOCK, "do"]
    run([*do, "clock Alarm 1000"])  # In the default store, which is in `folder`.
    processes = {
        "do": [*do, "tick Alarm"],
        "bare": [sys.executable, "-c", BARE],
        "rules": [sys.executable, "-c", RULES],
    }
    seconds = in_turns({name: partial(run, each) for name, each in processes.items()}, max(3, 41 // shrink))
    for title, ours, target in (
        ("`doomclock do`, the whole process", "do", 1.4),
        ("Floor: only importing Click and the rules", "rules", None),
    ):
        result = f"{ms(seconds[ours])} against {ms(seconds['bare'])}"
        yield Row(title, result, seconds[ours] / seconds["bare"], at_most=target)
