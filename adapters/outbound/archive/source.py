"""The lines of a log, from a store or a file, a page at a time and with no trust in what they hold."""

import contextlib
import io
import os
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import islice

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.archive import logfile
from doomclock.domain.log.record import UnreadableRecord, decode

PAGE = 256

Page = Sequence[tuple[int | None, bytes]]
"""Lines, each with its number if it is from a file."""
Progress = Callable[[str, int, int], None]
"""Told what is being done, and how much of how much."""


def quietly(doing: str, done: int, total: int) -> None:
    """The progress of work that nobody is watching."""


async def stored(store: Store, table: str, progress: Progress = quietly) -> AsyncIterator[Page]:
    last = await store.last(table)
    start, total = 0, _seq(last or b"")
    while last and (page := await store.read(table, start, PAGE)):
        yield [(None, line) for line in page]
        start = max(start + len(page), _seq(page[-1]) + 1)  # Where a row was deleted, a page reaches further.
        progress("Reading", start, total)
        if len(page) < PAGE:
            return


async def saved(file: io.BufferedReader, progress: Progress = quietly) -> AsyncIterator[Page]:
    lines, size, empty = logfile.read(file), os.fstat(file.fileno()).st_size, True
    while page := list(islice(lines, PAGE)):
        yield page
        empty = False
        if size and file.seekable():
            progress("Reading", file.tell(), size)
    if empty:
        raise logfile.NotALog("The file is empty: line 1 should be the record that opens a table.")


def _seq(line: bytes) -> int:
    with contextlib.suppress(UnreadableRecord):
        return min(decode(line).seq, 2**62)
    return 0
