"""A panel and its controls, as a page is sent them."""

from typing import Any

from msgspec import Struct

from doomclock.domain.kernel.fields import redacted
from doomclock.domain.kernel.stages import Staged
from doomclock.domain.kernel.state import Countdown, TableState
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
    """One that `asks` opens its command's form. One that is not `legal` only keeps its place for when it is."""

    label: str
    command: dict[str, Any]
    group: str = ""
    does: str = ""
    ending: str = ""
    refusal: str = ""
    legal: bool = True
    asks: bool = False
    sets_off: tuple[SetOff, ...] = ()


class Panel(Struct, frozen=True, omit_defaults=True):
    """A countdown, or a part of the table. What is typed in a panel that `prompts` fills that field of its commands."""

    name: str
    meters: tuple[dict[str, Any], ...] = ()
    notes: tuple[str, ...] = ()
    controls: tuple[Control, ...] = ()
    lists: tuple[Listing, ...] = ()
    kind: str = ""
    status: str = ""
    visibility: str = ""
    ended: bool = False
    odds: bool = False
    unused: bool = False
    prompts: str = ""


def countdown_panel(countdown: Countdown, *, secrets: bool = True) -> Panel:
    """Without `secrets`, it is made from the public fields alone."""
    view, seen = KIND_VIEWS[countdown.kind()], countdown if secrets else redacted(countdown)
    return Panel(
        countdown.name,
        tuple(meter._asdict() for meter in view.meters(seen)),
        (view.describe(seen),),
        lists=_stages_to_come(countdown) if secrets else (),
        kind=countdown.kind(),
        status=countdown.status,
        visibility=countdown.visibility,
        ended=countdown.ended,
    )


def _stages_to_come(countdown: Countdown) -> tuple[Listing, ...]:
    if not isinstance(countdown, Staged):
        return ()
    passed = countdown.passed()
    items = tuple(Item(each.label, f"at {each.ticks}", secret=True) for each in countdown.stages if each not in passed)
    return (Listing("Stages to come", items),) if items else ()


def part_panel(view: PartView[Any], table: TableState, *, secrets: bool = True) -> Panel:
    part = table.part(view.mechanic.part)
    shown = view.show(part if secrets else redacted(part))
    meters, notes = tuple(meter._asdict() for meter in view.meters(shown)), view.describe(shown)
    lists = tuple(listing for listing in view.lists(shown) if listing.items)
    return Panel(view.title, meters, notes, lists=lists, kind=view.key, unused=not (meters or notes))
