"""Small changes to a refused line, the likeliest first. They are only ever offered."""

import re
from collections.abc import Iterator
from itertools import chain

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.on_air import SECRECY, secrecy_in
from doomclock.adapters.inbound.language.slots import Slot, keys_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb, meant_by
from doomclock.adapters.inbound.language.words import Word, as_word, joined, number_in, quote, replaced, split
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.messages import Command, Envelope
from doomclock.domain.kernel.values import visible_name_key

_REACH = 8  # Words further along are text.
_FILLER = re.compile(
    r"the|an?|by|on|for|of|from|please|new|start|create|make|add|oops|that|last|it|clock|points?|ticks?"
)
_MOVES = ("tick", "test", "roll", "use")  # One is often typed for another.
_SIGNS = {"gain": "+", "spend": "-"}

_Change = tuple[list[Word], str]


def guesses(line: list[Word], board: Board) -> Iterator[str]:
    """A word or two changed, then the words rearranged or quoted, and then both."""
    unwished = joined([word for word in line if word.plain not in SECRECY])  # `advice` puts the wish back.
    once = [replaced(line, *change) for change in _changes(line, board)]
    twice = (replaced(words, *change) for words in map(split, once[:1]) for change in _changes(words, board))
    bases = dict.fromkeys([joined(line), *once, unwished, *twice])
    moved = (guess for base in bases for guess in _rearranged(split(base)))
    names = (guess for guess, is_name in _quoted(line) if is_name)
    texts = (guess for base in bases for guess, _ in _quoted(split(base)))
    command = found[0] if (found := look_for_verb(line)) else Command
    starts = issubclass(command, Start)
    last = [replaced(line, line[-1:], "hidden")] if starts and line[-1].typed.isalpha() else []  # It may be foreign.
    party = [f"{joined(line)} {len(board.players())}"] if "pcs" in keys_of(command) else []
    return chain(() if starts else _hiding(line, board), names, list(bases)[1:], moved, texts, last, party)


def _hiding(line: list[Word], board: Board) -> Iterator[str]:
    """A countdown's name with a closing word of secrecy, as in `edit alarm hidden`."""
    for name, words in (match for word in line[:2] for match in matches(line[word.at :], board.seen.countdowns)[:1]):
        if line[-1] not in words and not line[-1].quoted and (wish := secrecy_in(line[-1].typed)):
            yield f"{'hide' if wish == 'hidden' else 'veil'} {as_word(name)}"


def _changes(line: list[Word], board: Board) -> Iterator[_Change]:
    from difflib import get_close_matches  # Only a mistake pays for the import.

    commands = [found[0] for place in range(len(line)) if (found := look_for_verb(line[place:]))]
    slots = {key: slot for command in (Envelope, *commands) for key, slot in keys_of(command).items()}
    known = {*" ".join(VERBS).split(), *(word for slot in slots.values() for word in slot.keywords), "hidden"}
    names = {
        visible_name_key(name): name
        for slot in slots.values()
        for name in (*board.names(slot, {}), *board.seen.countdowns)
    }
    parts = {part: key for key in names for part in (*key.split(), key)}
    named = {word.at for at in range(len(line)) for match in matches(line[at:], names) for word in match.words}
    if len(line) > 2 and line[-2].plain == "by" and line[-1].at not in named:
        known_people = [name for name in board.players() if line[-1].plain in visible_name_key(name).split()]
        yield from ((line[-2:], f"by={as_word(name)}") for name in known_people)
    for word in (word for word in line[:_REACH] if word.at not in named):
        if word.key:
            close = (f"{key}={as_word(word.text)}" for key in get_close_matches(word.key, slots, 1))
            yield from (([word], each) for each in filter(None, (secrecy_in(word.typed), *close)))
            continue
        for words in (line[word.at : word.at + count] for count in (3, 2, 1)):
            typed = visible_name_key(" ".join(each.text for each in words))
            if typed not in known and typed[-1:].isalpha() and not _FILLER.fullmatch(words[0].plain):
                within = [key for key in names if len(typed) > 2 and re.search(rf"(?<!\w){re.escape(typed)}", key)]
                alike = [part for part in parts if part.count(" ") == typed.count(" ")]
                close = (parts[part] for part in get_close_matches(typed, alike, 1, 0.7))
                yield from ((words, as_word(names[key])) for key in within[:2] or close)
        if not word.quoted:
            yield from _respelt(word, line[word.at + 1 : word.at + 2], list(slots.values()))
            like_a_name = word.at and word.text.istitle()
            if word.plain.isalpha() and not (
                word.plain in known or like_a_name or meant_by(word.plain) or _FILLER.fullmatch(word.plain)
            ):
                yield from (([word], close) for close in get_close_matches(word.plain, known, 2, 0.7))


