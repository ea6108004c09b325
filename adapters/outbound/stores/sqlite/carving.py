"""Finds a table's rows in the bytes of a SQLite file and its WAL, for when SQLite cannot or will not read them.

It needs no header, schema or index, and writes nothing. The layout is that of sqlite.org/fileformat.html.
Closing a file drops the process's locks on it, so this must not run in a process that has the store open.
"""

import contextlib
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from doomclock.adapters.outbound.stores.sqlite import files
from doomclock.domain.log.record import MAX_RECORD_BYTES

_USUAL_PAGE = 4096
_WAL_HEADER = 32
_FRAME = struct.Struct(">II8s8x")  # The page's number, a size that is not 0 in a commit's last frame, and the salt.
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}


class Place(NamedTuple):
    file: BinaryIO
    offset: int


class Row(NamedTuple):
    """A payload of `size` bytes, whose record begins `skip` bytes in."""

    source: "Carving"
    place: Place
    size: int
    skip: int

    def record(self) -> bytes:
        return self.source.payload(self.place, self.size)[self.skip :]


class Carving:
    def __init__(self, path: Path, stack: contextlib.ExitStack) -> None:
        """The files stay open until `stack` closes."""
        main, wal = _opened(path, stack), _opened(files.sidecars(path)[0], stack)
        declared = int.from_bytes(_read(Place(main, 16), 2)) if main else 0
        self._page = declared if declared >= 512 and declared.bit_count() == 1 else _USUAL_PAGE
        kept = [*enumerate((Place(main, at) for at in range(0, main.seek(0, 2), self._page)), 1)] if main else []
        current, earlier = self._frames(wal) if wal else ([], [])
        self._versions = [*earlier, *kept, *current]
        self._pages = dict(self._versions)
        self.read_whole = True

    def rows(self, table: str) -> Iterator[Row]:
        """Every copy of every row, whole or not, the newest pages first."""
        name = table.encode()
        # A row begins with the types of its position, name, seq and record, and then comes the name itself.
        types = rb"(?s).\x00%s([\x01-\x06\x08\x09])([\x80-\xff]{0,3}[\x00-\x7f])" % re.escape(
            _varint(2 * len(name) + 13)
        )
        start = re.compile(types + re.escape(name))
        for _, page in reversed(self._versions):
            content = _read(page, self._page)
            self.read_whole &= len(content) == self._page
            for found in start.finditer(content):
                skip, length = len(found[0]) + _INTEGER_BYTES[found[1][0]], (_value(found[2]) - 12) // 2
                if 0 < length <= MAX_RECORD_BYTES:
                    yield Row(self, Place(page.file, page.offset + found.start()), skip + length, skip)

    def payload(self, place: Place, size: int) -> bytes:
        """What does not fit in its page goes on in a chain of others, each of which names the next."""
        most, least = self._page - 35, (self._page - 12) * 32 // 255 - 23
        if size <= most:
            return _read(place, size)
        local = fitting if (fitting := least + (size - least) % (self._page - 4)) <= most else least
        start = _read(place, local + 4)
        parts, following = [start[:local]], start[local:]
        for _ in range(local, size, self._page - 4):
            page = _read(at, self._page) if (at := self._pages.get(int.from_bytes(following))) else b""
            following = page[:4]
            parts.append(page[4:])
        return b"".join(parts)[:size]

    def _frames(self, wal: BinaryIO) -> tuple[list[tuple[int, Place]], list[tuple[int, Place]]]:
        """The committed pages of the WAL's present pass, and those of earlier passes that it has not yet covered."""
        current: list[tuple[int, Place]] = []
        earlier: list[tuple[int, Place]] = []
        uncommitted: list[tuple[int, Place]] = []
        present = last = _read(Place(wal, 16), 8)
        for at in range(_WAL_HEADER, wal.seek(0, 2), _FRAME.size + self._page):
            number, commits, salt = _FRAME.unpack(_read(Place(wal, at), _FRAME.size).ljust(_FRAME.size, b"\0"))
            if salt != last:
                uncommitted, last = [], salt
            uncommitted.append((number, Place(wal, at + _FRAME.size)))
            if commits:
                (current if salt == present else earlier).extend(uncommitted)
                uncommitted = []
        return current, earlier


def _opened(path: Path, stack: contextlib.ExitStack) -> BinaryIO | None:
    try:
        return stack.enter_context(path.open("rb", buffering=0))
    except OSError:
        return None


def _read(place: Place, size: int) -> bytes:
    try:
        place.file.seek(place.offset)
        return place.file.read(size)
    except OSError:  # A bad sector loses only what lies on it.
        return b""


def _varint(value: int) -> bytes:
    """Of a value under 2¹⁴."""
    return bytes([value] if value < 0x80 else [0x80 | value >> 7, value & 0x7F])


def _value(varint: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(varint)))
