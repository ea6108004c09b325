"""The first check: every line is a record, numbered in order and linked to the bytes of the one before."""

import re
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from doomclock.domain.log.record import NO_RECORD, Record, UnreadableRecord, command_of, decode, digest, encode

_REFORMATTED = "The chain is made of the exact bytes: use the file as it was exported."
_TIME = re.compile(r"[1-8]\d{3}-\d\d-\d\dT[\d:.]{8,15}(Z|[+-]\d\d:\d\d)")


class Fault(Struct, frozen=True, omit_defaults=True):
    """`after` is the other end of a broken link, and `line` the place in a file."""

    seq: int
    kind: Literal["unreadable", "chain", "ruling", "head"]
    message: str
    after: int | None = None
    line: int | None = None


class Link(Struct, frozen=True, gc=False):
    """A record that could be read, with its stored bytes and its place in a file."""

    record: Record
    bytes: bytes
    hash: str
    line: int | None

    def __str__(self) -> str:
        return f"record {self.record.seq}" + (f" (line {self.line})" if self.line else "")


class Chain:
    """Given a log line by line. The first `sound` lines can be read and are in order, so they can be replayed."""

    def __init__(self, head: str | None = None) -> None:
        self.lines = 0
        self.sound = 0
        self.head: str | None = None
        self.vouched: int | None = None
        self._wanted = None if head is None else head.strip().lower()
        self.last: Link | None = None
        self._due = 0
        self._reformatted = False

    def add(self, stored: bytes, line: int | None = None) -> Fault | None:
        previous, due, first = self.last, self._due, not self.lines
        self.lines += 1
        self.head = digest(stored)
        try:
            record = decode(stored)
            time_of(record)
        except UnreadableRecord as error:
            self.last, self._due = None, due + 1
            # One cause, such as indenting, spoils a whole run of lines.
            return _unreadable(stored, due, line, error) if previous or first else None
        self.last, self._due = Link(record, stored, self.head, line), record.seq + 1
        self.sound += self.sound == record.seq == self.lines - 1
        if self.head == self._wanted:
            self.vouched = record.seq
        if first and (record.seq, record.prev) != (0, NO_RECORD):
            message = f"The log begins at {self.last}, which does not open a table: its start is missing or changed."
            return Fault(record.seq, "chain", message, line=line)
        return self._link(previous, self.last) if previous else None

    def close(self) -> list[Fault]:
        """What only the end of the log can show."""
        faults, last = [], self.last
        if last and msgspec.json.format(last.bytes, indent=-1) != last.bytes:  # No later link vouches for these bytes.
            faults.append(self._respelt(last))
        if self._wanted is not None and self.vouched is None:
            cause = "records were changed or cut from the end, or the head is another table's"
            if not re.fullmatch("[0-9a-f]{64}", self._wanted):
                cause = f"a head is 64 hexadecimal digits, and {self._wanted[:80]!r} is not"
            faults.append(Fault(max(self._due - 1, 0), "head", f"No record has the head that was given: {cause}."))
        return [fault for fault in faults if fault]

    def _link(self, earlier: Link, later: Link) -> Fault | None:
        due, seq = earlier.record.seq + 1, later.record.seq
        if seq == due and later.record.prev == earlier.hash:
            return None
        if later.record.prev == earlier.hash:
            cause = f"the second should be number {due}"
        elif later.record.prev in _hashes_as_first_written(earlier):
            return self._respelt(earlier)
        elif seq == due:
            cause = "the second does not hold the hash of the first, so one of them was changed"
        elif seq > due:
            cause = f"record {due} is missing" if seq == due + 1 else f"records {due} to {seq - 1} are missing"
            cause += " or out of place"
        else:
            cause = f"record {due} should come next, so one was inserted, repeated or moved"
        way = " If another program has saved the file, export it again with -o FILE." if later.line else ""
        message = f"The chain breaks between {earlier} and {later}: {cause}.{way}"
        return Fault(seq, "chain", message, earlier.record.seq, later.line)

    def _respelt(self, link: Link) -> Fault | None:
        if self._reformatted:
            return None
        self._reformatted = True
        message = f"The log was re-formatted at {link}: its spacing, escapes or order of keys changed. {_REFORMATTED}"
        return Fault(link.record.seq, "chain", message, line=link.line)


def time_of(record: Record) -> datetime:
    try:
        return datetime.fromisoformat(record.at if _TIME.fullmatch(record.at) else "")
    except ValueError:
        raise UnreadableRecord(f"Record {record.seq} is dated {record.at[:40]!r}, which is not a time.") from None


def _hashes_as_first_written(link: Link) -> tuple[str, ...]:
    """Only to tell a re-formatted record from a changed one. It never makes a link hold."""
    record = link.record
    try:
        command = Raw(encode(command_of(record))) if record.seq else record.command
    except UnreadableRecord:
        return ()
    return digest(encode(replace(record, command=command))), digest(encode(msgspec.json.decode(link.bytes)))


def _unreadable(stored: bytes, seq: int, line: int | None, error: UnreadableRecord) -> Fault:
    place = f"Line {line}" if line else f"Record {seq}"
    if stored == b"{" or stored.startswith(b"["):
        message = f"{place} was re-formatted, as indented JSON or a list, where a log has one record a line."
        message += f" {_REFORMATTED}"
    elif stored.startswith(b'{"seq"') and b'"text"' in stored:
        message = f"{place} is from `doomclock log`, which is for reading. `doomclock export` writes the log itself."
    elif stored.startswith(b"{") and (not stored.endswith(b"}") or "truncated" in error.message):
        message = f"{place} is cut short, part of the way through record {seq}. Copy or export the log again."
    elif not stored.startswith(b"{"):
        message = f"{place} is not a record: it begins {stored[:40].decode(errors='replace')!r}."
    else:
        message = f"{place}: {error}"
    return Fault(seq, "unreadable", message, line=line)
