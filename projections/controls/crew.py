"""The crew's controls: the GM's, on the table without its secrets, and only those that the crew may press."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.log.record import read_command
from doomclock.domain.secrecy import roles
from doomclock.domain.secrecy.audience import table_for_a_seat
from doomclock.projections.boards.public import PUBLIC_PART_VIEWS
from doomclock.projections.controls import console
from doomclock.projections.controls.panel import Control, Panel, countdown_panel, part_panel
from doomclock.projections.controls.trial import tried
from doomclock.projections.mechanics import PART_VIEWS
from doomclock.projections.presentation.elements import Button

_ALLOWED = {command.__struct_config__.tag for command in roles.commands_of("crew")}
_VIEWS = {view.key: view for view in PART_VIEWS}


def for_parts(table: TableState) -> Iterator[Panel]:
    seen = table_for_a_seat(table)
    for panel in console.for_parts(seen):
        view = _VIEWS.get(panel.kind)
        if view is None or view in PUBLIC_PART_VIEWS:
            shown = part_panel(view, seen, secrets=False) if view else panel
            yield replace(shown, controls=tuple(_own(seen, panel.controls)), unused=panel.unused)


def for_countdowns(table: TableState) -> Iterator[Panel]:
    """A veiled countdown shows what the public board does, and has no buttons."""
    for countdown in table.countdowns.values():
        if countdown.visibility == "public":
            yield _for_countdown(countdown)
        elif countdown.visibility == "veiled":
            yield Panel(countdown.name, status=countdown.status, visibility="veiled")


@lru_cache(maxsize=1024)
def _for_countdown(countdown: Countdown) -> Panel:
    alone, gms = TableState({countdown.name: countdown}), console.for_countdown(countdown)
    controls, quick = tuple(_own(alone, gms.controls)), tuple(_own(alone, gms.quick))
    return replace(countdown_panel(countdown, secrets=False), controls=controls, quick=quick)


def _own(seen: TableState, controls: Iterable[Control]) -> Iterator[Control]:
    for control in controls:
        if control.command["do"] not in _ALLOWED:
            continue
        if control.asks:
            yield control
        else:  # Tried again, since the GM's preview and refusal may say more than a seat's.
            button = Button(control.label, read_command(control.command), control.group)
            yield replace(tried(seen, [button], for_a_seat=True)[0], adds=control.adds)
