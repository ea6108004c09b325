"""One line of the log: an accepted command and its events, chained to the line before."""

from functools import cache, reduce
from hashlib import sha256
from operator import or_
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from doomclock.domain import history, table
from doomclock.domain.history import Travelled
from doomclock.domain.messages import Command, Event
from doomclock.domain.refusal import Refused
from doomclock.domain.state import Table

FORMAT: Literal[1] = 1
RULES_VERSION = 1  # Rises when a rule is corrected, so that the audit does not decide older records again.
MAX_RECORD_BYTES = 256 * 1024
NO_RECORD = "0" * 64

COMMANDS: tuple[type[Command], ...] = (*table.COMMANDS, *history.COMMANDS)
EVENTS: tuple[type[Event], ...] = (*table.EVENTS, *history.EVENTS)

if TYPE_CHECKING:
    AnyCommand = Command
    AnyEvent = Event
else:
    AnyCommand, AnyEvent = reduce(or_, COMMANDS), reduce(or_, EVENTS)


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """`base` is the record whose state this one builds on or restores; `redo` is where the next redo goes."""

    v: Literal[1]
    rules: int
    seq: int
    base: int
    version: int
    id: str
    at: str
    by: str | None
    command: Raw  # Left undecoded, because a replay needs only the events.
    events: tuple[AnyEvent, ...]
    prev: str
    redo: int | None = None
    secret: str | None = None
    player: bool = False

    @property
    def travels(self) -> bool:
        return bool(self.events) and isinstance(self.events[0], Travelled)

    @property
    def tip(self) -> int:
        """The last command in force once this record is written."""
        return self.base if self.travels else self.seq


class UnreadableRecord(Refused):
    def __init__(self, message: str) -> None:
        super().__init__("unavailable", message)


def opening(id: str, at: str, secret: str) -> Record:
    """Record 0."""
    return Record(FORMAT, RULES_VERSION, 0, 0, 0, id, at, None, Raw(b"null"), (), NO_RECORD, secret=secret)


def apply(base: Table, record: Record) -> Table:
    """The table after a record, given the table after the record's `base`."""
    state = base
    for event in record.events:
        if evolve := table.EVOLVERS.get(type(event)):  # Travelling has none: it restores its base as it was.
            state = evolve(state, event)
    return state if record.secret is None else replace(state, secret=record.secret)


def digest(line: bytes) -> str:
    """What the next record holds as `prev`. Always of the stored bytes, never of a re-encoding."""
    return sha256(line).hexdigest()


encode = msgspec.json.Encoder().encode
_decode_record = msgspec.json.Decoder(Record).decode


def decode(line: bytes) -> Record:
    try:
        return _decode_record(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableRecord(_diagnose(line, error)) from None


def command_of(record: Record) -> Command:
    try:
        return _command_decoder().decode(record.command)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, Refused) as error:
        raise UnreadableRecord(
            f"Record {record.seq} holds a command that this doomclock cannot read ({error})."
        ) from None


@cache
def _command_decoder() -> "msgspec.json.Decoder[Command]":
    return msgspec.json.Decoder(AnyCommand)


def _diagnose(line: bytes, error: Exception) -> str:
    try:
        found = msgspec.json.decode(line, type=dict)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return f"A record is not a whole JSON object ({error})."
    which = f"Record {found['seq']}" if isinstance(found.get("seq"), int) else "A record"
    upgrade = "It was written by a newer doomclock: upgrade to read it."
    if isinstance(found.get("v"), int) and found["v"] > FORMAT:
        return f"{which} has format version {found['v']}, and this doomclock reads version {FORMAT}. {upgrade}"
    known = [event.tag() for event in EVENTS]
    for event in found["events"] if isinstance(found.get("events"), list) else ():
        if isinstance(event, dict) and "type" in event and event["type"] not in known:
            return f"{which} has an event of the unknown type {event['type']!r:.80}. {upgrade}"
    return f"{which} is not a doomclock record ({error})."
