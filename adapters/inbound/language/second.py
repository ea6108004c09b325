"""Finds a second command on a line.

Verbs are everyday words, so the weaker the mark before one, the more what follows must look like a command:
`; hide plot` is one, and so is `then tick Alarm`, but `the clock strikes 12` is prose.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from doomclock.adapters.inbound.language.line import Filling
from doomclock.adapters.inbound.language.slips import SECRECY, Slip
from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb
from doomclock.adapters.inbound.language.words import Word, split
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused

_REACH = 120  # Characters of a second command that are enough to know it by.
_FIRST_WORDS = {verb.split()[0] for verb in VERBS}
_WORD = re.compile(r"(?<![\w'’])(?<!\w-)[A-Za-z_]+(?![\w'’=-])")
_STOP = re.compile(r"(?:[;；⏎↵]|&&|\|\|)\s*(?:(?:and|then|also)\s+)*$", re.IGNORECASE)
_PAUSE = re.compile(r"(?:[,.:!?&+/|>(–—-]|\b(?:and|then|also))\s*$", re.IGNORECASE)
_END = re.compile(r"[;；⏎↵&|)]|[,.] |$")
_ARTICLE = re.compile(r"\b(?:the|a|an|his|her|their|its|my|our|your|this|that|of|to|on|for)\s+$", re.IGNORECASE)
_NO_NAME = re.compile(r"an?|the|of|for|to|in|on|at|is|was|it|them|him|her|us|me|you|we|he|she|they|this|that|up|out")


def refuse_a_second(line: str, words: list[Word], loose: list[Word], title: bool = False) -> None:
    """Looks after each semicolon among the `words`, and anywhere among those that are `loose`."""
    if not loose and line.replace(" ", "").isalnum():
        return
    masked = _masked(line, words)
    starts = [found.start() for found in _WORD.finditer(masked) if found[0].lower().split("_")[0] in _FIRST_WORDS]
    for place, at in enumerate(starts):
        before = masked[max(at - 24, 0) : at]
        stop = bool(_STOP.search(before))
        if not stop and not (loose and at >= loose[0].at):
            continue
        pause = stop or at == loose[0].at or bool(_PAUSE.search(before))
        if not pause and _ARTICLE.search(before):
            continue
        ends = {*starts[place + 1 : place + 4], *(end.start() for end in islice(_END.finditer(masked, at), 2))}
        texts = (masked[at : min(end, at + _REACH)] for end in sorted(ends))
        if any(_is_a_command(text, stop, pause, title) for text in texts):
            first = re.sub(r"(?:\W|\\n|\b(?:and|then|also)\b){0,12}$", _quotes_only, line[:at], count=1)
            raise Slip(
                f"This line holds a second command, `{line[at : len(masked)][:_REACH]}`. "
                "If that is text, put the text in quotes. If not, send one command at a time, starting with",
                first,
            )


def _quotes_only(tail: re.Match[str]) -> str:
    return re.sub("[^\"”»’']", "", tail[0])


def _masked(line: str, words: list[Word]) -> str:
    """The line without its comment and with all that is quoted blanked out, each character keeping its place."""
    pieces, end = [], 0
    for word in words:
        typed = word.typed
        if word.quoted:
            key, mark = f"{word.key}=" if word.key else "", typed[-1] if typed[-1] in ",;:.!" else ""
            typed = f'{key}"{"X" * (len(typed) - len(key) - len(mark) - 2)}"{mark}'
        pieces += [line[end : word.at], typed.replace("\\n", " ;")]
        end = word.at + len(typed)
    return "".join(pieces)


def _is_a_command(text: str, stop: bool, pause: bool, title: bool) -> bool:
    if not (found := look_for_verb(split(text))):
        return False
    command, words = found
    named = bool(words) and (words[0].quoted or words[0].text[:1].isupper())
    counted = any(character.isdigit() for character in text)
    try:
        given = dict(_given(command, words))
    except Refused:
        return stop and ((named and counted) or any(SECRECY.fullmatch(word.plain) for word in words))
    slots = slots_of(command)
    free = [slots[name] for name in given if slots[name].free or slots[name].command]
    valued = len(free) < len(given)
    if "name" in given and _NO_NAME.fullmatch(given["name"]):
        return False
    if stop or given.get("visibility", "public") != "public":
        return True
    if not text[0].islower():  # A heading, unless a phone has put a capital after a full stop.
        return pause and not title and valued and counted
    if not pause:
        return (valued and (named or (counted and not free))) or (len(free) == 1 and words[0].quoted)
    alone = len(free) == 1 and (named or free[0].private)
    return valued or alone or (not given and " " in command.verb())


def _given(command: type[Command], words: list[Word]) -> Iterator[tuple[str, Any]]:
    slots = slots_of(command)
    for name, value in Filling(command, words).values.items():
        if name in slots:
            yield name, value if slots[name].command else slots[name].accept(value)
