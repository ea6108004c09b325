"""Set pieces: commands that are kept for later, and the links by which a countdown sets one off.

This package stores them. `domain/log/play.py` plays them, since that takes the whole table's `decide`.
"""

from doomclock.domain.aggregate.set_pieces.commands import NOT_IN_A_PIECE, Begin, PieceCommand
from doomclock.domain.aggregate.set_pieces.decide import decide, milestones_of, relink, why_dead
from doomclock.domain.aggregate.set_pieces.events import (
    Arranged,
    Credited,
    Cued,
    Discarded,
    Linked,
    PieceBegun,
    PieceEvent,
    PieceRefused,
    Prepared,
    Relinked,
    Unlinked,
)
from doomclock.domain.aggregate.set_pieces.state import Link, SetPieces, evolve, relabelled
from doomclock.domain.kernel.mechanic import TableMechanic

__all__ = [
    "NOT_IN_A_PIECE",
    "SET_PIECES",
    "Arranged",
    "Begin",
    "Credited",
    "Cued",
    "Discarded",
    "Link",
    "Linked",
    "PieceBegun",
    "PieceEvent",
    "PieceRefused",
    "Prepared",
    "Relinked",
    "SetPieces",
    "Unlinked",
    "milestones_of",
    "relabelled",
    "relink",
    "why_dead",
]

SET_PIECES = TableMechanic(
    name="set_pieces",
    rank=210,
    commands=PieceCommand,
    events=PieceEvent,
    part=SetPieces,
    decide=decide,
    evolve=evolve,
    examples=(
        """
        prepare Ambush clock Guards 4
        prepare Ambush note "Steel is drawn" public by=Ash
        prepare Ambush cue Battle map
        prepare Ambush replacing=1 clock Guards 6
        arrange Ambush 3 1 2
        clock Alarm 1
        when Alarm ends Ambush
        rename Alarm Sirens
        begin Ambush
        tick Sirens
        unlink Sirens ends Ambush
        discard Ambush
        """,
    ),
)
