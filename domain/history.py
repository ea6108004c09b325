"""Undo, redo and rewind. Each is appended like any other command, and points at the state that it restores."""

from typing import Annotated

from msgspec import Meta

from doomclock.domain.messages import Command, Event

# Commands


class Travel(Command, frozen=True):
    """Moves through the table's history, where other commands add to it."""


class Undo(Travel, frozen=True, tag="undo"):
    """Take back the last command still in force. Rolling again shows the same dice.

    Example: undo
    """


class Redo(Travel, frozen=True, tag="redo"):
    """Go back to where the latest undo or rewind left.

    Example: redo
    """


class Rewind(Travel, frozen=True, tag="rewind"):
    """Restore the table as it was just after a record, even an undone one. `rewind 0` is the empty table.

    Example: rewind 12
    """

    seq: Annotated[int, Meta(ge=0)]


# Events


class Travelled(Event, frozen=True):
    record: int


class Undone(Travelled, frozen=True, tag="undone"):
    """`record` is the command that was taken back."""


class Redone(Travelled, frozen=True, tag="redone"):
    """`record` is the command that is again the last in force."""


class Rewound(Travelled, frozen=True, tag="rewound"):
    """`record` is the one asked for."""


COMMANDS = (Undo, Redo, Rewind)
EVENTS = (Undone, Redone, Rewound)
