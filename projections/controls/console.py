"""The GM's controls: every legal move of every countdown and pool."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import fields, replace

from doomclock.domain.aggregate.set_pieces import SET_PIECES, SetPieces
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, SHOWINGS, Move, Rename, Resume
from doomclock.domain.kernel.mechanic import TableMechanic, members
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.record import written
from doomclock.domain.shared.interval import Advance
from doomclock.projections.controls.panel import MORE, Panel, countdown_panel, part_panel
from doomclock.projections.controls.trial import form, tried
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS
from doomclock.projections.odds.countdown import has_odds
from doomclock.projections.presentation.elements import Button
from doomclock.projections.presentation.view import PartView


@lru_cache(maxsize=1024)
def for_countdown(countdown: Countdown) -> Panel:
    """A move concerns one countdown, so it is tried on a table of one, and only when that countdown has changed."""
    view, name, alone = KIND_VIEWS[countdown.kind()], countdown.name, TableState({countdown.name: countdown})
    legal = [move for move in view.mechanic.lifecycle_of(countdown).legal(countdown.status) if issubclass(move, Move)]
    buttons = [button for button in buttons_of(countdown) if type(button.command) in legal]
    offered = {type(button.command) for button in buttons}
    for move in (*SHOWINGS, *legal, *ALWAYS_LEGAL):
        if move not in offered and _needs_only_a_name(move):
            offered.add(move)
            group = "Visibility" if move in SHOWINGS else "" if countdown.ended or move is Resume else MORE
            buttons.append(Button(move.verb().capitalize(), move(name), group))
    asking: list[type[Move]] = [*legal, Rename]
    forms = [form(move, MORE, name=name) for move in asking if len(fields(move)) > 1]
    return replace(countdown_panel(countdown), controls=(*tried(alone, buttons), *forms), odds=has_odds(countdown))


def buttons_of(countdown: Countdown) -> Iterable[Button]:
    """Its view's, or else one for each of its kind's own moves that needs only a name."""
    view = KIND_VIEWS[countdown.kind()]
    moves = (move for move in members(view.mechanic.moves) if issubclass(move, Move) and _needs_only_a_name(move))
    return (
        view.buttons(countdown) if view.buttons else [Button(m.verb().capitalize(), m(countdown.name)) for m in moves]
    )


def _needs_only_a_name(move: type[Move]) -> bool:
    return sum(field.required for field in fields(move)) == 1


def for_parts(table: TableState) -> Iterator[Panel]:
    """What is pressed all night comes first: the pools in play, then the intervals, then the rest."""
    in_play = [view for view in PART_VIEWS if part_panel(view, table).meters]
    yield from (_for_part(view, table) for view in in_play)
    intervals = {name_key(every): every for each in table.countdowns.values() for every in each.intervals()}
    if intervals:
        buttons = (Button(f"Next {every}", Advance(every)) for every in intervals.values())
        yield Panel("Time passes", controls=tried(table, buttons), kind="intervals")
    others = (_for_part(view, table) for view in PART_VIEWS if view not in in_play)
    yield from (panel for panel in others if panel.controls)


def part_buttons(view: PartView[Any], table: TableState) -> Iterable[Button]:
    """Its view's, or else one for each command that needs no value."""
    bare = (command for command in view.mechanic.all_commands if not any(each.required for each in fields(command)))
    return view.buttons(table) if view.buttons else [Button(each.verb().capitalize(), each()) for each in bare]


def _for_part(view: PartView[Any], table: TableState) -> Panel:
    """While a pool is in play its buttons keep their places from phase to phase. Before that, only legal ones show."""
    panel, rules = part_panel(view, table), view.mechanic
    if rules is SET_PIECES:  # They have a view of their own in which to be made.
        return replace(panel, notes=(), controls=tried(table, part_buttons(view, table)))
    in_play = bool(panel.meters)
    commands = _commands(rules, in_play)
    buttons = [button for button in part_buttons(view, table) if type(button.command) in commands or not in_play]
    pressed = [control for control in tried(table, buttons) if control.legal or in_play]
    # A part's first command is the one that brings it into use.
    rare = {type(button.command) for button in buttons}.union(() if panel.unused else rules.all_commands[:1])
    filled = {type(command): written(command) for command in view.filled(table)}
    forms = [form(each, MORE if each in rare else "", **filled.get(each, {})) for each in commands if fields(each)]
    unused = panel.unused and not pressed
    return replace(panel, controls=(*pressed, *forms), unused=unused, odds=in_play and bool(view.odds))


def _commands(rules: TableMechanic, in_play: bool) -> list[type[Command]]:
    """A lifecycle's first state is the one before play."""
    if not (lifecycle := rules.lifecycle):
        return list(rules.all_commands)
    states = lifecycle.states[1:] if in_play else lifecycle.states[:1]
    return [each for each in rules.all_commands if any(lifecycle.allows(state, each) for state in states)]


def suggestions(table: TableState) -> dict[str, tuple[str, ...]]:
    """The names that a form offers, by the field that takes them."""
    return {"pc": players(table), "piece": tuple(table.part(SetPieces).pieces)}


def players(table: TableState) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for view in PART_VIEWS for name in view.players(table)))
