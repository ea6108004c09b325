"""Help for each command, from its struct."""

import inspect
from typing import NamedTuple

from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused


class Help(NamedTuple):
    verb: str
    usage: str
    summary: str
    details: str
    example: str


def help_for(command: type[Command]) -> Help:
    prose, _, example = inspect.cleandoc(command.__doc__ or "").partition("Example: ")
    summary, _, details = prose.strip().partition("\n\n")
    return Help(command.verb(), usage(command), summary, " ".join(details.split()), example)


def usage(command: type[Command]) -> str:
    return " ".join([command.verb(), *map(_usage, slots_of(command).values())])


def misuse(command: type[Command], cause: str) -> Refused:
    return Refused("bad_command", f"{cause} Usage: {usage(command)}")


def _usage(slot: Slot) -> str:
    dots = "…" if slot.many else ""
    if slot.command:
        return "COMMAND…"
    if slot.required:
        return "|".join(map(str, slot.choices)) if _few_words(slot) else f"{slot.name.upper()}{dots}"
    if slot.flag:
        return f"[{slot.name}=no]" if slot.keyed else f"[{slot.name}]"
    if slot.quoted:
        return f'["{slot.name.upper()}"]'
    if _few_words(slot):
        return f"[{'|'.join(str(choice) for choice in slot.choices if choice != slot.default)}]"
    if slot.keyed or slot.default not in (None, ()):
        return f"[{slot.name}={slot.default or ''}]"
    return f"[{slot.name.upper()}{dots}]"


def _few_words(slot: Slot) -> bool:
    return bool(slot.choices) and not slot.number and all(isinstance(choice, str) for choice in slot.choices)
