"""The way in for every command, as a line or as JSON, from any source."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from doomclock.adapters.inbound.language.advice import advised
from doomclock.adapters.inbound.language.reading import Given, Inner, read_line
from doomclock.adapters.inbound.language.slips import Slip
from doomclock.adapters.inbound.language.slots import Slot, brief, slots_of
from doomclock.adapters.inbound.language.usage import usage
from doomclock.adapters.inbound.language.verbs import VERBS, find_verb
from doomclock.adapters.inbound.language.words import split
from doomclock.domain.kernel.messages import Command, Envelope, Request
from doomclock.domain.kernel.refusal import Refused, did_you_mean

__all__ = ["MAX_COMMAND_BYTES", "VERBS", "find_verb", "parse", "too_long"]

MAX_COMMAND_BYTES = 16 * 1024
MAX_NESTING = 3
_SHORT = 200


def parse(given: str | bytes | Mapping[str, Any]) -> Request:
    """A checked request. Raises `Refused`, naming the cause, for anything else."""
    try:
        repeats = isinstance(given, str | bytes) and len(given) <= _SHORT
        return _parse_again(given) if repeats else _parse(given)
    except Slip:
        raise
    except Refused as refusal:
        if isinstance(given, Mapping) or refusal.code != "bad_command" or _is_json(text := _text_of(given)):
            raise
        raise advised(refusal, text, _parse) from None


def _parse(given: str | bytes | Mapping[str, Any]) -> Request:
    return _request(*_read(given), depth=0)


_parse_again = lru_cache(maxsize=512)(_parse)  # A button sends the same line all night.


def _is_json(text: str) -> bool:
    return text.startswith(("{", "["))


def _read(given: str | bytes | Mapping[str, Any]) -> Given:
    if isinstance(given, Mapping):
        return _from_fields(given)
    text = _text_of(given)
    return _from_fields(_json(text)) if _is_json(text) else read_line(text)


def too_long() -> Refused:
    return Refused("too_large", f"A command is at most {MAX_COMMAND_BYTES // 1024} KiB, and this one is longer.")


def _text_of(given: str | bytes) -> str:
    if len(given) > MAX_COMMAND_BYTES:
        raise too_long()
    try:
        raw = given.encode() if isinstance(given, str) else given
        text = raw.decode()
    except UnicodeError:
        raise Refused("bad_command", "The command is not valid UTF-8: send it in that encoding.") from None
    if len(raw) > MAX_COMMAND_BYTES:
        raise too_long()
    return text.lstrip("\ufeff").strip()


def _json(text: str) -> Mapping[str, Any]:
    import json  # A typed line does not pay for the import.

    try:
        fields = msgspec.json.decode(text, type=dict)
        json.loads(text, object_pairs_hook=_once_each, parse_int=str)  # msgspec lets a repeated key win unseen.
    except RecursionError:
        raise Refused("bad_command", "The JSON is nested too deeply: a command is one flat object.") from None
    except msgspec.DecodeError as error:
        raise Refused(
            "bad_command", f'The JSON cannot be read ({error}). Send one object, such as {{"do": "undo"}}.'
        ) from None
    return fields


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise Refused("bad_command", f"The JSON gives {brief(key)} twice, with different values: leave one out.")
    return fields


def _from_fields(fields: Mapping[str, Any]) -> Given:
    verb = fields.get("do")
    if not isinstance(verb, str):
        raise Refused("bad_command", 'A JSON command names its verb under "do", as in {"do": "undo"}.')
    command, extra = find_verb(split(verb[:100]))
    if extra:
        raise Refused("bad_command", f'"do" holds only the verb, `{command.verb()}`: give each value its own field.')
    return command, {key: value for key, value in fields.items() if key != "do"}


def _request(command: type[Command], values: dict[str, Any], depth: int) -> Request:
    envelope = {key: slot.accept(values.pop(key)) for key, slot in slots_of(Envelope).items() if key in values}
    slots = slots_of(command)
    for key in values.keys() - slots.keys():
        hint = did_you_mean(str(key)[:40], slots)
        raise Refused("bad_command", f"`{command.verb()}` has no field {brief(key)}.{hint} Usage: {usage(command)}")
    for slot in slots.values():
        if slot.required and slot.name not in values:
            raise Refused("bad_command", f"`{slot.name}` is missing: give {slot.takes()}. Usage: {usage(command)}")
    fields = {
        key: _nested(slots[key], value, envelope, depth + 1) if slots[key].command else slots[key].accept(value)
        for key, value in values.items()
    }
    return Request(command(**fields), **envelope)


def _nested(slot: Slot, value: object, envelope: dict[str, Any], depth: int) -> msgspec.Raw:
    """A command within a command, as JSON. What it says about itself joins the outer `envelope`."""
    if depth > MAX_NESTING:
        raise Refused("too_large", f"Commands nest at most {MAX_NESTING} deep: give the innermost one by itself.")
    before, value = value if isinstance(value, Inner) else ("", value)
    if not isinstance(value, str | Mapping | msgspec.Raw):
        raise slot.misfit(value)
    try:
        command, values = _read(bytes(value) if isinstance(value, msgspec.Raw) else value)
        inner = _request(command, dict(values), depth)
    except Slip as slip:
        raise Slip(slip.cause, before + slip.line) from None
    given = {"do", *(key for key, each in values.items() if each is not None)}
    for key in slots_of(Envelope):
        if (said := getattr(inner, key)) is not None:
            if envelope.get(key) not in (None, said):
                raise Refused("bad_command", f"`{key}` is given twice: leave one out.")
            envelope[key] = said
    fields = msgspec.json.decode(msgspec.json.encode(inner.command))
    return msgspec.Raw(msgspec.json.encode({k: v for k, v in fields.items() if k in given or not slot.sparse}))
