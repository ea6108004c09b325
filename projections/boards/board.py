"""The shape of a board, which both audiences share, and how a reader finds things on one."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from math import ceil
from typing import Any, NotRequired, TypedDict, cast

from msgspec import to_builtins

from doomclock.domain.kernel.durations import duration
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import clamp
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.presentation.view import PartView, Shown

VIEWS_KEPT = 4096  # A command changes one countdown, so the views of the others are remembered.


class Board(TypedDict):
    """The GM's has `seq`, and the public one `version`. Each part also stands on it, under its view's `key`."""

    table: str
    seq: NotRequired[int]
    version: NotRequired[int]
    countdowns: list[Shown]


def with_parts(board: Board, parts: Mapping[str, object]) -> Board:
    return cast(Board, {**board, **parts})


def parts_on(board: Board) -> Iterator[tuple[PartView[Any], Any]]:
    keyed = cast(Mapping[str, object], board)
    return ((view, keyed[view.key]) for view in PART_VIEWS if view.key in keyed)


def shown(countdown: Countdown, fields: Iterable[str]) -> Shown:
    """A countdown as JSON, with its gauges and a line about it, so that a reader can draw any kind."""
    view, values = KIND_VIEWS[countdown.kind()], {field: getattr(countdown, field) for field in fields}
    return {
        "name": countdown.name,
        "kind": countdown.kind(),
        **{field: to_builtins(list(value)) if isinstance(value, tuple) else value for field, value in values.items()},
        **{field: reshaped.show(countdown) for field, reshaped in view.reshaped.items() if field in values},
        "gauges": [meter._asdict() for meter in view.meters(countdown)],
        "about": view.describe(countdown),
    }


def meters_of(countdown: Shown, now: datetime | None = None) -> tuple[Meter, ...]:
    """A countdown's gauges, of which a veiled one has none. One that runs `until` some time is read as of `now`."""
    meters = tuple(Meter(**gauge) for gauge in countdown.get("gauges", ()))
    if not (now and countdown.get("until")):
        return meters
    left = clamp(ceil((datetime.fromisoformat(countdown["until"]) - now).total_seconds()), 0, meters[0].value)
    return (meters[0]._replace(value=left, text=duration(left)), *meters[1:])
