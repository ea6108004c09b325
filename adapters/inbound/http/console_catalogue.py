"""Every command as a form, from its struct, so that a new mechanic needs no change to the pages."""

from functools import cache
from typing import Any

from msgspec import UNSET, Raw

from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.aggregate.set_pieces import NOT_IN_A_PIECE
from doomclock.domain.kernel.countdown import AboutCountdown, Move, Start
from doomclock.domain.kernel.details import COLOURS
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.amendment import replacement
from doomclock.domain.log.record import encode, written
from doomclock.domain.shared.corrections import Amend, Amendment, Rewind, Strike, Travel


@cache
def form(command: type[Command]) -> dict[str, Any]:
    """A command's help and fields."""
    about = help_for(command)
    example = _example(command)
    return {
        **about._asdict(),
        "do": _do(command),
        "starts": issubclass(command, Start),
        "moves": issubclass(command, Move),
        "about_a_countdown": issubclass(command, AboutCountdown),
        "fields": [_field(command, slot, getattr(example, slot.name)) for slot in slots_of(command).values()],
    }


@cache
def uses(command: type[Command]) -> dict[str, Any]:
    """Whether a set piece can hold it and, once it is played, whether it can be struck and what it can become."""
    into = (each for each in VERBS.values() if _may(command, Amend(seq=1, to=Raw(encode(_example(each))))))
    return {
        "reviewed": issubclass(command, Amendment | Rewind),
        "in_a_piece": command.verb() not in NOT_IN_A_PIECE,
        "strikable": _may(command, Strike(1)),
        "corrections": [_do(each) for each in into],
    }


def _may(command: type[Command], amendment: Amendment) -> bool:
    try:
        replacement(_example(command), amendment)
    except Refused:
        return False
    return not issubclass(command, Travel | Amendment)


@cache
def _example(command: type[Command]) -> Command:
    return parse(help_for(command).example).command


def _do(command: type[Command]) -> str:
    return command.verb().replace(" ", "_")


def _field(command: type[Command], slot: Slot, example: object) -> dict[str, Any]:
    """`options` are all that a `choice` can be, and suggestions for anything else."""
    aliases: dict[object, str] = {
        value: alias for alias, value in slot.aliases.items() if isinstance(value, int) and not slot.limit
    }
    kind = _input(slot, example)
    example = written(example) if isinstance(example, Raw) else None if example is UNSET else example
    options = [aliases.get(choice, choice) for choice in slot.choices] or list(aliases.values())
    return {
        "name": slot.name,
        "input": kind,
        "required": slot.required,
        "default": aliases.get(slot.default, slot.default),
        "example": aliases.get(example, example) if isinstance(example, int) else example,
        "options": COLOURS if kind == "colour" else options,
        "spelt": {str(value): alias for value, alias in aliases.items()} if slot.choices else {},
        "many": slot.many is not None,
        "single": slot.single,
        "usually": slot.name == "pinned" and issubclass(command, Start),
        "takes": slot.takes(),
    }


def _input(slot: Slot, example: object) -> str:
    """The kind of field that shared/field.js draws."""
    if slot.command:
        return "command"
    if slot.flag:
        return "yes_no" if slot.default is None else "flag"
    if slot.name == "colour":
        return "colour"
    if isinstance(example, dict):
        return "json"
    return "name" if slot.free else "word" if slot.number or slot.string or slot.many else "choice"
