"""The rolls that were taken back, each with the one that took its place."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import eq
from typing import Literal

from msgspec import Struct

from doomclock.domain.kernel.countdown import CountdownEvent
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.branch import Branch
from doomclock.domain.log.record import Record, Revision


class Roll(Struct, frozen=True, gc=False):
    """`faces` is null when only a total was reported."""

    seq: int
    by: str | None
    name: str
    dice: str
    rolled_by: Literal["service", "hand"]
    faces: tuple[int, ...] | None
    total: int


class UndoneRoll(Struct, frozen=True, gc=False):
    roll: Roll
    instead: Roll | None = None


def roll_of(event: Event, seq: int, by: str | None, physical: bool | None = None) -> Roll | None:
    """`physical` is for an event as the audience has it, which does not say whose roll it was."""
    if not (rolled := event.shown_roll()):
        return None
    name, by_hand = (
        event.name if isinstance(event, CountdownEvent) else "",
        rolled.physical if physical is None else physical,
    )
    return Roll(seq, by, name, rolled.dice, "hand" if by_hand else "service", rolled.faces, rolled.total)


def rolls(record: Record) -> Iterator[Roll]:
    return filter(None, (roll_of(event, record.seq, record.by) for event in record.events))


def rolls_taken_out(story: Branch, revisions: tuple[Revision, ...]) -> Iterator[Roll]:
    """The rolls that were in force before an amendment, and are not after it. One that gained or lost a die is kept."""
    revised = {revision.seq: revision for revision in revisions}
    for stored, amended, _ in (each for each in story.commands if each.stored.seq in revised):
        kept = list(rolls(stored.as_revised(revised[stored.seq])))
        for roll in rolls(amended):
            alike = [each for each in kept if _same_dice(roll, each)]
            if alike:
                kept.remove(next((each for each in alike if each.name == roll.name), alike[0]))
            else:
                yield roll


def _same_dice(one: Roll, other: Roll) -> bool:
    if (one.dice, one.rolled_by) != (other.dice, other.rolled_by):
        return False
    return all(map(eq, one.faces, other.faces)) if one.faces and other.faces else one.total == other.total


class Rerolls:
    """A roll's place is its countdown's name and how many rolls under that name led up to it, on its own branch."""

    def __init__(self, undone: Callable[[int], bool]) -> None:
        self._undone = undone
        self._standing: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self._fork = 0  # Where the branch being played left the records in force,
        self._strays: defaultdict[str, list[int]] = defaultdict(list)  # and its rolls since then.
        self._vacant: dict[tuple[str, int], Roll] = {}
        self._amended_away: dict[tuple[str, str], Roll] = {}

    def see_taken_out(self, roll: Roll) -> None:
        """By an amendment that left its record in force. The next roll of those dice and that name takes its place."""
        if not self._undone(roll.seq):
            self._amended_away[name_key(roll.name), roll.dice] = roll

    def see(self, record: Record) -> Iterator[UndoneRoll]:
        if record.is_undo_redo_or_rewind:
            return
        if not self._undone(record.base):
            self._fork = record.base
            self._strays.clear()
        elif record.base != record.seq - 1:
            for strays in self._strays.values():
                del strays[bisect_right(strays, record.base) :]
        for roll in rolls(record):
            name = name_key(roll.name)
            place = name, bisect_right(self._standing[name], self._fork) + len(self._strays[name])
            if place in self._vacant:
                yield UndoneRoll(self._vacant.pop(place), roll)
            elif amended_away := self._amended_away.pop((name, roll.dice), None):
                yield UndoneRoll(amended_away, roll)
            if self._undone(record.seq):
                self._vacant[place] = roll
                self._strays[name].append(record.seq)
            else:
                self._standing[name].append(record.seq)

    def never_replaced(self) -> Iterator[UndoneRoll]:
        return map(UndoneRoll, self._vacant.values())
