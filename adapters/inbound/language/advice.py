"""Adds to a refusal the line that was probably meant. Only a line that would play is offered."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from msgspec.structs import asdict

from doomclock.adapters.inbound.language.board import Board
from doomclock.adapters.inbound.language.guesses import guesses, secrecy_in
from doomclock.adapters.inbound.language.slots import printable, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import joined, letters, scan, split
from doomclock.domain.kernel.countdown import Reveal
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import MAX_TEXT, listed
from doomclock.domain.log.record import read_command

_LONGEST_LINE = 300
_MANY_TRIES, _FEW_TRIES = 200, 20
_HINT = re.compile(r' Did you mean "(.*?)"\?| Usage: .*| `doomclock help` lists them\.')  # An offer makes these idle.


def advised(refusal: Refused, line: str, board: Board, read: Callable[[str], Request]) -> Refused:
    """The refusal's own suggestions are tried if it has any, and otherwise `guesses`."""
    if len(line) > (MAX_TEXT if refusal.suggestions else _LONGEST_LINE):
        return Refused(refusal.code, refusal.message)
    with suppress(Refused):
        if board.plays(read(line)):  # Only the log shows what is wrong, so no guess could be tried.
            return refusal
    words, comment = scan(line)
    wish = secrecy_in(joined([word for word in words if not word.quoted]) + comment)
    endings = ["", f" {wish}"] if wish else [""]
    mistyped = board.sender.sees_secrets and refusal.code in ("bad_command", "unknown_name")
    tries = islice(refusal.suggestions or guesses(words, board), _MANY_TRIES if mistyped else _FEW_TRIES)
    for guess in (guess + ending for guess in tries for ending in endings):
        with suppress(Refused):
            request = read(guess)
            # Without a board any word passes for a name on it, so such a name must stay as it was typed.
            names_something = any(slot.among and slot.required for slot in slots_of(type(request.command)).values())
            unchecked = not board.table and names_something and joined(words[:2]) != joined(split(guess)[:2])
            if not unchecked and board.plays(request) and _is_discreet(request.command, request.by, line, wish, board):
                # Nothing says which unit a bare number has, so each is offered.
                seconds = re.sub(r"(\d+)m\b", lambda time: time[0] if time[0] in line else f"{time[1]}s", guess)
                units = [each for each in dict.fromkeys((seconds, guess)) if board.plays(read(each))]
                return with_offers(refusal, *units)
    if refusal.code == "bad_command" and (found := look_for_verb(words)):
        return Refused(refusal.code, printable(f"{_stopped(refusal.message)} Example: `{help_for(found[0]).example}`"))
    return Refused(refusal.code, refusal.message)


def _is_discreet(command: Command, by: str | None, typed: str, wish: str | None, board: Board) -> bool:
    """An offer airs only text that was typed, word for word, and none if the line had a `wish` for secrecy."""
    given, texts = asdict(command), [by] if by and by not in board.players() else []
    for name, slot in slots_of(type(command)).items():
        if slot.command:
            return _is_discreet(read_command(given[name]), by, typed, wish, board)
        if slot.free and given[name] and (given.get("public") or not slot.private):
            known = board.names(slot, given) if slot.among else board.players() if name == "owner" else []
            texts += [text for text in (given[name] if slot.many else [given[name]]) if text not in known]
    if wish and (isinstance(command, Reveal) or (texts and given.get("visibility", "public") == "public")):
        return False
    secret = any(board.hidden_in(text) or (wish and secrecy_in(text)) for text in texts)
    return not secret and all(_spaced(text) in _spaced(typed) for text in texts)


def _spaced(text: str) -> str:
    return " ".join(["", *letters(text), ""])


def with_offers(refusal: Refused, *lines: str) -> Refused:
    cause = _HINT.sub(lambda hint: hint[0] if hint[1] and hint[1] in lines[0] else "", refusal.message)
    offers = listed((f"`{line}`" for line in lines), "or")
    return Refused(refusal.code, printable(f"{_stopped(cause)} Type {offers}"), suggestions=lines)


def _stopped(message: str) -> str:
    return message if message.endswith((".", "?")) else f"{message}."