def _respelt(word: Word, after: list[Word], slots: list[Slot]) -> Iterator[_Change]:
    plain, following = word.plain, joined(after)
    meanings = meant_by(plain) or meant_by(plain.removesuffix("s"))
    if following.isdigit():
        yield from (([word, *after], _SIGNS[each] + following) for each in (plain[:-1], *meanings) if each in _SIGNS)
    yield from (([word], meant) for meant in meanings)
    if (number := number_in(plain)) is not None:
        yield [word], str(number)
    if plain in ("+", "-") or (plain == "by" and following[:1].isupper()):
        yield [word, *after], plain.replace("by", "by=") + following
    elif stuck := re.fullmatch(r"(.*?)([-+])(\d*|\2)", word.typed):  # `alarm+2` and `alarm++`
        yield [word], f"{stuck[1]} {stuck[2]}{stuck[3].strip('+-') or 1}".strip()
    yield from (([word], f"{slot.name}={plain}") for slot in slots if slot.pattern and slot.keyed and slot.read(plain))
    if plain.lstrip("+-").isdigit():  # A duration that has a space before its unit, or lacks one.
        yield from [([word, *after], plain + following)] * following.isalpha() + [([word], f"{plain}m")]
    dice = re.fullmatch(r"\d*d\d+", plain) and any(slot.faces for slot in slots)
    if dice or _FILLER.fullmatch(plain) or (plain == "to" and not following.isdigit()):
        yield [word], ""


def _rearranged(line: list[Word]) -> Iterator[str]:
    """With a verb's words brought to the front, another verb, or a second command cut off."""
    by_plain = {word.plain: word for word in reversed(line[:_REACH]) if not word.quoted}
    for verb in sorted(VERBS, key=len, reverse=True):
        if all(part in by_plain for part in verb.split()):
            yield f"{verb} {replaced(line, [by_plain[part] for part in verb.split()])}".strip()
    if not (found := look_for_verb(line)):
        yield from (f"{verb} {joined(line)}" for verb in (*_MOVES, "stress", "move", "gain"))
        return
    if found[0].verb() in (*_MOVES, "advance"):
        yield from (f"{verb} {joined(found[1])}" for verb in _MOVES)
    for word in found[1][:_REACH]:
        if (linking := word.plain in ("and", "then")) or word.typed.endswith((";", ",")):
            yield joined(line[: word.at + (not linking)]).rstrip(";,")


def _quoted(line: list[Word]) -> Iterator[tuple[str, bool]]:
    """With quotes around some words, and whether capitals make them look like a name."""
    found = look_for_verb(line)
    for first in (word.at for word in (found[1] if found else line[2:])[:_REACH] if word.plain != "to"):
        for last in sorted({*range(first + 2, min(first + 6, len(line))), len(line)}):
            words, key = line[first:last], f"{line[first].key}=" if line[first].key else ""
            text = joined(words)[len(key) :]
            whole = not words[-1].plain.isdigit() or any(word.plain.isdigit() for word in line[last : last + 1])
            plain = not any(word.quoted or word.broken or (word.key and word is not words[0]) for word in words)
            if text[:1].isalpha() and whole and plain:
                is_name = len(words) > 1 and text[0].isupper() and words[-1].text[:1].isupper()
                yield replaced(line, words, key + quote(text)), is_name
