"""Every speed target, measured side by side in one run: python -m benchmarks [--quick] [MEASURE…]"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import age, commands, crowd, files, heavy, latency, mending, replay, startup, timers

MODULES = (replay, files, commands, mending, age, latency, crowd, timers, heavy, startup)
MEASURES = {module.__name__.rpartition(".")[2]: module for module in MODULES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"some of: {', '.join(MEASURES)}")
    parser.add_argument("--quick", action="store_true", help="a twentieth of the sizes, to see that it runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - MEASURES.keys():
        parser.error(f"no such measure: {', '.join(unknown)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Measure | Result | Ratio | Target |\n|---|---|---|---|")
    for name in arguments.measures or MEASURES:
        with tempfile.TemporaryDirectory(prefix="doomclock-benchmark-") as folder:
            os.environ["DOOMCLOCK_HOME"] = folder
            for row in MEASURES[name].measure(Path(folder), 20 if arguments.quick else 1):
                print(row, flush=True)


if __name__ == "__main__":
    main()
