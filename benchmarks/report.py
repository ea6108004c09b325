"""Timing, and the rows of the report."""

import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    result: str
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        target = ""
        if self.ratio is not None and (self.at_least or self.at_most):
            met = (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)
            target = f"{f'≥ {self.at_least}' if self.at_least else f'≤ {self.at_most}'}×: {'met' if met else 'MISSED'}"
        return f"| {self.measure} | {self.result} | {'' if self.ratio is None else f'{self.ratio:.2f}×'} | {target} |"


def in_turns(contenders: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that a busy spell of the machine falls on all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            started = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(each) for name, each in seconds.items()}


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.01 else f"{seconds * 1000:.0f} ms"


def p99(seconds: Sequence[float]) -> float:
    return sorted(seconds)[int(len(seconds) * 0.99)]
