"""A countdown's id, called its origin. Unlike its name, it never changes, and never recurs within one story.

It is the `base` of the record that started the countdown. If a set piece started it, the high bits say which `prepare`.
"""

from doomclock.domain.kernel.state import TableState

_SEQ_LIMIT = 2**32  # More than any log holds.


def of_prepared_start(prepared_on: int, base: int) -> int:
    """Each prepared start has another origin each time that it is played. No amendment changes either number."""
    return (prepared_on + 1) * _SEQ_LIMIT + base


def base_of_start(origin: int) -> int:
    return origin % _SEQ_LIMIT


def source(origin: int) -> int:
    """The same for every countdown that one prepared command starts."""
    return origin if origin < _SEQ_LIMIT else origin - base_of_start(origin)


def counterparts(old: TableState, new: TableState) -> dict[str, str]:
    """Each countdown on the `old` board that is on the amended one too, with its name there."""
    names = {each.origin: name for name, each in new.countdowns.items()}
    known = {each.origin for each in old.countdowns.values()}
    # A set piece may be set off sooner or later than it was, and what it starts is still the same countdown.
    moved = {source(origin): name for origin, name in names.items() if origin not in known}
    found = {name: names.get(each.origin) or moved.get(source(each.origin)) for name, each in old.countdowns.items()}
    return {name: counterpart for name, counterpart in found.items() if counterpart}
