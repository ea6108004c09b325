"""Adds to a refusal the line that was probably meant. Only a line that would play is offered."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.guesses import guesses
from doomclock.adapters.inbound.language.on_air import secrecy_in
from doomclock.adapters.inbound.language.slots import printable, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import Word, joined, split
from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, Move, Start
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import MAX_TEXT, listed
from doomclock.domain.secrecy import roles

_LONGEST_LINE = 300
_MANY_TRIES, _FEW_TRIES = 200, 20
_HINT = re.compile(r' Did you mean "(.*?)"\?| Usage: .*| `doomclock help` lists them\.')  # An offer makes these idle.


def advised(refusal: Refused, line: str, board: Board, read: Callable[[str], Request]) -> Refused:
    """The refusal's own suggestions are tried if it has any, and otherwise `guesses`."""
    if len(line) > (MAX_TEXT if refusal.suggestions else _LONGEST_LINE):
        return Refused(refusal.code, refusal.message)
    words = split(line)
    wish = secrecy_in(joined([word for word in words if not word.quoted]))
    mistyped = board.sender.sees_secrets and refusal.code in ("bad_command", "unknown_name")
    for guess in islice(refusal.suggestions or guesses(words, board), _MANY_TRIES if mistyped else _FEW_TRIES):
        with suppress(Refused):
            command = (request := read(guess)).command
            if wish and isinstance(command, Start) and command.visibility == "public" and not secrecy_in(guess):
                request = read(line := f"{guess} {wish}")
            else:
                line = guess
            # Without a board any word passes for a name on it, so such a name must stay as it was typed.
            names_something = any(slot.among and slot.required for slot in slots_of(type(command)).values())
            unchecked = not board.table and names_something and joined(words[:2]) != joined(split(line)[:2])
            if board.plays(request) and not unchecked:
                return _offering(refusal, line)
    help = _help(words, board) if refusal.code == "bad_command" else ""
    return Refused(refusal.code, printable(f"{_stopped(refusal.message)} {help}") if help else refusal.message)


def _offering(refusal: Refused, line: str) -> Refused:
    cause = _HINT.sub(lambda hint: hint[0] if hint[1] and hint[1] in line else "", refusal.message)
    return Refused(refusal.code, printable(f"{_stopped(cause)} Type `{line}`"), suggestions=(line,))


def _stopped(message: str) -> str:
    return message if message.endswith((".", "?")) else f"{message}."


def _help(words: list[Word], board: Board) -> str:
    """An example of the line's command or, if it has none, the verbs of the countdown that it names."""
    if found := look_for_verb(words):
        return f"Example: `{help_for(found[0]).example}`"
    for match in (match for place in range(len(words)) for match in matches(words[place:], board.seen.countdowns)):
        countdown = board.seen.countdowns[match.name]
        moves = (*mechanic_of(countdown).lifecycle_of(countdown).commands, *ALWAYS_LEGAL)
        if verbs := [
            f"`{each.verb()}`" for each in moves if issubclass(each, Move) and roles.may(board.sender.role, each)
        ]:
            return f'"{match.name}" takes {listed(verbs, "or")}.'
    return ""
