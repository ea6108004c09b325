"""`doomclock do` as a whole process, against a Python that only imports what it must."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.report import Row, in_turns, ms


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    for layer in ("", "domain", "projections", "adapters"):  # As pip leaves an installed package.
        compileall.compile_dir(import_module(f"doomclock.{layer}".rstrip(".")).__path__[0], quiet=1)
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    do = [Path(sys.executable).with_name("doomclock"), "do"]
    run([*do, "clock Alarm 1000"])  # In the default store, which is in `folder`.
    floor = [sys.executable, "-c", "import asyncio, sqlite3, msgspec, transitions"]
    seconds = in_turns({"do": lambda: run([*do, "tick Alarm"]), "floor": lambda: run(floor)}, max(3, 41 // shrink))
    result = f"{ms(seconds['do'])} against {ms(seconds['floor'])}"
    yield Row("`doomclock do`, the whole process", result, seconds["do"] / seconds["floor"], at_most=2)
