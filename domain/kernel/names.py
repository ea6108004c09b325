"""Fields that name something on the table, which a typed line may give without quotes and in any case."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta

from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Name

Names = Callable[[TableState, Mapping[str, Any]], Iterable[str]]
"""The names that a field may hold, given the table and those of the command's fields that have been read."""


def among(names: Names, *, plural: bool = False, as_typed: bool = False) -> Meta:
    """With `plural`, a name is also recognised with an s after it. With `as_typed`, it keeps the typed spelling."""
    return Meta(extra={"among": names, "plural": plural, "as_typed": as_typed})


def countdowns(table: TableState, given: Mapping[str, Any]) -> Iterable[str]:
    return table.countdowns


def intervals(table: TableState, given: Mapping[str, Any]) -> Iterable[str]:
    return (every for countdown in table.countdowns.values() for every in countdown.intervals())


CountdownName = Annotated[Name, among(countdowns)]
IntervalName = Annotated[Name, among(intervals, plural=True)]
