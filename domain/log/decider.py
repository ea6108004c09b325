"""The one pure function that makes the next record. The service calls it to write one, and the audit to check one."""

from datetime import datetime

from msgspec import Raw, Struct
from msgspec.structs import replace

from doomclock.domain.aggregate.table import fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.dice import REAL_DICE, Dice, Rolling
from doomclock.domain.kernel.messages import Command, Events, Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.amendment import mend
from doomclock.domain.log.play import play
from doomclock.domain.log.rebase import Branch
from doomclock.domain.log.record import FORMAT, REVISED, RULES_VERSION, Entry, Record, Revision, encode
from doomclock.domain.secrecy import audience, roles
from doomclock.domain.shared.corrections import Amendment, Redone, Rewind, Rewound, Travel, Undo, Undone
from doomclock.domain.shared.night import StartSession


class Destination(Struct, frozen=True):
    """Where an undo, a redo or a rewind leads. `heard` is whether anything public lies between there and here."""

    landmark: Record
    table: TableState
    heard: bool


class Loaded(Struct, frozen=True):
    """What a command needs of the log. Only a command about history needs more than the present."""

    last: Entry
    table: TableState
    earlier: Destination | Branch | None = None


class RecordMetadata(Struct, frozen=True):
    """What the world supplies: an id, the time, and a fresh secret for a command that `draws_secret`."""

    id: str
    at: str
    secret: str | None = None


class _Outcome(Struct, frozen=True):
    events: Events
    table: TableState
    heard: bool
    base: int
    redo: int | None = None
    revisions: tuple[Revision, ...] = ()


def next_record(
    past: Loaded, request: Request, principal: Principal, metadata: RecordMetadata, rolling: Rolling = REAL_DICE
) -> tuple[Record, TableState]:
    """The record that a request appends, and the table after it. Raises `Refused` if there is none."""
    last, command, is_player = past.last.record, request.command, principal.role == "player"
    by = principal.seat if is_player else request.by
    if not roles.may(principal.role, type(command)):
        raise roles.forbidden(principal.role)
    if request.expect not in (None, last.seq):
        cause = f"The table is at record {last.seq}, not {request.expect}."
        raise Refused("conflict", f"{cause} Look at the board and try again.")

    outcome = _decide(past, command, principal, by, rolling, datetime.fromisoformat(metadata.at))
    secret = metadata.secret if draws_secret(command) else None
    seated = principal.seat is not None and not is_player
    record = Record(
        v=FORMAT,
        rules=RULES_VERSION,
        seq=last.seq + 1,
        base=outcome.base,
        version=last.version + outcome.heard,
        id=metadata.id,
        at=metadata.at,
        by=None if isinstance(command, Amendment) else by,  # There it is the corrected command's.
        command=Raw(encode(command)),
        events=outcome.events,
        prev=past.last.hash,
        redo=outcome.redo,
        secret=secret,
        player=is_player,
        seat=principal.seat if seated else None,
        role=principal.role if seated else None,
        revised=REVISED or None,
        revisions=outcome.revisions,
    )
    return record, replace(outcome.table, secret=secret) if secret else outcome.table


def _decide(
    past: Loaded, command: Command, principal: Principal, by: str | None, rolling: Rolling, now: datetime
) -> _Outcome:
    last, table, tip = past.last.record, past.table, past.last.record.tip
    match past.earlier, command:
        case Destination() as destination, Travel() as travel:
            return _travel(last, travel, destination)
        case Branch() as story, Amendment() as amendment:
            mended = mend(story, amendment, by, last.version, rolling)
            heard = mended.event.heard_until is not None
            return _Outcome((mended.event,), mended.table, heard, tip, revisions=mended.revisions)
    events = play(table, command, Context(Dice(rolling.secret(table), origin=tip), now), principal, by)
    return _Outcome(events, fold(table, events), any(audience.disclosures(table, events, by)), tip)


def draws_secret(command: Command) -> bool:
    return isinstance(command, StartSession)


# Undo is a pointer. Each undo or rewind also points at the record that it left, so the redo stack is a linked list.


def landmark_of(last: Record, command: Travel) -> int:
    """The one earlier record that says where a command leads."""
    if isinstance(command, Rewind):
        if command.seq > last.seq:
            raise Refused("bad_command", f"There is no record {command.seq}: rewind to one from 0 to {last.seq}.")
        return command.seq
    if isinstance(command, Undo):
        if last.tip == 0:
            raise Refused("nothing_to_undo", "There is nothing to undo: the table is empty.")
        return last.tip
    if last.redo is None:
        raise Refused("nothing_to_redo", "There is nothing to redo: a redo follows an undo or a rewind.")
    return last.redo


def base_of(command: Travel, landmark: Record) -> int:
    return landmark.base if isinstance(command, Undo) else landmark.tip


def _travel(last: Record, command: Travel, destination: Destination) -> _Outcome:
    landmark, table, heard = destination.landmark, destination.table, destination.heard
    base = base_of(command, landmark)
    if isinstance(command, Rewind):
        return _Outcome((Rewound(landmark.seq),), table, heard, base, redo=last.seq)
    if isinstance(command, Undo):
        return _Outcome((Undone(landmark.seq),), table, heard, base, redo=last.seq)
    return _Outcome((Redone(landmark.tip),), table, heard, base, redo=landmark.redo)
