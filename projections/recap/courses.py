"""Each countdown's course across a season: how it stood after each night, and why it moved."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from doomclock.domain.shared.night import Night
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.recap.cards import Card
from doomclock.projections.recap.frames import Cards
from doomclock.projections.recap.marks import mark_of
from doomclock.projections.recap.narrator import Moment


class Period(NamedTuple):
    """A game night, or the time after one. Before any is started, each sitting is a period."""

    night: Night
    began: datetime


@dataclass
class Leg:
    """What one period did to a countdown. `notes` are its reasons and turning points, each with its moment's place."""

    period: int
    before: tuple[Meter, ...]
    after: tuple[Meter, ...] = ()
    notes: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Course:
    """`card` is how it last stood, `reason` the latest given, and `until` its last period on the board."""

    card: Card
    until: int = 0
    legs: list[Leg] = field(default_factory=list)
    reason: str | None = None


class Courses:
    """Is given each moment in order, with the cards after it. One that came and went in a night is not kept."""

    def __init__(self) -> None:
        self.periods: list[Period] = []
        self._standing: dict[int, Course] = {}
        self._left: dict[int, Course] = {}

    def see(self, moment: Moment, place: int, cards: Cards) -> None:
        period = self._period(moment)
        for origin in [origin for origin in self._standing if origin not in cards]:
            course = self._standing.pop(origin)
            if course.legs and (course.reason or course.until > course.legs[0].period):
                self._left[origin] = course
        named = {event.get("name") for event in moment.events if event["text"] or event.get("reason")}
        for origin, card in cards.items():
            course = self._standing.get(origin) or self._left.pop(origin, None) or Course(card)
            if card["name"] in named or not course.legs:
                _extend(course, card, period, moment, place)
            course.card, course.until = card, period
            self._standing[origin] = course
        if list(self._standing) != list(cards):
            self._standing = {origin: self._standing[origin] for origin in cards}

    def all(self) -> list[Course]:
        """Those on the board, in its order, and then those that have left it, the latest first."""
        return [*self._standing.values(), *reversed(self._left.values())]

    def _period(self, moment: Moment) -> int:
        night = moment.night or moment.transition.after.part(Night)
        if not self.periods or self.periods[-1].night != night or (moment.opens_sitting and not night.number):
            self.periods.append(Period(night, moment.at))
        return len(self.periods) - 1


def _extend(course: Course, card: Card, period: int, moment: Moment, place: int) -> None:
    if not course.legs or course.legs[-1].period != period:
        course.legs.append(Leg(period, course.card["meters"]))
    leg = course.legs[-1]
    leg.after = card["meters"]
    for event in moment.events:
        if event.get("name") != card["name"]:
            continue
        if reason := event.get("reason"):
            leg.notes.append((place, reason))
            course.reason = reason
        elif (mark := mark_of(event)) and mark.kind == "turn":
            leg.notes.append((place, mark.title))
