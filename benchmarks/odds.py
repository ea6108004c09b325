"""Times `doomclock odds` on the largest countdowns allowed, as whole processes: python benchmarks/odds.py"""

import shlex
import subprocess
import sys
from statistics import median
from time import perf_counter

RUNS = 5
QUESTIONS = (
    "fudge X Fair",
    "fudge X 1000",
    "fudge X 1000 threshold=+4",
    "pool X 100",
    "countdown X 1000",
    "countdown X 1000 consequence",
    "countdown X 10d100 progress",
    "countdown X 1000 progress --chances 1,1,1,1000,1000",
    "scene X d12",
    "goal X d12 --chances success=1,miff=999999",
    "--lasting 10",
    "--lasting 100",
)


def seconds(question: str) -> float:
    started = perf_counter()
    subprocess.run([sys.executable, "-m", "doomclock", "odds", *shlex.split(question)], check=True, capture_output=True)
    return perf_counter() - started


def main() -> None:
    print(f"| `doomclock odds …` | Median of {RUNS} | Slowest |\n|---|---|---|")
    for question in QUESTIONS:
        times = [seconds(question) for _ in range(RUNS)]
        print(f"| `{question}` | {median(times):.2f} s | {max(times):.2f} s |")


if __name__ == "__main__":
    main()
