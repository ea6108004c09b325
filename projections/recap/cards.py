"""A board as a recap draws it, in meters and words, so that the page knows no mechanic."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypedDict, TypeVar

from doomclock.projections.boards.board import meters_of, parts_on
from doomclock.projections.boards.gm import Board
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.presentation.view import Shown

T = TypeVar("T")


class Card(TypedDict):
    name: str
    status: str
    visibility: str
    group: str | None
    colour: str | None
    about: str
    meters: tuple[Meter, ...]


def card(countdown: Shown, at: datetime | None = None) -> Card:
    """A timer is read as it stood `at` that time."""
    return {
        "name": countdown["name"],
        "status": countdown["status"],
        "visibility": countdown["visibility"],
        "group": countdown.get("group"),
        "colour": countdown.get("colour"),
        "about": countdown.get("about", ""),
        "meters": meters_of(countdown, at),
    }


def grouped(things: Iterable[T], group: Callable[[T], str | None]) -> dict[str | None, list[T]]:
    """Those with no group come first, and each group where its first member stands."""
    groups: dict[str | None, list[T]] = {None: []}
    for each in things:
        groups.setdefault(group(each), []).append(each)
    return {name: members for name, members in groups.items() if members}


def pools(board: Board) -> list[Meter]:
    return [meter for view, part in parts_on(board) for meter in view.meters(part)]


def lines(board: Board) -> list[str]:
    return [line for view, part in reversed(list(parts_on(board))) for line in view.lines(part)]


def gauge(meter: Meter) -> str:
    return f"{meter.label} {reading(meter)}"


def reading(meter: Meter) -> str:
    return meter.text or f"{meter.value:,}" + ("" if meter.most is None else f" of {meter.most:,}")
