"""Plays commands through a cluster that keeps failing, then checks that every promise held.

python -m benchmarks.faults --commands 20000 --faults 324 --clusters 4 --longest 10 --seed 2

Each cluster is three NATS servers and two workers on loopback, joined through a proxy that can hold back their traffic.
Eight clients, on NATS and HTTP, play on three shared tables and retry by id. Nine kinds of fault take turns: a kill, a
pause or a partition, of workers, the stream's leader or several servers. A timer falls due during each fault, and one
of three consumers is killed for its length. After each, every listener must reach the final boards and the timer must
have ended. At the end every answer is held against the raw stream, each table is audited, each consumer must hold the
story exactly, and every `unavailable` must have come within five seconds. No power is cut.
"""

import argparse
import json
import math
import multiprocessing
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.faults.clients import BOUND
from benchmarks.faults.run import Result, run_numbered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--commands", type=int, default=20_000, help="at least this many")
    parser.add_argument("--faults", type=int, default=54)
    parser.add_argument("--longest", type=float, default=12, help="seconds that a fault may last")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clusters", type=int, default=1, help="share the work among so many, side by side")
    options, folder = parser.parse_args(), Path(tempfile.mkdtemp(prefix="doomclock-faults-"))
    print(f"Logs and data are in {folder}, and stay there if a check fails.", file=sys.stderr)
    share = {name: math.ceil(getattr(options, name) / options.clusters) for name in ("commands", "faults")}
    one, result = partial(run_numbered, folder=folder, seed=options.seed, longest=options.longest, **share), Result()
    # Most of a fault is spent waiting for an election, so several clusters fit on few cores.
    with ProcessPoolExecutor(options.clusters, multiprocessing.get_context("spawn")) as pool:
        for each in pool.map(one, range(options.clusters)):
            result.add(each)
    # Starting Python beside other clusters takes seconds that say nothing about doomclock.
    if options.clusters == 1 and result.slowest_cli_unavailable > BOUND:
        result.late.append(f"`doomclock do` took {result.slowest_cli_unavailable:.2f} s to give up")
    print(json.dumps(vars(result), indent=2))
    if not (failed := bool(result.problems or result.late)):
        shutil.rmtree(folder)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
