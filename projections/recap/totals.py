"""A story in numbers: what happened how often, in all, on each night and to each player."""

from collections import Counter
from typing import Any

from doomclock.domain.kernel.values import name_key
from doomclock.projections.audit.spread import Tally
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.recap.narrator import Moment
from doomclock.projections.recap.tallies import dice_of, tallies


class _Sum:
    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._dice = Tally()

    def add(self, event: EventJson) -> None:
        for label, amount in tallies(event):
            self._totals[label] += amount
        if roll := dice_of(event):
            self._dice.see(roll)

    def shown(self) -> dict[str, Any]:
        return {"totals": {label: n for label, n in sorted(self._totals.items()) if n}, "dice": self._dice.spreads()}


class _Group:
    """A player is whoever a command was `by`, however they spelt it."""

    def __init__(self, **about: object) -> None:
        self._about = about
        self._moments = 0
        self._all = _Sum()
        self._players: dict[str, tuple[str, _Sum]] = {}

    def see(self, moment: Moment) -> None:
        self._moments += 1
        for event in moment.events:
            self._all.add(event)
            if by := event.get("by"):
                self._players.setdefault(name_key(by), (by, _Sum()))[1].add(event)

    def shown(self) -> dict[str, Any]:
        players = [{"name": name, **each.shown()} for _, (name, each) in sorted(self._players.items())]
        counted = [player for player in players if player["totals"] or player["dice"]]
        return {**self._about, "moments": self._moments, **self._all.shown(), "players": counted}


class Totals:
    """Reads only the events of the moments, so a public story has public totals."""

    def __init__(self) -> None:
        self._all = _Group()
        self._nights: dict[int | None, _Group] = {}

    def see(self, moment: Moment) -> None:
        number, title = (moment.night.number, moment.night.title) if moment.night else (None, None)
        if number not in self._nights:
            self._nights[number] = _Group(number=number, title=title)
        for group in (self._all, self._nights[number]):
            group.see(moment)

    def shown(self) -> dict[str, Any]:
        """What was played outside any game night comes last, with no number."""
        nights = sorted(self._nights.items(), key=lambda each: (each[0] is None, each[0]))
        return {**self._all.shown(), "nights": [night.shown() for _, night in nights]}
