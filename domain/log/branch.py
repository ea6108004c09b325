"""A stretch of the commands in force, as an amendment is given it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record, Revision


class RecordInForce(NamedTuple):
    """A command in force: as it was `stored`, and as it is `amended` by the newest of its `revisions`."""

    stored: Record
    amended: Record
    revisions: tuple[Revision, ...] = ()


class Branch(Struct, frozen=True):
    """The commands in force from some record on, and the table just before the first of them."""

    table: TableState
    commands: Sequence[RecordInForce]
