"""The public story: the mended story, as if each countdown had been as secret from the start as the GM made it later.

It takes two passes. `VisibilityScan` reads backward, to learn what became of each countdown. `Concealment` then
rewrites each transition, so that the ordinary public projections tell no more than they should.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from doomclock.domain.kernel.countdown import Cleared, Renamed, Started, VisibilityChanged
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Visibility
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy.audience import SECRECY
from doomclock.projections.transition import Transition

Limits = Mapping[str, Visibility]
"""The most that may be shown of some countdowns, by name."""


def stricter(one: Visibility, other: Visibility) -> Visibility:
    return max(one, other, key=SECRECY.__getitem__)


def concealed(table: TableState, limits: Limits) -> TableState:
    for name, limit in limits.items():
        if (countdown := table.countdowns.get(name)) and SECRECY[limit] > SECRECY[countdown.visibility]:
            table = table.with_countdown(replace(countdown, visibility=limit))
    return table


class VisibilityScan:
    """Is given the records in force, newest first, and finds each start or reveal that showed too much.

    With `reveals_restore`, a countdown is capped at its final visibility. Without it, at the strictest that it has had
    since, because a live feed cannot go back to add events. `limits` are the caps before the earliest record so far.
    """

    def __init__(self, *, reveals_restore: bool, limits: Limits | None = None) -> None:
        self.limits = dict(limits or {})
        self.downgrades: dict[tuple[int, int], Visibility] = {}  # The limit, by record and the event's index in it.
        self._reveals_restore = reveals_restore

    def add(self, record: Record) -> None:
        for index in reversed(range(len(record.events))):
            event = record.events[index]
            if isinstance(event, Started | VisibilityChanged):
                limit = self.limits.pop(event.name, event.visibility)
                if SECRECY[limit] > SECRECY[event.visibility]:
                    self.downgrades[record.seq, index] = limit
                if isinstance(event, VisibilityChanged):
                    self.limits[event.name] = limit if self._reveals_restore else stricter(limit, event.visibility)
            elif isinstance(event, Renamed) and event.name in self.limits:
                self.limits[event.was] = self.limits.pop(event.name)


class Concealment:
    """Is given the transitions that a scan has read, oldest first."""

    def __init__(self, scan: VisibilityScan) -> None:
        self._limits = dict(scan.limits)
        self._downgrades = scan.downgrades

    def apply(self, transition: Transition) -> Transition:
        if not (self._limits or self._downgrades):
            return transition
        record, before = transition.record, concealed(transition.before, self._limits)
        events = tuple(self._event(record.seq, index, event) for index, event in enumerate(record.events))
        return Transition(replace(record, events=events), before, concealed(transition.after, self._limits))

    def _event(self, seq: int, index: int, event: Event) -> Event:
        if isinstance(event, Started | VisibilityChanged) and (limit := self._downgrades.get((seq, index))):
            self._limits[event.name] = limit
            return replace(event, visibility=limit)
        if isinstance(event, VisibilityChanged | Cleared):
            self._limits.pop(event.name, None)
        elif isinstance(event, Renamed) and event.was in self._limits:
            self._limits[event.name] = self._limits.pop(event.was)
        return event
