"""The input of every projection: a record, with the table on either side of it."""

from msgspec import Struct

from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record
from doomclock.domain.shared.corrections import Redone, Undone


class Transition(Struct, frozen=True, gc=False):
    """A record between the table `before` and `after` it. Only a correction has the last two fields.

    `announced` is whether the audience was told of it. `subject` is the one command that an undo takes back or a redo
    brings back, as it first happened.
    """

    record: Record
    before: TableState
    after: TableState
    announced: bool = False
    subject: "Transition | None" = None


def corrected(record: Record, before: TableState, after: TableState, previous: Record, named: Record) -> Transition:
    """The transition of a correction, given the record before it and the record that its event names."""
    announced = record.version > previous.version
    match record.events[0]:
        case Undone():
            return Transition(record, before, after, announced, Transition(named, after, before))
        case Redone() if named.seq and named.base == previous.tip:
            return Transition(record, before, after, announced, Transition(named, before, after))
    return Transition(record, before, after, announced)
