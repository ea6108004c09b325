"""A player's controls, worked out from the table without its secrets."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import written
from doomclock.domain.secrecy import roles
from doomclock.domain.secrecy.audience import as_seen
from doomclock.projections.boards.public import PUBLIC_PART_VIEWS
from doomclock.projections.controls.console import buttons_of, part_buttons, players
from doomclock.projections.controls.panel import MORE, Control, Panel, countdown_panel, part_panel
from doomclock.projections.controls.trial import form, tried
from doomclock.projections.mechanics import KIND_VIEWS, VIEWS
from doomclock.projections.presentation.elements import Button


def for_seat(table: TableState, player: str) -> tuple[list[Panel], list[Panel]]:
    """The public panels in which a player has something to press, and the others."""
    seen, principal = as_seen(table), Principal("player", player)

    def with_own(panel: Panel, buttons: Iterable[Button]) -> Panel:
        own = (button for button in buttons if _permitted(seen, button.command, principal))
        return replace(panel, controls=tried(seen, own, for_a_seat=True))

    parts = ((view, part_panel(view, seen, secrets=False)) for view in PUBLIC_PART_VIEWS)
    panels = [with_own(panel, part_buttons(view, seen)) for view, panel in parts if panel.meters]
    panels += _prompts(seen, player, only_tried=True)
    for countdown in seen.countdowns.values():
        buttons = (*buttons_of(countdown), *KIND_VIEWS[countdown.kind()].seat_buttons(countdown))
        panels.append(with_own(countdown_panel(countdown, secrets=False), buttons))
    panels += _prompts(seen, player, only_tried=False)
    return [panel for panel in panels if panel.controls], [panel for panel in panels if not panel.controls]


def known_names(table: TableState) -> tuple[str, ...]:
    """The characters that anyone can see at the table, as they are spelt there."""
    seen = as_seen(table)
    return (*players(seen), *(each.owner for each in seen.countdowns.values() if each.owner))


def _prompts(seen: TableState, player: str, only_tried: bool) -> Iterator[Panel]:
    """One that can be tried shows only while something in it is legal, and so comes first."""
    for title, kind, field, buttons, is_tried in (prompt for view in VIEWS for prompt in view.prompts(player)):
        if is_tried and only_tried:
            controls = tried(seen, buttons, for_a_seat=True)
            if any(control.legal for control in controls):
                yield Panel(title, controls=(*controls, form(type(buttons[0].command), MORE)), kind=kind, prompts=field)
        elif not (is_tried or only_tried):
            controls = tuple(Control(label, written(command), group) for label, command, group in buttons)
            yield Panel(title, controls=controls, kind=kind, prompts=field)


def _permitted(seen: TableState, command: Command, principal: Principal) -> bool:
    try:
        roles.permit(seen, command, principal)
    except Refused:
        return False
    return True
