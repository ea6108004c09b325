"""A command spelt out as a line, from its struct."""

from contextlib import suppress
from typing import Any

import msgspec

from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.adapters.inbound.language.verbs import VERBS
from doomclock.adapters.inbound.language.words import as_word, quote
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused


def spell(command: Command) -> str:
    """A line that reads back as this command, or its JSON if no words do, as for an object or an empty list."""
    as_json = msgspec.json.encode(command)
    with suppress(Refused):
        if parse(line := _line(type(command), msgspec.json.decode(as_json))).command == command:
            return line
    return as_json.decode()


def _line(command: type[Command], fields: dict[str, Any], sparse: bool = False) -> str:
    """Where only the given fields are kept, one that was given its default is spelt too."""
    words = [command.verb()]
    for slot in slots_of(command).values():
        value = fields.get(slot.name)
        value = tuple(value) if isinstance(value, list) else value
        if value is not None and (sparse or value != slot.default):
            words.append(_spell(slot, value))
    return " ".join(filter(None, words))


def _spell(slot: Slot, value: Any) -> str:
    if slot.command:
        return _line(VERBS[value["do"].replace("_", " ")], value, slot.sparse)
    if slot.flag:
        return slot.name if value and not slot.keyed else f"{slot.name}={'yes' if value else 'no'}"
    if isinstance(value, tuple):
        if slot.faces and len(value) == 4 and min(value) >= -1 and max(value) <= 1:
            return "".join("-0+"[face + 1] for face in value)
        if slot.keyed:
            return f"{slot.name}={','.join(_spell(slot, each) for each in value)}"
        return " ".join(_spell(slot, each) for each in value)
    if slot.free or value == "":
        # In a list of people every name is quoted, and in any other all but a number or a die.
        word = (
            quote(value) if slot.rest or (slot.many and (slot.required or not value[-1].isdigit())) else as_word(value)
        )
        return word if (slot.required or slot.rest or slot.many) and not slot.keyed else f"{slot.name}={word}"
    word = f"d{value}" if f"d{value}" in slot.aliases else str(value)
    return word if slot.required or slot.many or (isinstance(value, str) and not slot.keyed) else f"{slot.name}={word}"
