"""Small changes to a refused line, the likeliest first. They are only ever offered."""

import re
from collections.abc import Iterator
from itertools import chain

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.on_air import SECRECY, hidden_in, secrecy_in
from doomclock.adapters.inbound.language.slots import Slot, keys_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb, meant_by
from doomclock.adapters.inbound.language.words import Word, as_word, joined, number_in, quote, replaced, split
from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.messages import Envelope
from doomclock.domain.kernel.values import visible_name_key

_REACH = 8  # Words further along are text.
_FILLER = re.compile(
    r"the|an?|by|on|for|of|from|please|new|start|create|make|add|oops|that|last|it|clock|points?|ticks?"
)
_MOVES = ("tick", "test", "roll", "use")  # One is often typed for another.
_SIGNS = {"gain": "+", "spend": "-"}

_Change = tuple[list[Word], str]


def guesses(line: list[Word], board: Board) -> Iterator[str]:
    """One word changed, then the words rearranged or quoted, and then both."""
    changes = [(words, instead) for words, instead in _changes(line, board) if instead != joined(words)]
    people = [match for word in line[:_REACH] for match in matches(line[word.at :], board.people())[:1]]
    credits = [(words, f"by={as_word(name)}") for name, words in people[:1]]
    changed = [replaced(line, *change) for change in changes]
    several = (_with_all(line, each) for each in (changes, changes[::-1], [*changes, *credits]))
    bases = [joined(line), *changed, *several]
    moved = (guess for base in bases for guess in _rearranged(split(base)))
    names = (guess for guess, is_name in _quoted(line, board) if is_name)
    unwished = joined([word for word in line if word.plain not in SECRECY])  # `advice` puts the wish back.
    texts = (guess for base in (joined(line), *changed, unwished) for guess, _ in _quoted(split(base), board))
    last = [replaced(line, line[-1:], "hidden")] if line and line[-1].typed.isalpha() else []  # It may be foreign.
    seen = {joined(line), ""}
    for guess in chain(_to_a_value(line, board), names, changed, moved, texts, last):
        if guess not in seen:
            seen.add(guess)
            yield guess


def _with_all(line: list[Word], changes: list[_Change]) -> str:
    """The line with the first change for each word."""
    typed: dict[int, str] = {}
    for words, instead in changes:
        if not any(word.at in typed for word in words):
            typed |= {word.at: instead if word is words[0] else "" for word in words}
    return " ".join(typed.get(word.at, word.typed) for word in line)


def _to_a_value(line: list[Word], board: Board) -> Iterator[str]:
    """`alarm 5/6`, `set alarm 5`, `tick alarm to 5`, `fill alarm` and `reset alarm`, as the tick that gets there."""
    for name, words in (match for word in line[:2] for match in matches(line[word.at :], board.seen.countdowns)[:1]):
        wish = re.fullmatch(
            r"(?:set|(?:set |tick )?(?:to|=)|(?=\d+/)) ?(\d{1,4})(?:/\d+)?|(fill|reset)",
            visible_name_key(replaced(line, words)),
        )
        meters = board.meters(name)
        if wish and len(meters) == 1 and (most := meters[0].most):
            way = 1 if board.change(Tick(name)) > 0 else -1
            goal = int(wish[1]) if wish[1] else most if wish[2] == "fill" or way < 0 else 0
            yield f"tick {as_word(name)} steps={(goal - meters[0].value) * way}"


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
    yield from (([word], meant) for meant in meanings if not following.isdigit() or meant not in _SIGNS)
    if following.isdigit():
        yield from (([word, *after], _SIGNS[each] + following) for each in (plain[:-1], *meanings) if each in _SIGNS)
        yield from (([word], meant) for meant in meanings)
    if (number := number_in(plain)) is not None and not plain.startswith("#"):
        yield [word], str(number)
    if part_way := re.fullmatch(r"(\d+)/(\d+)", plain):
        yield [word], f"{part_way[2]} filled={part_way[1]}"
    if plain in SECRECY:
        yield from (([word], each) for each in (("veiled", "veil") if plain == "veiled" else ("hidden", "hide")))
    if plain in ("+", "-") or (plain == "by" and following[:1].isupper()):
        yield [word, *after], plain.replace("by", "by=") + following
    elif stuck := re.fullmatch(r"(.*?)([-+])(\d*|\2)", word.typed):  # `alarm+2` and `alarm++`
        yield [word], f"{stuck[1]} {stuck[2]}{stuck[3].strip('+-') or 1}".strip()
    for slot in (slot for slot in slots if slot.pattern):
        if slot.keyed and slot.read(plain):
            yield [word], f"{slot.name}={plain}"
        elif plain.isdigit():  # A duration that lacks its unit, or has a space before it.
            spellings = (([word, *after], plain + following), ([word], f"{plain}m"))
            yield from (each for each in spellings if not each[1].isdigit() and slot.read(each[1]))
    dice = re.fullmatch(r"\d*d\d+", plain) and any(slot.faces for slot in slots)
    if dice or _FILLER.fullmatch(plain) or (plain == "to" and not following.isdigit()):
        yield [word], ""


def _rearranged(line: list[Word]) -> Iterator[str]:
    """With a verb's words brought to the front, another verb, one word moved, or a second command cut off."""
    yield joined(line)
    by_plain = {word.plain: word for word in reversed(line[:_REACH]) if not word.quoted}
    for verb in sorted(VERBS, key=len, reverse=True):
        if all(part in by_plain for part in verb.split()):
            yield f"{verb} {replaced(line, [by_plain[part] for part in verb.split()])}".strip()
    if not (found := look_for_verb(line)):
        yield from (f"{verb} {joined(line)}" for verb in (*_MOVES, "stress", "move", "gain"))
        yield from (f"{word.typed} gain {joined(line[1:])}" for word in line[:1] if f"{word.plain} gain" in VERBS)
        yield from (f"{joined(line[1:])} {word.typed}" for word in line[:1] if word.plain in SECRECY)
        return
    if found[0].verb() in (*_MOVES, "advance"):
        yield from (f"{verb} {joined(found[1])}" for verb in _MOVES)
    for word in found[1][:_REACH]:
        if (linking := word.plain in ("and", "then")) or word.typed.endswith((";", ",")):
            yield joined(line[: word.at + (not linking)]).rstrip(";,")
        if word.plain in SECRECY or word.plain.lstrip("+-").isdigit():
            others = [each.typed for each in line if each is not word]
            for place in range(len(others), found[1][0].at - 1, -1)[:_REACH]:
                yield " ".join([*others[:place], word.typed, *others[place:]])


def _quoted(line: list[Word], board: Board) -> Iterator[tuple[str, bool]]:
    """With quotes around some words, and whether capitals make them look like a name. A secret is never quoted."""
    found = look_for_verb(line)
    for first in (word.at for word in (found[1] if found else line[2:])[:_REACH] if word.plain != "to"):
        for last in sorted({*range(first + 2, min(first + 6, len(line))), len(line)}):
            words, key = line[first:last], f"{line[first].key}=" if line[first].key else ""
            text = joined(words)[len(key) :]
            whole = not words[-1].plain.isdigit() or any(word.plain.isdigit() for word in line[last : last + 1])
            plain = not any(word.quoted or word.broken or (word.key and word is not words[0]) for word in words)
            if text[:1].isalpha() and whole and plain and not (secrecy_in(text) or hidden_in(text, board)):
                is_name = len(words) > 1 and text[0].isupper() and words[-1].text[:1].isupper()
                yield replaced(line, words, key + quote(text)), is_name
