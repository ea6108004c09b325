"""Undo, redo and rewind. Each is a pointer: its record's `base` names the state that it restores.

An undo or a rewind also points, in `redo`, at the record that it left. So the redo stack is a linked list in the log.
"""

from msgspec import Struct

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.log.record import Record
from doomclock.domain.shared.corrections import Redo, Redone, Rewind, Rewound, Travel, Travelled, Undo, Undone

_NAMED = 5


class Destination(Struct, frozen=True):
    """Where a command leads. `target` is the record that it undoes, redoes or rewinds to.

    `public` is whether anything public lies between here and there. `exposed` are the secret countdowns of which going
    there would show more.
    """

    target: Record
    table: TableState
    public: bool
    exposed: tuple[Countdown, ...] = ()


def target_of(last: Record, command: Travel) -> int:
    """The earlier record that says where a command leads. For an undo of several, it is the first to be undone."""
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


def next_to_undo(undone: Record, so_far: int) -> int:
    if undone.base == 0:
        cause = "Only one command is" if so_far == 1 else f"Only {so_far} commands are"
        raise Refused("nothing_to_undo", f"{cause} in force, so there are not that many to undo.")
    return undone.base


def base_of(command: Travel, target: Record) -> int:
    return target.base if isinstance(command, Undo) else target.tip


def guards_secrets(command: Travel) -> bool:
    """One undo or redo takes a step that the GM has just been shown. A leap may pass a `hide` that they forgot."""
    return not command.reveal if isinstance(command, Rewind) else isinstance(command, Undo) and command.count > 1


def decide(last: Record, command: Travel, destination: Destination) -> tuple[Travelled, int | None]:
    """The command's event, and where a redo would lead after it."""
    target = destination.target
    if isinstance(command, Redo):
        return Redone(target.tip), target.redo
    if isinstance(command, Undo) and command.count == 1:
        return Undone(target.seq), last.seq
    seq = target.base if isinstance(command, Undo) else target.seq
    if exposed := destination.exposed:
        named = [f'"{each.name}", which is {each.visibility}' for each in exposed[:_NAMED]]
        more = [f"{len(exposed) - _NAMED:,} more"] if len(exposed) > _NAMED else []
        way = f"If that is what you want, play `rewind {seq} reveal`."
        raise Refused("conflict", f"That would show more of {listed([*named, *more])}. {way}")
    return Rewound(seq), last.seq
