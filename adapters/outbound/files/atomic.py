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
    """Where the system allows, the draft has no name until it is whole, so that even a kill leaves nothing."""
    with named(path) as draft:
        nameless = _nameless(path.parent, mode)
        with nameless or open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            yield out
            out.flush()
            os.fsync(out.fileno())
            if nameless:
                _link(out, draft)


def _nameless(folder: Path, mode: int) -> IO[bytes] | None:
    if (flag := getattr(os, "O_TMPFILE", None)) and Path("/proc/self/fd").is_dir():
        with contextlib.suppress(OSError):  # Not every file system can.
            return os.fdopen(os.open(folder, flag | os.O_WRONLY, mode), "wb")
    return None


def _link(file: IO[bytes], name: Path) -> None:
    descriptors = os.open("/proc/self/fd", os.O_RDONLY)
    try:
        os.link(str(file.fileno()), name, src_dir_fd=descriptors)  # Only with a folder does Python follow the link.
    finally:
        os.close(descriptors)
