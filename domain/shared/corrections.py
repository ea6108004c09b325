"""Commands about the log itself. Each is appended like any other, and nothing earlier is ever rewritten."""

from typing import Annotated, Any, ClassVar

from msgspec import UNSET, Meta, Struct, UnsetType

from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.values import SparseLine

REMEMBERED_IDS = 10_000  # A retry is recognised among so many commands.
MAX_UNDOS = 100

Written = dict[str, Any]
"""A command as JSON, where an event or a state holds one."""

# Commands


class Travel(Command, frozen=True):
    """A command that points at an earlier state, and restores it."""


class Undo(Travel, frozen=True, tag="undo"):
    """Take back the last command still in force, or the last several at once. Rolling again shows the same dice.

    Example: undo
    """

    steps: Annotated[int, Meta(ge=1, le=MAX_UNDOS, extra={"limit": True})] | UnsetType = UNSET

    @property
    def count(self) -> int:
        return self.steps or 1


class Redo(Travel, frozen=True, tag="redo"):
    """Go back to where the latest undo or rewind left.

    Example: redo
    """


class Rewind(Travel, frozen=True, omit_defaults=True, tag="rewind"):
    """Restore the table as it was just after a record, even an undone one. `rewind 0` is the empty table.

    If that would show more of a hidden or veiled countdown, it is refused unless `reveal` is added.

    Example: rewind 12
    """

    seq: Annotated[int, Meta(ge=0)]
    reveal: bool = False


class Restore(Command, frozen=True, tag="restore"):
    """Marks the place where a backup was restored. Only the service sends it."""

    typed: ClassVar[bool] = False


class Amendment(Command, frozen=True):
    """A command that changes an earlier one in force, and has every later one decided again."""

    seq: Annotated[int, Meta(ge=1)]
    drop: bool = False


class Amend(Amendment, frozen=True, kw_only=True, tag="amend"):
    """Replace the command of an earlier record. The table becomes what it would have been, and no die changes.

    If a later command would no longer be legal, the amendment is refused, unless `drop` leaves that one out.

    Example: amend 6 test Bridge success
    """

    to: SparseLine


class Strike(Amendment, frozen=True, tag="strike"):
    """Take the command of an earlier record out, as `amend` would replace it.

    Example: strike 6
    """


HistoryCommand = Undo | Redo | Rewind | Amend | Strike

# Events


class Correction(Event, frozen=True):
    """An event that changes which others are in force. It is always alone in its record."""

    record: int


class Travelled(Correction, frozen=True):
    """The event of an undo, a redo or a rewind."""


class Undone(Travelled, frozen=True, tag="undone"):
    """`record` is the command that was taken back."""


class Redone(Travelled, frozen=True, tag="redone"):
    """`record` is the command that is again the last in force."""


class Rewound(Travelled, frozen=True, tag="rewound"):
    """`record` is the one asked for."""


class Dropped(Struct, frozen=True, gc=False):
    """A later command that an amendment left out, since it was no longer legal."""

    seq: int
    command: Written


class Amended(Correction, frozen=True, tag="amended"):
    """`now` is null if `record` was struck. What the commands now come to is in this record's `revisions`.

    `heard_until` is the last public version that the amendment leaves as it was, and null if the audience can see no
    change.
    """

    was: Written
    now: Written | None
    dropped: tuple[Dropped, ...]
    heard_until: int | None


HistoryEvent = Undone | Redone | Rewound | Amended
