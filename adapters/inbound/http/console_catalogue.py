"""Every command as a form, from its struct, so that a new mechanic needs no change to the pages."""

from functools import cache
from typing import Any

from msgspec import Raw

from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.aggregate.set_pieces import NOT_IN_A_PIECE
from doomclock.domain.kernel.countdown import AboutCountdown, Move, Start
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.amendment import replacement
from doomclock.domain.log.record import encode, written
from doomclock.domain.shared.corrections import Amend, Amendment, Strike, Travel


@cache
def form(command: type[Command]) -> dict[str, Any]:
    about = help_for(command)
    example = _example(command)
    return {
        **about._asdict(),
        "do": _do(command),
        "starts": issubclass(command, Start),
        "moves": issubclass(command, Move),
        "about_a_countdown": issubclass(command, AboutCountdown),
        "fields": [_field(slot, getattr(example, slot.name)) for slot in slots_of(command).values()],
    }


@cache
def uses(command: type[Command]) -> dict[str, Any]:
    """Whether a set piece can hold it and, once it is played, whether it can be struck and what it can become."""
    into = (each for each in VERBS.values() if _may(command, Amend(seq=1, to=Raw(encode(_example(each))))))
    return {
        "amends": issubclass(command, Amendment),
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


def _field(slot: Slot, example: object) -> dict[str, Any]:
    """`options` are all that a `choice` can be, and suggestions for anything else."""
    aliases: dict[object, str] = {
        value: alias for alias, value in slot.aliases.items() if isinstance(value, int) and not slot.limit
    }
    open_ended = slot.number or slot.string or slot.many
    typed = "json" if isinstance(example, dict) else "name" if slot.free else "word" if open_ended else "choice"
    example = written(example) if isinstance(example, Raw) else example
    return {
        "name": slot.name,
        "input": "command" if slot.command else "flag" if slot.flag else typed,
        "required": slot.required,
        "default": aliases.get(slot.default, slot.default),
        "example": aliases.get(example, example) if isinstance(example, int) else example,
        "options": [aliases.get(choice, choice) for choice in slot.choices] or list(aliases.values()),
        "spelt": {str(value): alias for value, alias in aliases.items()} if slot.choices else {},
        "many": slot.many is not None,
        "single": slot.single,
        "takes": slot.takes(),
    }
