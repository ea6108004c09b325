"""Files that appear whole or not at all."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

_ABANDONED = 3600  # Seconds without a write.


@contextlib.contextmanager
def named(path: Path) -> Iterator[Path]:
    """A name to write under, which becomes `path` if all goes well. Clears away what killed processes left."""
    for left in path.parent.glob(".doomclock-????????.part*"):
        with contextlib.suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED:
                left.unlink()
    draft = path.with_name(f".doomclock-{os.urandom(4).hex()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def written(path: Path, mode: int) -> Iterator[IO[bytes]]:
    with named(path) as draft:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            yield out
        sync(draft)


def sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
