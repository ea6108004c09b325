"""Which buttons a countdown or a part has: its view's own, or ones made from its commands."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from msgspec import inspect

from doomclock.domain.kernel.countdown import Move, Pause, Resume, Tick
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.presentation.elements import Asking, Button
from doomclock.projections.presentation.view import PartView

MOST_CHOICES = 8
_MOST_FOR_A_LINE = 3


def buttons_of(countdown: Countdown) -> list[Button]:
    """A countdown's buttons. While it is paused, Resume stands where Pause did."""
    view = KIND_VIEWS[countdown.kind()]
    moves = (move for move in members(view.mechanic.moves) if issubclass(move, Move))
    made = (button for move in moves for button in buttons_for(move, name=countdown.name))
    return [resumable(button, countdown) for button in (view.buttons(countdown) if view.buttons else made)]


def resumable(button: Button, countdown: Countdown) -> Button:
    if isinstance(button.command, Pause) and countdown.status == "paused":
        return Button("Resume", Resume(countdown.name), button.group)
    return button


def part_buttons(view: PartView[Any], table: TableState) -> Iterable[Button]:
    if view.buttons:
        return view.buttons(table)
    return [button for command in view.mechanic.all_commands for button in buttons_for(command)]


def buttons_for(command: type[Command], **given: object) -> Iterator[Button]:
    """A button for each way to fill in a command's required choices. There is none if it needs anything typed."""
    info = inspect.type_info(command)
    assert isinstance(info, inspect.StructType)
    choices = {each.name: _values(each.type) for each in info.fields if each.required and each.name not in given}
    combinations = list(product(*choices.values()))
    for values in combinations if len(combinations) <= MOST_CHOICES else ():
        label = " ".join([command.verb(), *(str(value).replace("_", " ") for value in values)])
        yield Button(label.capitalize(), command(**given, **dict(zip(choices, values, strict=True))))


def _values(field: inspect.Type) -> tuple[object, ...]:
    if isinstance(field, inspect.Metadata):
        return _values(field.type)
    return field.values if isinstance(field, inspect.LiteralType) else ()


def quick_buttons(countdown: Countdown, buttons: Iterable[Button]) -> list[Button]:
    """The buttons for a countdown's line: a step each way if it is ticked, or its first one if it has few."""
    main = [button for button in buttons if not button.group and not isinstance(button, Asking)]
    if any(isinstance(button.command, Tick) for button in main):
        return [Button("+", Tick(countdown.name)), Button("−", Tick(countdown.name, -1))]
    return main[:1] if len(main) <= _MOST_FOR_A_LINE else []
