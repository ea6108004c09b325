"""One line of the log: an accepted command and its events, chained to the line before."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, reduce
from hashlib import sha256
from operator import or_
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType, field
from msgspec.structs import replace

from doomclock.domain.aggregate import table
from doomclock.domain.aggregate.table import EVOLVERS
from doomclock.domain.kernel.countdown import Started
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.principal import GM, Principal, Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.shared.corrections import (
    Amended,
    Correction,
    HistoryCommand,
    HistoryEvent,
    Restore,
    Rewind,
    Rewound,
    Travelled,
    Written,
)

FORMAT: Literal[1] = 1
RULES_VERSION = 2  # Of the rules for rewinds and amendments. Each mechanic has an edition of its own.
EDITIONS = {mechanic.name: mechanic.edition for mechanic in table.MECHANICS if mechanic.edition > 1}
MAX_RECORD_BYTES = 256 * 1024
NO_RECORD = "0" * 64
NO_COMMAND = Raw(b"null")

COMMANDS: tuple[type[Command], ...] = (*table.COMMANDS, *members(HistoryCommand))
SERVICE_COMMANDS: tuple[type[Command], ...] = (*table.SCHEDULER_COMMANDS, Restore)  # Only the service sends these.
EVENTS: tuple[type[Event], ...] = (*table.EVENTS, *members(HistoryEvent))
# Every record is asked these, and a set answers several times sooner than `isinstance` does.
_CORRECTIONS = frozenset(event for event in EVENTS if issubclass(event, Correction))
_TRAVELS = frozenset(event for event in EVENTS if issubclass(event, Travelled))

if TYPE_CHECKING:
    AnyCommand = Command
    AnyEvent = Event
else:
    AnyCommand, AnyEvent = reduce(or_, COMMANDS + SERVICE_COMMANDS), reduce(or_, EVENTS)


class _Clock(Principal, frozen=True):
    pass


SCHEDULER = _Clock("gm")
"""The principal that records what falls due. It sees every secret, and may send only the clock's commands."""


class Revision(Struct, frozen=True, omit_defaults=True, gc=False):
    """What an amendment makes of the record `seq`. With no events, that record is taken out.

    A number among the `events` stands for the record's own event at that index. A `command` is given only if it differs
    from the record's, and `by` only if the GM has replaced the command, which makes it the GM's own.
    """

    seq: int
    events: tuple[AnyEvent | int, ...] = ()
    command: Written | None = None
    by: str | UnsetType | None = UNSET


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """An accepted command with its events. docs/reference/log-format.md explains each field.

    `base` is the record whose state this one builds on or restores, and `redo` is where the next redo goes. `version`
    is the audience's count of records, which leaves out the secret ones.
    """

    v: Literal[1]  # The format.
    rules: int  # The `RULES_VERSION` that it was decided under.
    seq: int  # The stream version, which an append expects.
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
    seat: str | None = None
    role: Role | None = None
    editions: dict[str, int] | None = field(default=None, name="revised")  # Of the mechanics that are past their first.
    revisions: tuple[Revision, ...] = ()
    clock: bool = False
    due_after: str | None = None  # What fell due by this time has been dealt with. None stands for `at`.

    @property
    def is_undo_redo_or_rewind(self) -> bool:
        """True of an undo, a redo and a rewind."""
        return type(self.events[0]) in _TRAVELS if self.events else False

    @property
    def is_correction(self) -> bool:
        """True of an undo, a redo, a rewind and an amendment, none of which is part of the story."""
        return type(self.events[0]) in _CORRECTIONS if self.events else False

    @property
    def is_a_restore(self) -> bool:
        """True of the one sort of rewind that carries `due_after` on: that which follows a restore from a backup."""
        return self.due_after is not None and self.is_undo_redo_or_rewind

    @property
    def correction(self) -> Correction | None:
        return self.events[0] if self.events and type(self.events[0]) in _CORRECTIONS else None  # type: ignore[return-value]

    @property
    def amendment(self) -> Amended | None:
        return event if self.events and type(event := self.events[0]) is Amended else None

    @property
    def tip(self) -> int:
        """The seq of the newest record in force once this record is written."""
        return self.base if self.is_undo_redo_or_rewind else self.seq

    @property
    def from_a_seat(self) -> bool:
        return self.player or self.seat is not None

    @property
    def principal(self) -> Principal:
        if self.clock:
            return SCHEDULER
        if self.player:
            return Principal("player", self.by or "")
        return Principal(self.role, self.seat) if self.role else GM

    def as_revised(self, revision: Revision | None) -> "Record":
        """The record as the amended story has it. This is a view: the stored one never changes."""
        if not revision:
            return self
        try:
            events = tuple(self.events[event] if isinstance(event, int) else event for event in revision.events)
        except IndexError:
            raise UnreadableRecord(f"An amendment refers to an event that record {self.seq} does not have.") from None
        command = Raw(encode(revision.command)) if revision.command else self.command
        if revision.by is UNSET:
            return replace(self, command=command, events=events)
        by_the_gm = replace(self, by=revision.by, player=False, seat=None, role=None, clock=False)
        return replace(by_the_gm, command=command, events=events)


