"""A player's controls, worked out from the table without its secrets."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.secrecy import roles
from doomclock.domain.secrecy.audience import table_for_a_seat
from doomclock.projections.boards.public import PUBLIC_PART_VIEWS
from doomclock.projections.controls.buttons import buttons_of, part_buttons
from doomclock.projections.controls.console import players
from doomclock.projections.controls.panel import MORE, Panel, countdown_panel, part_panel
from doomclock.projections.controls.trial import form, tried, untried
from doomclock.projections.mechanics import KIND_VIEWS, VIEWS
from doomclock.projections.presentation.elements import Button, Prompt


def for_seat(table: TableState, player: str) -> tuple[list[Panel], list[Panel]]:
    """The public panels in which a player has something to press, and the others."""
    seen, principal = table_for_a_seat(table), Principal("player", player)

    def with_own(panel: Panel, buttons: Iterable[Button]) -> Panel:
        own = (button for button in buttons if _permitted(seen, button.command, principal))
        return replace(panel, controls=tried(seen, own, for_a_seat=True))

    parts = ((view, part_panel(view, seen, secrets=False)) for view in PUBLIC_PART_VIEWS)
    panels = [with_own(panel, part_buttons(view, seen)) for view, panel in parts if panel.meters]
    panels += _tried_prompts(seen, player)
    for countdown in seen.countdowns.values():
        buttons = (*buttons_of(countdown), *KIND_VIEWS[countdown.kind()].seat_buttons(countdown))
        panels.append(with_own(countdown_panel(countdown, secrets=False), buttons))
    return [panel for panel in panels if panel.controls], [panel for panel in panels if not panel.controls]


def known_names(table: TableState) -> tuple[str, ...]:
    """The characters that anyone can see at the table, as they are spelt there."""
    seen = table_for_a_seat(table)
    return (*players(seen), *(each.owner for each in seen.countdowns.values() if each.owner))


def prompts_for_seat(table: TableState, player: str) -> list[Panel]:
    """The panels whose buttons cannot be tried until the player has typed a name. They stand after the board."""
    return [
        Panel(title, controls=untried(buttons), kind=kind, prompts=field)
        for title, kind, field, buttons, is_tried in _prompts(table_for_a_seat(table), player)
        if not is_tried
    ]


def _tried_prompts(seen: TableState, player: str) -> Iterator[Panel]:
    """Each shows only while something in it is legal."""
    for title, kind, field, buttons, is_tried in _prompts(seen, player):
        controls = tried(seen, buttons, for_a_seat=True) if is_tried else ()
        if any(control.legal for control in controls):
            yield Panel(title, controls=(*controls, form(type(buttons[0].command), MORE)), kind=kind, prompts=field)


def _prompts(seen: TableState, player: str) -> Iterator[Prompt]:
    return (prompt for view in VIEWS if view.in_use(seen) for prompt in view.prompts(player))


def _permitted(seen: TableState, command: Command, principal: Principal) -> bool:
    try:
        roles.permit(seen, command, principal)
    except Refused:
        return False
    return True
