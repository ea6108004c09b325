"""Finds rows in the bytes of a SQLite file and its WAL, for when SQLite cannot or will not read them.

It needs no header, schema or index, and writes nothing. The layout is that of sqlite.org/fileformat.html.
Closing a file drops the process's locks on it, so this must not run in a process that has the store open.
"""

import contextlib
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from doomclock.adapters.outbound.stores.sqlite import files, wal
from doomclock.domain.log.record import MAX_RECORD_BYTES

_USUAL_PAGE = 4096
_TABLE_LEAF = b"\x0d"
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}
_ONE = 9  # The type of the integer 1, which like 0 takes no bytes.
_VARINT = rb"([\x80-\xff]{0,8}[\x00-\x7f])"
# A row of `records` begins with its header's size and the types of its position (null), name, seq and record.
_RECORD = re.compile(rb"[\x05-\x09]\x00(\x81?[\x01-\x7f])([\x01-\x06\x08\x09])%s" % _VARINT)
# A cell of `beside` begins with its size and rowid, its header's size, and the types of its key and value.
_VALUE = re.compile(rb"%s%s([\x03-\x08])%s%s" % ((_VARINT,) * 4))
_NAME = re.compile(rb"[a-z0-9_-]+")
_KEY = re.compile(rb"[a-z0-9_.-]+")


class Place(NamedTuple):
    file: BinaryIO
    offset: int


class Row(NamedTuple):
    """A payload of `size` bytes, whose record begins `skip` bytes in."""

    source: "Carving"
    table: str
    seq: int
    place: Place
    size: int
    skip: int

    def record(self) -> bytes:
        return self.source.payload(self.place, self.size)[self.skip :]


class Carving:
    def __init__(self, path: Path, stack: contextlib.ExitStack) -> None:
        """The files stay open until `stack` closes."""
        main, log = _opened(path, stack), _opened(files.sidecars(path)[0], stack)
        self._page, self._usable = _geometry(main, log)
        kept = [*enumerate((Place(main, at) for at in range(0, main.seek(0, 2), self._page)), 1)] if main else []
        current, earlier = self._frames(log) if log else ([], [])
        self._versions = [*earlier, *kept, *current]
        self._pages = dict(self._versions)
        self.read_whole = True

    def rows(self) -> Iterator[Row]:
        """Every copy of every record's row, whole or not, the newest pages first."""
        for page, content in self.pages():
            for found in _RECORD.finditer(content):
                name = content[found.end() : found.end() + _length(found[1])]
                start, width, length = found.end() + len(name), _INTEGER_BYTES[found[2][0]], _length(found[3])
                seq = 1 if found[2][0] == _ONE else int.from_bytes(content[start : start + width])
                skip, place = start + width - found.start(), Place(page.file, page.offset + found.start())
                if 0 < length <= MAX_RECORD_BYTES and _NAME.fullmatch(name):
                    yield Row(self, name.decode(), seq, place, skip + length, skip)

    def values(self) -> dict[str, bytes]:
        """The keys and values that the newest pages point to. A deleted one's bytes may remain, but no pointer."""
        found: list[tuple[int, str, bytes]] = []
        for page in self._pages.values():
            content = _read(page, self._page)
            cells = int.from_bytes(content[3:5]) if content.startswith(_TABLE_LEAF) else 0
            for pointer in range(8, min(8 + 2 * cells, len(content)), 2):
                if cell := _VALUE.match(content, int.from_bytes(content[pointer : pointer + 2])):
                    size, header, length = _integer(cell[1]), cell[3][0], _length(cell[4])
                    key = content[cell.end() : cell.end() + length]
                    if _KEY.fullmatch(key) and size == header + length + _length(cell[5]) < 2**24:
                        payload = self.payload(Place(page.file, page.offset + cell.start(3)), size)
                        if len(payload) == size:
                            found.append((_integer(cell[2]), key.decode(), payload[header + length :]))
        return {key: value for _, key, value in sorted(found)}

    def pages(self) -> Iterator[tuple[Place, bytes]]:
        """Every version of every page, the newest first."""
        for _, page in reversed(self._versions):
            content = _read(page, self._page)
            self.read_whole &= len(content) == self._page
            yield page, content

    def payload(self, place: Place, size: int) -> bytes:
        """What does not fit in its page goes on in a chain of others, each of which names the next."""
        usable = self._usable
        most, least = usable - 35, (usable - 12) * 32 // 255 - 23
        if size <= most:
            return _read(place, size)
        local = fitting if (fitting := least + (size - least) % (usable - 4)) <= most else least
        start = _read(place, local + 4)
        parts, following = [start[:local]], start[local:]
        for _ in range(local, size, usable - 4):
            page = _read(at, usable) if (at := self._pages.get(int.from_bytes(following))) else b""
            following = page[:4]
            parts.append(page[4:])
        return b"".join(parts)[:size]

    def _frames(self, log: BinaryIO) -> tuple[list[tuple[int, Place]], list[tuple[int, Place]]]:
        """The committed pages of the WAL's present pass, and those of earlier passes that it has not yet covered."""
        current: list[tuple[int, Place]] = []
        earlier: list[tuple[int, Place]] = []
        uncommitted: list[tuple[int, Place]] = []
        present = last = _read(Place(log, wal.SALT), 8)
        for at in range(wal.HEADER, log.seek(0, 2), wal.FRAME.size + self._page):
            header = _read(Place(log, at), wal.FRAME.size).ljust(wal.FRAME.size, b"\0")
            number, commits, salt, *_ = wal.FRAME.unpack(header)
            if salt != last:
                uncommitted, last = [], salt
            uncommitted.append((number, Place(log, at + wal.FRAME.size)))
            if commits:
                (current if salt == present else earlier).extend(uncommitted)
                uncommitted = []
        return current, earlier


def _geometry(main: BinaryIO | None, log: BinaryIO | None) -> tuple[int, int]:
    """The size of a page, and how much of it is not reserved: from whichever header is still whole."""
    header = _read(Place(main, 0), 24) if main else b""
    if header.startswith(files.MAGIC) and header[21:] == b"@  ":  # These three bytes never vary.
        size, reserved = struct.unpack_from(">H2xB", header, 16)
        size = 65536 if size == 1 else size
    else:
        size, reserved = int.from_bytes(_read(Place(log, 8), 4)) if log else 0, 0
    return (size, size - reserved) if 512 <= size <= 65536 and size.bit_count() == 1 else (_USUAL_PAGE, _USUAL_PAGE)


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


def _integer(varint: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(varint)))


def _length(serial_type: bytes) -> int:
    """Of a text or a blob."""
    return max((_integer(serial_type) - 12) // 2, 0)