class Entry(Struct, frozen=True):
    """A record, with the bytes that it is stored as."""

    record: Record
    line: bytes

    @property
    def hash(self) -> str:
        return digest(self.line)


class UnreadableRecord(Refused):
    """The log is damaged, or was written by a later release. Trying again will not help."""

    def __init__(self, message: str) -> None:
        super().__init__("unavailable", message)


def first_record(id: str, at: str, secret: str) -> Record:
    """Record 0, which opens a table and holds the first secret for its dice."""
    return Record(FORMAT, RULES_VERSION, 0, 0, 0, id, at, None, NO_COMMAND, (), NO_RECORD, secret=secret)


def apply(base: TableState, record: Record) -> TableState:
    """The table after a record, given the table after the record's `base`."""
    state = base
    for event in record.events:
        if evolve := EVOLVERS.get(type(event)):  # A correction has none: it says which records to apply.
            state = evolve(state, event)
    return state if record.secret is None else replace(state, secret=record.secret)


def digest(line: bytes) -> str:
    """What the next record holds as `prev`. Always of the stored bytes, never of a re-encoding."""
    return sha256(line).hexdigest()


encode = msgspec.json.Encoder().encode
_decode_record = msgspec.json.Decoder(Record).decode


def decode(line: bytes) -> Record:
    try:
        return upcast(_decode_record(line))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableRecord(_diagnose(line, error)) from None


def decode_all(lines: Sequence[bytes]) -> list[Record]:
    try:
        records = list(map(_decode_record, lines))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return [decode(line) for line in lines]  # Names the one that is at fault.
    return [record if record.rules == RULES_VERSION else upcast(record) for record in records]


def upcast(record: Record) -> Record:
    """A stored record in today's terms. Every record that is read passes through here, and its bytes never change."""
    if record.rules != 1:
        return record
    for event in record.events:
        if isinstance(event, Started) and event.origin is UNSET:  # The first release stated it only for dice.
            return replace(
                record, events=tuple(replace(e, origin=record.base) if e is event else e for e in record.events)
            )
        if type(event) is Rewound:  # Under rules 1, a rewind shows whatever it leads to.
            with suppress(Refused):
                if isinstance(command := read_command(record.command), Rewind):
                    return replace(record, command=Raw(encode(replace(command, reveal=True))))
    return record


def command_of(record: Record) -> Command:
    try:
        return read_command(record.command)
    except Refused as cause:
        message = f"Record {record.seq} holds a command that this doomclock cannot read ({cause})."
        raise UnreadableRecord(message) from None


def read_command(given: Raw | Written) -> Command:
    try:
        return _command_decoder().decode(given if isinstance(given, Raw) else encode(given))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refused("bad_command", str(error)) from None


def written(command: Command | Raw) -> dict[str, Any]:
    """A command as plain JSON values."""
    return msgspec.json.decode(encode(command), type=dict)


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
