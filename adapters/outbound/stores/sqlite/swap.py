"""Puts a rebuilt database in a damaged store's place.

A store is up to three files, which no system renames together. So the rebuilt database first gets the name
`STORE-restored`, and that one rename is the commit. Whoever opens the store next finishes the swap, should the restore
be killed before it has.
"""

import contextlib
import os
import sys
import time
from pathlib import Path

from doomclock.adapters.outbound.stores.sqlite import files


def replacement_of(store: Path) -> Path:
    return Path(f"{os.path.realpath(store)}-restored")


def finish(store: Path) -> Path | None:
    """If a replacement waits, put it in place. Gives the name under which the old store was set aside."""
    replacement = replacement_of(store)
    if not replacement.exists():
        return None
    real, (wal, index) = store.resolve(), files.sidecars(store)
    made = replacement.stat().st_mtime
    stamp = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(made)) + f"{made % 1:.3f}"[-3:]
    aside, moved = real.with_name(f"{real.stem}-damaged-{stamp}.db"), False
    for old, new in ((real, aside), (wal, files.sidecars(aside)[0])):
        with contextlib.suppress(FileNotFoundError):
            old.replace(new)
            moved = True
    index.unlink(missing_ok=True)
    replacement.replace(real)
    return aside if moved else None


def is_in_use(store: Path) -> bool:
    """Whether another process has the store open. Closing a file drops this process's locks, so it must have none."""
    for path in filter(Path.is_file, (store.resolve(), files.sidecars(store)[1])):
        try:
            if sys.platform == "win32":
                path.replace(path)
            else:
                import fcntl

                with path.open("r+b") as file:
                    fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return os.access(path, os.W_OK)
    return False
