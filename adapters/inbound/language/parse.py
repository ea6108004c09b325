"""Turns a line or a JSON command, from any source, into a checked request."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from msgspec import Raw, json

from doomclock.adapters.application.unparsed_line import UnparsedLine
from doomclock.adapters.inbound.language.advice import advised, with_offers
from doomclock.adapters.inbound.language.board import Board, NeedsTable
from doomclock.adapters.inbound.language.json_form import Given, decoded, given_by, is_json
from doomclock.adapters.inbound.language.line import Inner
from doomclock.adapters.inbound.language.readings import readings
from doomclock.adapters.inbound.language.slots import Slot, brief, printable, slots_of
from doomclock.adapters.inbound.language.usage import misuse
from doomclock.adapters.inbound.language.verbs import VERBS, find_verb
from doomclock.adapters.inbound.language.words import split
from doomclock.domain.kernel.messages import Command, Envelope, Request
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.state import TableState

__all__ = ["MAX_COMMAND_BYTES", "VERBS", "Sent", "Unreadable", "find_verb", "offering", "parse", "too_long", "unparsed"]

MAX_COMMAND_BYTES = 16 * 1024
MAX_NESTING = 3
_SHORT = 200
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")

Sent = str | bytes | Mapping[str, Any]


class Unreadable(Refused):
    """Refused by the language, before any rule of the game was asked."""


class _Ambiguous(Refused):
    """Its suggestions are the line's readings, all of which play."""


def parse(sent: Sent, table: TableState | None = None, sender: Principal = GM) -> Request:
    """Reads a command against the table as its sender may see it. Raises `Unreadable`, offering a line if it can."""
    short = isinstance(sent, str) and len(sent) <= _SHORT
    if table and short and (known := _by_names(sent, sender, *table.names())):
        return known
    try:
        return _request(sent, Board(table, sender))
    except Refused as refusal:
        offer = offering(refusal, sent, table, sender)
        raise Unreadable(offer.code, printable(offer.message), suggestions=offer.suggestions) from None


def unparsed(sent: Sent, sender: Principal = GM) -> Request | UnparsedLine:
    """For the write path. JSON is read at once, unless it holds a line, and a line waits for the table."""
    try:
        form = _form(sent)
        line, id = (form, None) if isinstance(form, str) else (_line_in(form), form.get("id"))
        if line is not None:
            id = id or ("=" in line and next((word.text for word in split(line) if word.key == "id"), None))
            return UnparsedLine(
                slots_of(Envelope)["id"].accept(id) if id else None, partial(parse, form, sender=sender)
            )
    except Refused:  # `parse` refuses it too, as `Unreadable`.
        return parse(sent, sender=sender)
    return parse(form, sender=sender)


def offering(refusal: Refused, sent: Sent, table: TableState | None, sender: Principal) -> Refused:
    """The refusal of a typed line, with the line that was probably meant."""
    if isinstance(refusal, _Ambiguous) and refusal.suggestions:
        return with_offers(refusal, *refusal.suggestions)
    if refusal.code in ("bad_command", "unknown_name", "wrong_kind", "wrong_state"):
        with suppress(Refused):
            if isinstance(line := _form(sent), str):
                return advised(refusal, line, board := Board(table, sender), partial(_request, board=board))
    return refusal


def too_long() -> Refused:
    return Refused("too_large", f"A command is at most {MAX_COMMAND_BYTES // 1024} KiB, and this one is longer.")


def _form(sent: Sent) -> str | Mapping[str, Any]:
    """A line, or the fields of a JSON command."""
    if isinstance(sent, Mapping):
        return sent
    try:
        raw = sent.encode() if isinstance(sent, str) else sent
        if len(raw) > MAX_COMMAND_BYTES:
            raise too_long()
        text = raw.decode().lstrip("\ufeff").strip()
    except UnicodeError:
        raise Refused("bad_command", "The command is not valid UTF-8: send it in that encoding.") from None
    return decoded(text) if is_json(text) else text


