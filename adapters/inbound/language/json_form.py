"""Reads a command that is given as JSON."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from doomclock.adapters.inbound.language.slots import brief, keys_of
from doomclock.adapters.inbound.language.verbs import find_verb
from doomclock.adapters.inbound.language.words import split
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused


class Given(NamedTuple):
    """A command's struct, and the values that were given for its fields, still unchecked."""

    command: type[Command]
    values: dict[str, Any]


def is_json(text: str) -> bool:
    return text.startswith(("{", "["))


def decoded(text: str) -> Mapping[str, Any]:
    import json  # A typed line does not pay for the import.

    try:
        fields = msgspec.json.decode(text, type=dict)
        json.loads(text, object_pairs_hook=_once_each, parse_int=str)  # msgspec lets a repeated key win unseen.
    except RecursionError:
        raise Refused("bad_command", "The JSON is nested too deeply: a command is one flat object.") from None
    except msgspec.DecodeError as error:
        message = f'The JSON cannot be read ({error}). Send one object, such as {{"do": "undo"}}.'
        raise Refused("bad_command", message) from None
    return fields


def given_by(fields: Mapping[str, Any]) -> Given:
    verb = fields.get("do")
    if not isinstance(verb, str):
        raise Refused("bad_command", 'A JSON command names its verb under "do", as in {"do": "undo"}.')
    command, extra = find_verb(split(verb[:100]))
    if extra:
        raise Refused("bad_command", f'"do" holds only the verb, `{command.verb()}`: give each value its own field.')
    keys = keys_of(command)
    return Given(command, _once_each([(keys[k].name if k in keys else k, v) for k, v in fields.items() if k != "do"]))


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise Refused("bad_command", f"The JSON gives {brief(key)} twice, with different values: leave one out.")
    return fields
