"""Builds the next record, with no I/O. The service calls it to write one, and the audit to check one."""

from datetime import datetime
from typing import NamedTuple

from msgspec import Raw, Struct
from msgspec.structs import replace

from doomclock.domain.aggregate.table import SCHEDULER_COMMANDS, fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.dice import REAL_DICE, Dice, DiceSource
from doomclock.domain.kernel.messages import Command, Events, Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log import amendment, clock, undo
from doomclock.domain.log.play import play
from doomclock.domain.log.rebase import Rebase
from doomclock.domain.log.record import EDITIONS, FORMAT, RULES_VERSION, SCHEDULER, Entry, Record, Revision, encode
from doomclock.domain.log.undo import Destination
from doomclock.domain.secrecy import audience, roles
from doomclock.domain.shared.corrections import Amendment, Travel
from doomclock.domain.shared.night import StartSession


class Loaded(Struct, frozen=True):
    """The last record and the table after it. Only a command about the past needs some of that `past` too.

    An amendment's `Rebase` must have taken all of its `steps` before `next_record` is given it.
    """

    last: Entry
    table: TableState
    past: Destination | Rebase | None = None


class RecordMetadata(Struct, frozen=True):
    """The impure inputs of a decision: the command's id, the time, and a new secret if it `needs_dice_secret`."""

    id: str
    at: str
    secret: str | None = None


class Decision(NamedTuple):
    record: Record
    after: TableState


class _Outcome(Struct, frozen=True):
    """The parts of a record that depend on the sort of command. `public` is whether the audience is told of it."""

    events: Events
    table: TableState
    public: bool
    base: int
    redo: int | None = None
    revisions: tuple[Revision, ...] = ()
    due_after: str | None = None


def next_record(
    loaded: Loaded,
    request: Request,
    principal: Principal,
    metadata: RecordMetadata,
    dice_source: DiceSource = REAL_DICE,
) -> Decision:
    """The record that a request appends, and the table after it. Raises `Refused` if there is none."""
    last, command, is_player = loaded.last.record, request.command, principal.role == "player"
    require_allowed(last, request, principal)
    by = principal.seat if is_player else request.by
    outcome = _decide(loaded, command, principal, by, dice_source, metadata.at)
    secret = metadata.secret if needs_dice_secret(command) else None
    seated = principal.seat is not None and not is_player
    record = Record(
        v=FORMAT,
        rules=RULES_VERSION,
        seq=last.seq + 1,
        base=outcome.base,
        version=last.version + outcome.public,
        id=metadata.id,
        at=metadata.at,
        by=None if isinstance(command, Amendment) else by,  # There it is the corrected command's.
        command=Raw(encode(command)),
        events=outcome.events,
        prev=loaded.last.hash,
        redo=outcome.redo,
        secret=secret,
        player=is_player,
        seat=principal.seat if seated else None,
        role=principal.role if seated else None,
        editions=EDITIONS or None,
        revisions=outcome.revisions,
        clock=principal is SCHEDULER,
        due_after=outcome.due_after,
    )
    return Decision(record, replace(outcome.table, secret=secret) if secret else outcome.table)


def require_allowed(last: Record, request: Request, principal: Principal) -> None:
    command = type(request.command)
    if (command in SCHEDULER_COMMANDS) != (principal is SCHEDULER):
        raise Refused("forbidden", "Only the clock records what falls due, and it sends nothing else.")
    if not roles.may(principal.role, command):
        raise roles.forbidden(principal.role)
    if request.expect not in (None, last.seq):
        cause = f"The table is at record {last.seq}, not {request.expect}."
        raise Refused("conflict", f"{cause} Look at the board and try again.")


def needs_dice_secret(command: Command) -> bool:
    return isinstance(command, StartSession)


def _decide(
    loaded: Loaded, command: Command, principal: Principal, by: str | None, dice_source: DiceSource, at: str
) -> _Outcome:
    last, table, tip = loaded.last.record, loaded.table, loaded.last.record.tip
    match loaded.past, command:
        case Destination() as destination, Travel() as travelling:
            travelled, redo = undo.decide(last, travelling, destination)
            base = undo.base_of(travelling, destination.target)
            return _Outcome((travelled,), destination.table, destination.public, base, redo)
        case Rebase() as rebase, Amendment():
            amended = amendment.event_of(rebase, last.version)
            due_after = None if rebase.target.clock else clock.due_after_an_amendment(table, rebase.new, at)
            public = amended.heard_until is not None
            return _Outcome((amended,), rebase.new, public, tip, revisions=tuple(rebase.revisions), due_after=due_after)
    context = Context(Dice(dice_source.secret(table), origin=tip), datetime.fromisoformat(at))
    events = play(table, command, context, principal, by)
    due_after = clock.due_after(last) if principal is SCHEDULER else None
    return _Outcome(events, fold(table, events), any(audience.disclosures(table, events, by)), tip, due_after=due_after)
