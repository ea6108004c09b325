"""Who did what, and what of it is still in force."""

from typing import Any

from doomclock.domain.log.record import Record, Revision, command_of, written
from doomclock.projections.boards import gm, public
from doomclock.projections.transition import Transition


def line(transition: Transition, undone: bool = False, revision: Revision | None = None) -> dict[str, Any]:
    """A record as it happened, for the GM. Unlike the record itself, it holds no secret behind the dice.

    If an amendment has changed its command or its outcome, `now` says how it stands. One that was `struck` or dropped
    counts as `undone` too.
    """
    record, events = transition.record, gm.events(transition)
    shown = {
        "seq": record.seq,
        "id": record.id,
        "at": record.at,
        "by": record.by,
        "command": written(record.command),
        "text": gm.joined(events),
        "events": events,
        "public": bool(public.events(transition)),
        "undone": undone,
    }
    if record.seat:
        shown.update(seat=record.seat, role=record.role)
    if record.clock:
        shown["clock"] = True
    if revision and not revision.events:
        shown["struck"] = True
    elif revision:
        amended = record.as_revised(revision)
        shown["amended"] = amended.by != record.by or command_of(amended) != command_of(record)
        shown["now"] = {
            "command": written(amended.command),
            "by": amended.by,
            "text": gm.amended_text(amended.events, amended.by),
        }
    return shown


class InForce:
    """Given records newest first, it says which are undone: those off the chain of bases, and those taken out of it.

    `revisions` are what the amendments in force have made of each record so far.
    """

    def __init__(self, tip: int) -> None:
        self.tip = tip
        self.revisions: dict[int, Revision] = {}

    def undone(self, record: Record) -> bool:
        """True if it was undone or struck. Call it once for each record, since it moves `tip` back."""
        if record.seq != self.tip:
            return not record.is_undo_redo_or_rewind
        self.tip = record.base
        for revision in record.revisions:
            self.revisions.setdefault(revision.seq, revision)
        return record.seq in self.revisions and not self.revisions[record.seq].events
