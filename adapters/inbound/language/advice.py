"""Finds the line that a refused one was probably meant to be, by trying small changes to it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from doomclock.adapters.inbound.language.second import refuse_a_second
from doomclock.adapters.inbound.language.slips import DICE, SECRECY, number_in, visibility_in
from doomclock.adapters.inbound.language.slots import printable, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb
from doomclock.adapters.inbound.language.words import Word, quote, scan, split
from doomclock.domain.kernel.messages import Command, Envelope, Request
from doomclock.domain.kernel.refusal import Refused

_LONGEST_LINE = 300
_MOST_WORDS = 14


def advised(refusal: Refused, line: str, read: Callable[[str], Request]) -> Refused:
    """The refusal, ending in up to two lines that `read` accepts, or else in the command's example."""
    if len(line) > _LONGEST_LINE:
        return refusal
    refuse_a_second(line, split(line), [])
    words, _ = scan(line, numbered=True)
    changes = _changes(words) if len(words) <= _MOST_WORDS else iter(())
    if lines := list(islice(_accepted((" ".join(filter(None, change)) for change in changes), read), 2)):
        advice = "Type " + " or ".join(f"`{each}`" for each in lines)
    elif found := look_for_verb(words):
        advice = f"Example: `{help_for(found[0]).example}`"
    else:
        return refusal
    stop = "" if refusal.message.endswith((".", "?")) else "."
    return Refused(refusal.code, printable(f"{refusal.message}{stop} {advice}"))


def _accepted(lines: Iterator[str], read: Callable[[str], Request]) -> Iterator[str]:
    meanings = []
    for line in lines:
        try:
            meaning = read(line)
        except Refused:
            continue
        if meaning not in meanings:
            meanings.append(meaning)
            yield line


def _changes(words: list[Word]) -> Iterator[list[str]]:
    from difflib import get_close_matches  # Only a mistake pays for the import.

    typed = [word.typed for word in words]
    known = _vocabulary(words)
    for place, word in enumerate(words):
        before, after = typed[:place], typed[place + 1 :]
        if word.quoted:
            continue
        if SECRECY.fullmatch(word.key or word.plain.lstrip("-")):
            yield [*before, *after, visibility_in(word.plain)]
        elif word.key:
            yield from ([*before, f"{key}={word.text}", *after] for key in get_close_matches(word.key, known, 1))
        elif re.fullmatch(DICE, word.plain) and not after:
            yield before
        elif (number := number_in(word.plain)) is not None:
            yield [*before, str(number), *after]
        elif word.plain in ("-", "+") and after:
            yield [*before, word.plain + after[0], *after[1:]]
        else:
            yield from ([*before, close, *after] for close in get_close_matches(word.plain, known, 1, 0.7))
    for first in range(1, len(words)):
        for last in range(first + 1, min(first + 6, len(words))):
            name = [words[first].text, *typed[first + 1 : last + 1]]
            plain = not any(
                word.quoted or word.broken or SECRECY.fullmatch(word.plain) for word in words[first : last + 1]
            )
            ends = name[-1][-1].isalpha() or re.fullmatch(r"#\d+.*|\d+ \D.*", " ".join(typed[last : last + 2]))
            if plain and name[0][:1].isalpha() and ends:
                key = f"{words[first].key}=" if words[first].key else ""
                yield [*typed[:first], key + quote(" ".join(name)), *typed[last + 1 :]]


def _vocabulary(words: list[Word]) -> set[str]:
    """Every word of a verb, and the keys and keywords of each command that the line names."""
    named = (look_for_verb(words[place:]) for place in range(len(words)))
    commands: list[type[Command] | type[Envelope]] = [Envelope, *(found[0] for found in named if found)]
    slots = [slot for command in commands for slot in slots_of(command).values()]
    return {*" ".join(VERBS).split(), *(word for slot in slots for word in (slot.name, *slot.keywords))}
