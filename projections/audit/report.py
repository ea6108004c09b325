"""What a table argues about. The lists can be as long as the log, so their entries are handed on, not kept."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, get_args

from msgspec import to_builtins

from doomclock.domain.kernel.messages import Event
from doomclock.domain.log.branch import Branch
from doomclock.projections.audit.ledger import Ledger
from doomclock.projections.audit.rolls import Rerolls, UndoneRoll, rolls, rolls_taken_out
from doomclock.projections.audit.spread import Tally
from doomclock.projections.boards import gm
from doomclock.projections.mechanics import VOICES
from doomclock.projections.transition import Transition

Section = Literal["overrides", "undos", "undone", "undone_rolls", "amendments"]
SECTIONS: tuple[Section, ...] = get_args(Section)
Finding = tuple[Section, dict[str, Any]]


class Report:
    """Given every transition of a log, it reports on those `within` a range of records."""

    def __init__(self, within: range, undone: Callable[[int], bool]) -> None:
        self.ledger = Ledger()
        self.tally = Tally()
        self._within = within
        self._undone = undone
        self._rerolls = Rerolls(undone)

    def see(self, transition: Transition) -> Iterator[Finding]:
        """Each record as it happened."""
        record = transition.record
        yield from self._of_this_night(self._rerolls.see(record))
        if record.seq not in self._within:
            return
        undone = self._undone(record.seq)
        if record.is_undo_redo_or_rewind:
            yield "undos", {**_entry(transition), "type": record.events[0].tag(), "restores": record.base}
        elif undone:
            yield "undone", _entry(transition)
        else:
            self.see_in_force(transition)
        yield from _overrides(transition, record.events, undone)
        if record.revisions:
            yield from _overrides(transition, (e for e in record.revisions[0].events if isinstance(e, Event)), undone)

    def forget_what_is_in_force(self) -> None:
        """For a log with amendments, whose amended story must be shown in place of what happened."""
        self.ledger, self.tally = Ledger(), Tally()

    def see_in_force(self, transition: Transition) -> None:
        if transition.record.seq in self._within:
            self.ledger.see(transition)
            for roll in rolls(transition.record):
                self.tally.see(roll)

    def see_amendment(self, transition: Transition, story: Branch) -> Iterator[Finding]:
        """`story` is what it amended."""
        record, amended = transition.record, transition.record.amendment
        taken_out = list(rolls_taken_out(story, record.revisions))
        for roll in () if self._undone(record.seq) else taken_out:
            self._rerolls.see_taken_out(roll)
        if amended and (record.seq in self._within or amended.record in self._within):
            said = {field: to_builtins(getattr(amended, field)) for field in ("record", "was", "now", "dropped")}
            said.update(rolls=to_builtins(taken_out), undone=self._undone(record.seq))
            yield "amendments", {**_entry(transition), **said}

    def close(self) -> Iterator[Finding]:
        return self._of_this_night(self._rerolls.never_replaced())

    def _of_this_night(self, undone: Iterable[UndoneRoll]) -> Iterator[Finding]:
        # A new game night draws a new secret, so a roll undone on one and made again on the next belongs to both.
        for each in undone:
            if each.roll.seq in self._within or (each.instead and each.instead.seq in self._within):
                yield "undone_rolls", {**to_builtins(each.roll), "instead": to_builtins(each.instead)}


def _overrides(transition: Transition, events: Iterable[Event], undone: bool) -> Iterator[Finding]:
    for event in events:
        for what, change in VOICES[type(event)].overrides(event):
            yield "overrides", {**_entry(transition), "pool": what, "change": change, "undone": undone}


def _entry(transition: Transition) -> dict[str, Any]:
    record = transition.record
    entry = {"seq": record.seq, "at": record.at, "by": record.by, "text": gm.text(transition)}
    return {**entry, "clock": True} if record.clock else entry
