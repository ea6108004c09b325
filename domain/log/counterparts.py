"""Which countdown of a mended story is which of the old one. Names cannot say, since they change and recur."""

from msgspec import UNSET

from doomclock.domain.kernel.countdown import Cleared, Renamed, Started
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import prepared_on

_Identity = int | str
"""The origin that a countdown started with, or the name of one that was there before the two stories parted."""


class Counterparts:
    """`names` has each countdown on the old board that is on the new one too, with its name there."""

    def __init__(self, table: TableState) -> None:
        self._old: dict[str, _Identity] = {name: name for name in table.countdowns}
        self._new = dict(self._old)
        self.names = {name: name for name in table.countdowns}

    def see(self, base: int, old: Events, new: Events) -> None:
        """The events of one record, in each story."""
        if _follow(self._old, old, base) | _follow(self._new, new, base):
            same = {identity: name for name, identity in self._new.items()}
            # A set piece may be set off sooner or later than it was, and what it starts is still the same countdown.
            moved = {_source(each): name for each, name in same.items() if each not in self._old.values()}
            found = {name: same.get(each) or moved.get(_source(each)) for name, each in self._old.items()}
            self.names = {name: counterpart for name, counterpart in found.items() if counterpart}


def origin_of(started: Started, base: int) -> int:
    """The first release stated it only for some kinds."""
    return base if started.origin is UNSET else started.origin


def _source(identity: _Identity) -> object:
    prepared = prepared_on(identity) if isinstance(identity, int) else None
    return identity if prepared is None else ("prepared", prepared)


def _follow(board: dict[str, _Identity], events: Events, base: int) -> bool:
    """True if any of the events changes which countdown has which name."""
    changes = [event for event in events if isinstance(event, Started | Renamed | Cleared)]
    for event in changes:
        match event:
            case Started():
                board[event.name] = origin_of(event, base)
            case Renamed():
                board[event.name] = board.pop(event.was)
            case Cleared():
                board.pop(event.name, None)
    return bool(changes)
