"""A panel and its controls, as a page is sent them."""

from typing import Any

from msgspec import UNSET, Struct

from doomclock.domain.kernel.fields import redacted
from doomclock.domain.kernel.stages import Staged
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.projections.boards import gm
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.presentation.elements import Item, Listing
from doomclock.projections.presentation.view import PartView

MORE = "More"


class SetOff(Struct, frozen=True):
    """A set piece that a press would set off. It is not `sure` if the dice decide."""

    piece: str
    sure: bool = True
    refusal: str = ""


class Control(Struct, frozen=True, omit_defaults=True):
    """A button, with its command and what pressing it would do."""

    label: str
    command: dict[str, Any]
    group: str = ""  # The drawer that it is in, if any.
    does: str = ""
    ending: str = ""
    refusal: str = ""
    legal: bool = True  # False if the lifecycle forbids it now. It then only keeps its place.
    asks: bool = False  # It opens the command's form.
    adds: str = ""  # It adds its value to this list field, and another button sends the list.
    explained_by: str = ""  # The command's optional `reason` or `description`.
    sets_off: tuple[SetOff, ...] = ()


class Panel(Struct, frozen=True, omit_defaults=True):
    """A countdown, or a part of the table."""

    name: str
    meters: tuple[dict[str, Any], ...] = ()
    notes: tuple[str, ...] = ()
    controls: tuple[Control, ...] = ()
    quick: tuple[Control, ...] = ()  # The one or two buttons that fit on its line in the list view.
    lists: tuple[Listing, ...] = ()
    kind: str = ""
    status: str = ""
    visibility: str = ""
    ended: bool = False
    odds: bool = False
    unused: bool = False
    prompts: str = ""  # The field of its commands that is filled with what the player types.
    origin: int | None = None  # Outlasts a rename. It is a record's number, so only the GM is sent it.
    group: str | None = None
    colour: str | None = None
    pinned: bool = True
    memo: str | None = None
    owner: str | None = None
    every: str | None = None
    seconds: float | None = None  # A timer's three fields, as on the board.
    until: str | None = None
    left: float | None = None


_FROM_THE_BOARD = ("group", "colour", "pinned", "memo", "owner", "every", "seconds", "until", "left")


def countdown_panel(countdown: Countdown, *, secrets: bool = True) -> Panel:
    """A countdown's panel, without buttons. Without `secrets`, it is made from the public fields alone."""
    view, seen = KIND_VIEWS[countdown.kind()], countdown if secrets else redacted(countdown)
    shown = gm.show(seen)
    return Panel(
        countdown.name,
        tuple(meter._asdict() for meter in view.meters(seen)),
        (view.describe(seen),),
        lists=_stages_to_come(countdown) if secrets else (),
        kind=countdown.kind(),
        status=countdown.status,
        visibility=countdown.visibility,
        ended=countdown.ended,
        origin=countdown.origin if secrets else None,
        **{field: shown[field] for field in _FROM_THE_BOARD if shown.get(field, UNSET) is not UNSET},
    )


def _stages_to_come(countdown: Countdown) -> tuple[Listing, ...]:
    if not isinstance(countdown, Staged):
        return ()
    passed = countdown.passed()
    to_come = (stage for stage in countdown.stages if stage not in passed)
    items = tuple(Item(stage.label, countdown.position(stage.ticks), secret=True) for stage in to_come)
    return (Listing("Stages to come", items),) if items else ()


def part_panel(view: PartView[Any], table: TableState, *, secrets: bool = True) -> Panel:
    """A part's panel, without buttons."""
    part = table.part(view.mechanic.part)
    shown = view.show(part if secrets else redacted(part))
    meters, notes = tuple(meter._asdict() for meter in view.meters(shown)), view.describe(shown)
    lists = tuple(listing for listing in view.lists(shown) if listing.items)
    return Panel(view.title, meters, notes, lists=lists, kind=view.key, unused=not (meters or notes))
