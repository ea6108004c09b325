"""A progress bar on standard error, drawn only on a terminal and rubbed out afterwards."""

import sys
from typing import Self

_WIDTH = 30


class Bar:
    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._drawn = ""

    def __call__(self, doing: str, done: int, total: int) -> None:
        if self._wanted:
            share = min(done / total, 1) if total > 0 else 1
            self._draw(f"{doing:<10}{'█' * int(share * _WIDTH):░<{_WIDTH}} {share:4.0%}")

    def clear(self) -> None:
        self._draw("")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def _draw(self, text: str) -> None:
        if text != self._drawn:
            sys.stderr.write(f"\r{text:<{len(self._drawn)}}\r")
            sys.stderr.flush()
            self._drawn = text
