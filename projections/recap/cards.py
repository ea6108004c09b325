"""A board as a recap draws it, in meters and words, so that the page knows no mechanic."""

from typing import Any, TypedDict

from doomclock.projections.boards.board import meters_of, parts_on
from doomclock.projections.boards.gm import Board
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.presentation.view import Shown


class Card(TypedDict):
    name: str
    status: str
    visibility: str
    about: str
    meters: tuple[Meter, ...]


def card(countdown: Shown) -> Card:
    return {
        "name": countdown["name"],
        "status": countdown["status"],
        "visibility": countdown["visibility"],
        "about": countdown.get("about", ""),
        "meters": meters_of(countdown),
    }


def pools(board: Board) -> list[Meter]:
    return [meter for view, part in parts_on(board) for meter in view.meters(part)]


def lines(board: Board) -> list[str]:
    return [line for view, part in reversed(list(parts_on(board))) for line in view.lines(part)]


def gauge(meter: Meter) -> str:
    if meter.text:
        return f"{meter.label} {meter.text}"
    return f"{meter.label} {meter.value:,}" + ("" if meter.most is None else f" of {meter.most:,}")


class Frames:
    """Shown each board in turn, gives only what changed, so that a page grows with the story and not with the board."""

    def __init__(self) -> None:
        self._countdowns: dict[str, Shown] = {}
        self._parts: dict[str, Any] = {"pools": [], "lines": []}

    def after(self, board: Board) -> dict[str, Any]:
        countdowns = {countdown["name"]: countdown for countdown in board["countdowns"]}
        parts = {"pools": pools(board), "lines": lines(board)}
        frame = {
            "gone": [name for name in self._countdowns if name not in countdowns],
            "cards": [card(shown) for name, shown in countdowns.items() if shown != self._countdowns.get(name)],
        }
        changed = {key: part for key, part in parts.items() if part != self._parts[key]}
        self._countdowns, self._parts = countdowns, parts
        return {key: each for key, each in frame.items() if each} | changed
