"""Where an export goes: standard output, or a file that appears whole or not at all."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from doomclock.adapters.outbound.archive import logfile
from doomclock.adapters.outbound.exports.formats import Export
from doomclock.adapters.outbound.files import atomic
from doomclock.domain.kernel.refusal import Refused


@contextmanager
def destination(path: Path | None, export: Export) -> Iterator[IO[bytes]]:
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as out:
            yield out
    else:
        _spare_the_logs(path, export)
        try:
            with atomic.written(path.resolve(), 0o600 if export.holds_secrets else 0o666) as out:
                yield out
        except OSError as error:
            raise Refused("unavailable", f"{path} cannot be written: {error.strerror}.") from None


def _spare_the_logs(path: Path, export: Export) -> None:
    if not path.exists():
        return
    with path.open("rb") as file:
        start = file.read(32)
    if start.startswith(logfile.STORE):
        raise Refused("bad_command", f"{path} is a SQLite store, which an export would destroy. Choose another name.")
    if b'{"v":' in start.replace(b"\0", b"") and not export.is_the_log:
        raise Refused("bad_command", f"{path} is an exported log, which a recap would destroy. Choose another name.")
