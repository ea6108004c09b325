"""The GM's controls: every legal move of every countdown and pool."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import fields, replace

from doomclock.domain.aggregate.set_pieces import SET_PIECES, SetPieces
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, VISIBILITY_COMMANDS, Edit, Move, Rename, Resume
from doomclock.domain.kernel.details import groups
from doomclock.domain.kernel.mechanic import TableMechanic
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.record import written
from doomclock.domain.secrecy.audience import table_for_a_seat
from doomclock.domain.shared.interval import Advance
from doomclock.projections.controls.buttons import buttons_of, part_buttons, quick_buttons, resumable
from doomclock.projections.controls.panel import MORE, Control, Panel, countdown_panel, part_panel
from doomclock.projections.controls.trial import form, tried
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS
from doomclock.projections.odds.countdown import has_odds
from doomclock.projections.presentation.elements import Button
from doomclock.projections.presentation.view import PartView


@lru_cache(maxsize=1024)
def for_countdown(countdown: Countdown) -> Panel:
    """A countdown's panel with its buttons. They are tried on a table that holds it alone, so they can be cached."""
    name, alone, paused = countdown.name, TableState({countdown.name: countdown}), countdown.status == "paused"
    # A pause leaves every drawer as it was, so that no button slides into another's place.
    lifecycle = KIND_VIEWS[countdown.kind()].mechanic.lifecycle_of(countdown)
    moves = [move for move in lifecycle.legal("running" if paused else countdown.status) if issubclass(move, Move)]
    buttons = [button for button in buttons_of(countdown) if type(button.command) in (*moves, *[Resume] * paused)]
    for move in dict.fromkeys((*VISIBILITY_COMMANDS, *moves, *ALWAYS_LEGAL)):
        if move is not Edit and _needs_only_a_name(move):
            group = "Visibility" if move in VISIBILITY_COMMANDS else "" if countdown.ended else MORE
            button = resumable(Button(move.verb().capitalize(), move(name), group), countdown)
            if not any(type(each.command) is type(button.command) for each in buttons):
                buttons.append(button)
    if paused and not any(isinstance(each.command, Resume) and not each.group for each in buttons):
        buttons = [Button("Resume", Resume(name)), *(button for button in buttons if button.group)]
    asking: list[type[Move]] = [*moves, Rename]
    forms = [form(move, MORE, name=name) for move in asking if len(fields(move)) > 1]
    return replace(
        countdown_panel(countdown),
        controls=(*tried(alone, buttons), *forms),
        quick=tried(alone, quick_buttons(countdown, buttons)),
        odds=has_odds(countdown),
    )


def _needs_only_a_name(move: type[Move]) -> bool:
    return sum(field.required for field in fields(move)) == 1


def for_parts(table: TableState) -> Iterator[Panel]:
    """The parts' panels, the most pressed first: the pools in play, then the intervals, then the rest."""
    in_play = [view for view in PART_VIEWS if part_panel(view, table).meters]
    yield from (_for_part(view, table) for view in in_play)
    intervals = {name_key(every): every for each in table.countdowns.values() for every in each.intervals()}
    if intervals:
        buttons = (Button(f"Next {every}", Advance(every)) for every in intervals.values())
        yield Panel("Time passes", controls=tried(table, buttons), kind="intervals")
    others = (_for_part(view, table) for view in PART_VIEWS if view not in in_play)
    yield from (panel for panel in others if panel.controls)


def _for_part(view: PartView[Any], table: TableState) -> Panel:
    """While a pool is in play its buttons keep their places from phase to phase. Before that, only legal ones show."""
    panel, mechanic = part_panel(view, table), view.mechanic
    if mechanic is SET_PIECES:  # The Pieces view has their forms.
        return replace(panel, notes=(), controls=tried(table, part_buttons(view, table)))
    in_play = bool(panel.meters)
    commands = _commands(mechanic, in_play)
    buttons = [button for button in part_buttons(view, table) if type(button.command) in commands or not in_play]
    pressed = [control for control in _with_lists(tried(table, buttons)) if control.legal or in_play]
    # A part's first command brings it into use. Afterwards it is seldom needed, and nor are its variants.
    setting_up = (each for each in commands if each.verb().startswith(mechanic.all_commands[0].verb()))
    rare = {type(button.command) for button in buttons}.union(() if panel.unused else setting_up)
    filled = {type(command): written(command) for command in view.filled(table)}
    forms = [form(each, MORE if each in rare else "", **filled.get(each, {})) for each in commands if fields(each)]
    unused = panel.unused and not pressed
    return replace(panel, controls=(*pressed, *forms), unused=unused, odds=in_play and bool(view.odds))


def _with_lists(controls: Sequence[Control]) -> Iterator[Control]:
    """Marks the buttons that each give one item of the same list, such as the dice of one roll."""

    def list_of(control: Control) -> tuple[str, str] | None:
        one_item = (field for field, value in control.command.items() if isinstance(value, list) and len(value) == 1)
        return next(((control.command["do"], field) for field in one_item), None)

    sharing = Counter(map(list_of, controls))
    for control in controls:
        found = list_of(control)
        yield replace(control, adds=found[1]) if found and sharing[found] > 1 else control


def _commands(mechanic: TableMechanic, in_play: bool) -> list[type[Command]]:
    """A lifecycle's first state is the one before play."""
    if not (lifecycle := mechanic.lifecycle):
        return list(mechanic.all_commands)
    states = lifecycle.states[1:] if in_play else lifecycle.states[:1]
    return [each for each in mechanic.all_commands if any(lifecycle.allows(state, each) for state in states)]


def suggestions(table: TableState) -> dict[str, tuple[str, ...]]:
    """The names that a form offers, by the field that takes them. One tap must not put a secret group on air."""
    aired = tuple(groups(table_for_a_seat(table), {}))
    return {
        "pc": players(table),
        "owner": players(table),
        "piece": tuple(table.part(SetPieces).pieces),
        "group": aired,
        "secret_group": tuple(group for group in groups(table, {}) if group not in aired),
    }


def players(table: TableState) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for view in PART_VIEWS for name in view.players(table)))
