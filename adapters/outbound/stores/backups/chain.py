"""Puts a log together again from lines of any origin, trusting nothing but its hash chain."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Self

import msgspec

from doomclock.domain.log.record import NO_RECORD, UnreadableRecord, decode, digest


class _Link(msgspec.Struct, gc=False):
    seq: int
    prev: str
    id: str
    at: str


_read_link = msgspec.json.Decoder(_Link).decode


class Fragments:
    """Lines that may belong to one table's log. The `trusted` ones come from a backup that is sound."""

    def __init__(self, lines: Iterable[bytes] = (), *, trusted: bool = False) -> None:
        self._found: dict[str, tuple[_Link, bytes]] = {}
        for line in lines:
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                self._found[digest(line)] = (_read_link(line), line)
        self._trusted = set(self._found) if trusted else set()

    @property
    def highest(self) -> int:
        """The greatest seq that any line claims."""
        return max((link.seq for link, _ in self._found.values()), default=0)

    def add(self, other: Self) -> None:
        self._found |= other._found
        self._trusted |= other._trusted

    def is_trusted(self, line: bytes) -> bool:
        return digest(line) in self._trusted

    def overlaps(self, other: Self) -> bool:
        return any(link.prev in other._found for link, _ in self._found.values())

    def contradicts(self, other: Self) -> bool:
        """True of two different stories. A last record that damage has altered still has its id or its time."""
        mine, theirs = self.log(), other.log()
        seq = next((n for n, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), None)
        if seq is None:
            return False
        one, another = _read_link(mine[seq]), _read_link(theirs[seq])
        is_last = seq + 1 in (len(mine), len(theirs))
        return not (is_last and (one.id == another.id or one.at == another.at))

    def log(self) -> list[bytes]:
        """The longest chain from a record 0. Empty if there is none with a record 1."""
        by_seq: defaultdict[int, list[str]] = defaultdict(list)
        for hash, (link, _) in self._found.items():
            by_seq[link.seq].append(hash)
        reached = [[NO_RECORD]]
        while following := [hash for hash in by_seq[len(reached) - 1] if self._found[hash][0].prev in reached[-1]]:
            reached.append(following)
        if len(reached) < 3:
            return []
        # Each record but the last is proved by the next. The last may have been altered.
        ends = sorted(reached[-1], key=lambda hash: hash not in self._trusted)
        disproved = bool(by_seq[len(reached) - 1])
        head = next((end for end in ends if end in self._trusted or (not disproved and self._reads(end))), None)
        lines, hash = [], head or self._found[ends[0]][0].prev
        while hash != NO_RECORD:
            link, line = self._found[hash]
            lines.append(line)
            hash = link.prev
        return lines[::-1] if len(lines) > 1 else []

    def _reads(self, hash: str) -> bool:
        try:
            decode(self._found[hash][1].decode().encode())  # A record's command is not decoded with it.
        except (UnicodeDecodeError, UnreadableRecord):
            return False
        return True