def _line_in(fields: Mapping[str, Any]) -> str | None:
    held = (fields.get(name) for name, slot in slots_of(given_by(fields)[0]).items() if slot.command)
    return next((each for each in held if isinstance(each, str) and not is_json(each)), None)


@lru_cache(maxsize=512)
def _by_names(line: str, sender: Principal, *countdowns: str) -> Request | None:
    """Most lines depend only on the countdowns' names, and a button sends the same line all night."""
    with suppress(Refused, NeedsTable):
        return _request(line, Board(None, sender, countdowns))
    return None


def _request(sent: Sent, board: Board) -> Request:
    return _checked(*_given(sent, board, 0), board, 0)


def _given(sent: Sent, board: Board, depth: int) -> Given:
    """A command's one meaning. A line is refused if it has two readings that both play."""
    line = _form(sent)
    if not isinstance(line, str):
        return given_by(line)
    if _LINE_BREAK.search(line):
        first = _LINE_BREAK.split(line, maxsplit=1)[0].strip()
        raise Refused("bad_command", "This has several lines. Send one command at a time.", suggestions=(first,))
    found = readings(line, board)
    likeliest = next(iter(found.values()))
    if len(found) == 1:
        return likeliest
    playing = {}
    for exact, given in found.items():
        with suppress(Refused):
            if board.plays(request := _checked(*given, board, depth)):
                playing[exact if exact != line else json.encode(request.command).decode()] = given
    if len(playing) > 1:
        raise _Ambiguous("bad_command", "This can be read in more than one way.", suggestions=tuple(playing))
    # A pool may take the move that a countdown of its name cannot, but a shorter name never takes a longer one's.
    return next((given for given in playing.values() if given.command is not likeliest.command), likeliest)


def _checked(command: type[Command], given: dict[str, Any], board: Board, depth: int) -> Request:
    values, slots = dict(given), slots_of(command)
    envelope = {key: slot.accept(values.pop(key)) for key, slot in slots_of(Envelope).items() if key in values}
    for key in values.keys() - slots.keys():
        raise misuse(command, f"`{command.verb()}` has no field {brief(key)}.{did_you_mean(str(key)[:40], slots)}")
    fields = {}
    for key, slot in slots.items():
        if slot.required and key not in values:
            raise misuse(command, f"`{key}` is missing: give {slot.takes()}.")
        if key in values:
            value = "" if values[key] is None and slot.clears else values[key]
            fields[key] = _nested(slot, value, envelope, board, depth + 1) if slot.command else slot.accept(value)
    return Request(command(**fields), **envelope)


def _nested(slot: Slot, value: object, envelope: dict[str, Any], board: Board, depth: int) -> Raw:
    """A command within a command, as JSON. What it says about itself joins the outer `envelope`."""
    if depth > MAX_NESTING:
        raise Refused("too_large", f"Commands nest at most {MAX_NESTING} deep: give the innermost one by itself.")
    before, value = value if isinstance(value, Inner) else ("", value)
    if not isinstance(value, str | Mapping | Raw):
        raise slot.misfit(value)
    try:
        command, values = _given(bytes(value) if isinstance(value, Raw) else value, board, depth)
        inner = _checked(command, values, board, depth)
    except Refused as refusal:
        refusal.suggestions = tuple(f"{before} {line}" for line in refusal.suggestions if before)
        raise
    for key in slots_of(Envelope):
        if (said := getattr(inner, key)) is not None:
            if envelope.get(key) not in (None, said):
                raise Refused("bad_command", f"`{key}` is given twice: leave one out.")
            envelope[key] = said
    kept = {"do", *(key for key, each in values.items() if each is not None)}
    fields = json.decode(json.encode(inner.command))
    return Raw(json.encode({key: each for key, each in fields.items() if key in kept or not slot.sparse}))
