"""The way in for every command, as a line or as JSON, from any source."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from doomclock.adapters.language.line import Filling
from doomclock.adapters.language.slots import brief, slots_of
from doomclock.adapters.language.usage import usage
from doomclock.adapters.language.words import Word, split
from doomclock.domain.messages import Command, Envelope, Request
from doomclock.domain.record import COMMANDS
from doomclock.domain.refusal import Refused, did_you_mean
from doomclock.domain.values import listed

MAX_COMMAND_BYTES = 16 * 1024
VERBS: dict[str, type[Command]] = {command.verb(): command for command in COMMANDS}
_SPELLINGS = {**VERBS, "stabilize": VERBS["stabilise"]}
_LONGEST_VERB = max(len(verb.split()) for verb in VERBS)


def parse(given: str | bytes | Mapping[str, Any]) -> Request:
    """A checked request. Raises `Refused`, naming the cause, for anything else."""
    if isinstance(given, Mapping):
        return _from_fields(given)
    text = _text_of(given)
    if text.startswith(("{", "[")):
        return _from_fields(_json(text))
    if "\n" in text or "\r" in text:
        raise Refused("bad_command", "Send one command at a time: this has several lines.")
    command, words = find_verb(split(text))
    return _request(command, Filling(command, words).values)


def table_name(typed: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", typed):
        raise Refused("bad_command", f"{brief(typed)} cannot name a table: use 1 to 64 of a-z, 0-9, - and _.")
    return typed.lower()


def find_verb(words: list[Word]) -> tuple[type[Command], list[Word]]:
    """The command that the first words name, and the words after it."""
    if not words:
        raise Refused("bad_command", "The command is empty. Try `scene Bridge d6`, or see `doomclock help`.")
    typed = [word.typed.lower().replace("_", " ") for word in words[:_LONGEST_VERB]]
    for length in range(len(typed), 0, -1):
        if command := _SPELLINGS.get(" ".join(typed[:length])):
            return command, words[length:]
    family = [f"`{verb}`" for verb in VERBS if verb.split()[0] == typed[0]]
    hint = f" Try {listed(family, 'or')}." if family else did_you_mean(typed[0][:40], VERBS)
    raise Refused("bad_command", f"{brief(words[0].typed)} is not a command.{hint or ' `doomclock help` lists them.'}")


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
    try:
        return msgspec.json.decode(text, type=dict)
    except RecursionError:
        raise Refused("bad_command", "The JSON is nested too deeply: a command is one flat object.") from None
    except msgspec.DecodeError as error:
        raise Refused(
            "bad_command", f'The JSON cannot be read ({error}). Send one object, such as {{"do": "undo"}}.'
        ) from None


def _from_fields(fields: Mapping[str, Any]) -> Request:
    verb = fields.get("do")
    if not isinstance(verb, str):
        raise Refused("bad_command", 'A JSON command names its verb under "do", as in {"do": "undo"}.')
    command, extra = find_verb(split(verb[:100]))
    if extra:
        raise Refused("bad_command", f'"do" holds only the verb, `{command.verb()}`: give each value its own field.')
    return _request(command, {key: value for key, value in fields.items() if key != "do"})


def _request(command: type[Command], values: dict[str, Any]) -> Request:
    envelope = {key: slot.accept(values.pop(key)) for key, slot in slots_of(Envelope).items() if key in values}
    slots = slots_of(command)
    for key in values.keys() - slots.keys():
        hint = did_you_mean(str(key)[:40], slots)
        raise Refused("bad_command", f"`{command.verb()}` has no field {brief(key)}.{hint} Usage: {usage(command)}")
    for slot in slots.values():
        if slot.required and slot.name not in values:
            raise Refused("bad_command", f"`{slot.name}` is missing: give {slot.takes()}. Usage: {usage(command)}")
    return Request(command(**{key: slots[key].accept(value) for key, value in values.items()}), **envelope)
