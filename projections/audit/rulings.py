"""The second check: each record is the one that the service would have made, dice included."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import to_builtins
from msgspec.structs import replace

from doomclock.domain.kernel.fields import same_outcome
from doomclock.domain.kernel.messages import Command, Event, Events, Request
from doomclock.domain.kernel.values import listed
from doomclock.domain.log import clock
from doomclock.domain.log.decider import RecordMetadata, needs_dice_secret
from doomclock.domain.log.record import Record, Revision, encode, first_record
from doomclock.projections.boards import public
from doomclock.projections.transition import Transition

_SECRET = re.compile("[0-9a-f]{64}")


def opens_a_table(record: Record) -> bool:
    due = first_record(record.id, record.at, record.secret or "")
    same = ("base", "version", "by", "command", "events", "redo", "principal", "revisions", "due_after")
    return _has_secret(record) and all(getattr(record, field) == getattr(due, field) for field in same)


def request_of(record: Record, command: Command) -> tuple[Request, RecordMetadata]:
    """The inputs from which a record was decided."""
    by = record.revisions[0].by or None if record.revisions else record.by
    return Request(command, by=by), RecordMetadata(record.id, record.at, record.secret)


def objections(transition: Transition, command: Command, previous: Record, due: Record) -> Iterator[str]:
    """How a record differs from the one that is `due`, each as the end of a sentence that begins with its number."""
    record = transition.record
    yield from wrong_secret(record, command)
    if replace(due, prev=record.prev, rules=record.rules, editions=record.editions) == record:  # Checked apart.
        return
    if difference := _difference(record.events, due.events) or _differently_revised(record.revisions, due.revisions):
        yield f"does not follow from its command, `{command.verb()}`: {difference}"
        return
    yield from misplaced(record, due.base, due.redo)
    if (record.by, record.seat, record.role, record.clock) != (due.by, due.seat, due.role, due.clock):
        yield "does not say who played it as the service would"
    if record.due_after != due.due_after:
        yield f"has {_json(record.due_after)} as its `due_after`, where {_json(due.due_after)} is due"
    if record.version != due.version and not _unannounced(transition, previous):
        yield f"has the public version {record.version}, where {due.version} is due"


def out_of_time(transition: Transition, command: Command, previous: Record) -> Iterator[str]:
    """The clock must have recorded what fell due, in order, and nothing else."""
    record = transition.record
    elapse = clock.overdue(previous, transition.before, record.at)
    if record.clock and command != elapse:
        yield "is the clock's, but is not the next thing that was due"
    elif elapse and not (record.clock or record.is_a_restore):
        yield f'comes after "{elapse.name}" fell due, and the clock has not recorded that'


def misplaced(record: Record, base: int, redo: int | None = None) -> Iterator[str]:
    if record.base != base:
        yield f"builds on record {record.base}, where it should build on record {base}"
    if record.redo != redo:
        yield f"has {_json(record.redo)} as its `redo`, where {_json(redo)} is due"


def wrong_secret(record: Record, command: Command) -> Iterator[str]:
    if needs_dice_secret(command) and not _has_secret(record):
        yield "should draw a new secret for the dice, and holds none"
    if not needs_dice_secret(command) and record.secret is not None:
        yield f"changes the secret behind the dice, which `{command.verb()}` does not do"


def _unannounced(transition: Transition, previous: Record) -> bool:
    """The first release did not announce a rewind that left the public board as it was, nor the redo of one."""
    leaps = transition.record.is_undo_redo_or_rewind and not transition.subject
    same_board = public.board("", 0, transition.before) == public.board("", 0, transition.after)
    return leaps and same_board and transition.record.version == previous.version


def _differently_revised(recorded: tuple[Revision, ...], due: tuple[Revision, ...]) -> str:
    if [(r.seq, r.command, r.by) for r in recorded] != [(r.seq, r.command, r.by) for r in due]:
        return "it does not revise the commands that the rules would"
    for found, wanted in zip(recorded, due, strict=True):
        for one, other in zip_longest(found.events, wanted.events):
            if not (one == other or (one and other and _alike(one, other))):
                return f"what it makes of record {found.seq} is not what the rules give"
    return ""


def _alike(one: Event | int, other: Event | int) -> bool:
    return isinstance(one, Event) and isinstance(other, Event) and same_outcome(one, other)


def _difference(recorded: Events, due: Events) -> str:
    pairs = zip_longest(recorded, due)
    found: Event | None
    wanted: Event | None
    found, wanted = next((pair for pair in pairs if not _alike(*pair)), (None, None))
    if found is wanted:
        return ""
    if found is None or wanted is None or type(found) is not type(wanted):
        has, gives = (f"`{event.tag()}`" if event else "no event" for event in (found, wanted))
        return f"it has {has} where the rules give {gives}"
    values, right = to_builtins(found), to_builtins(wanted)
    fields = [field for field in values if values[field] != right.get(field)]
    if "faces" in fields and right.get("nth", 0) is not None:
        return f"the dice are recorded as {_json(values['faces'])}, and the secret gives {_json(right['faces'])}"
    has, gives = (listed(f"{field} {_json(event.get(field))}" for field in fields) for event in (values, right))
    return f"its `{found.tag()}` has {has}, where the rules give {gives}"


def _has_secret(record: Record) -> bool:
    return bool(_SECRET.fullmatch(record.secret or ""))


def _json(value: object) -> str:
    return encode(value).decode()[:200]
