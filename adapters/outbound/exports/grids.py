"""Totals laid out as tables, for a page, for Markdown and for the terminal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from doomclock.projections.audit.spread import Spread
from doomclock.projections.presentation.phrases import count, signed

NIGHTS_ACROSS = 8


class Grid(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


def grids(totals: dict[str, Any]) -> Iterator[Grid]:
    labels, nights = list(totals["totals"]), totals["nights"]

    def grid(title: str, columns: list[tuple[str, dict[str, Any]]]) -> Grid:
        rows = [[label, *(f"{each['totals'].get(label, 0):,}" for _, each in columns)] for label in labels]
        return Grid(title, ["", *(heading for heading, _ in columns)], rows)

    if labels:
        players = [(player["name"], player) for player in totals["players"] if player["totals"]]
        yield grid("By player" if players else "In all", [("All", totals), *players])
        played = [night for night in nights if night["number"] or night["totals"]]
        for first in range(0, len(played) if len(played) > 1 else 0, NIGHTS_ACROSS):
            yield grid("By night", [(_night(night), night) for night in played[first : first + NIGHTS_ACROSS]])
    for spread in totals["dice"]:
        yield _dice(spread)


def _night(night: dict[str, Any]) -> str:
    return f"Night {night['number']}" if night["number"] else "Other"


def _dice(spread: Spread) -> Grid:
    how = "typed in" if spread.rolled_by == "hand" else "rolled by doomclock"
    outcomes = map(signed if min(spread.observed) < 0 else str, spread.observed)
    rows = [
        ["Fell", *(f"{times:,}" for times in spread.observed.values())],
        ["Expected", *(f"{times:,.1f}" for times in spread.expected.values())],
    ]
    return Grid(f"{spread.dice} {how}: {count(spread.rolls, 'roll')}", ["", *outcomes], rows)
