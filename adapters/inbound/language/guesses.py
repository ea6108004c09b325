"""Small changes to a refused line, the likeliest first. They are only ever offered."""

import re
from collections.abc import Iterable, Iterator

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.on_air import SECRECY
from doomclock.adapters.inbound.language.slots import Slot, keys_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb, meant_by
from doomclock.adapters.inbound.language.words import Word, as_word, joined, letters, number_in, quote, replaced, split
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.messages import Command, Envelope
from doomclock.domain.kernel.values import visible_name_key

_REACH = 8  # Words further along are text.
_MOVES = ("tick", "test", "roll", "use")  # One is often typed for another.
_FILLER = r"the|an?|by|on|for|of|from|please|new|start|create|make|add|oops|that|last|it|clock|points?|ticks?"
# A pattern of whole words, and what takes their place.
_REWRITES = {
    r"(?:gains|(?:add|plus|give|take)s?) (\d+)": r"+\1",  # brin takes 2 stress
    r"(?:spends|(?:lose|use|pay|minus|remove|heal)s?|clears) (\d+)": r"-\1",
    r"(\S*?)([-+]) ?(\d+)": r"\1 \2\3",  # alarm+2, and alarm + 2
    r"(\S*?)([-+])\2": r"\1 \g<2>1",  # alarm++
    r"(\S*\w)([-+])": r"\1 \g<2>1",  # alarm+
    r"by (?-i:(?![a-z\d])(\w\S*))": r"by=\1",  # by Zed
    r"([-+−]?\d+) ([hms][a-z]*)": r"\1\2",  # torch +5 min
    r"([-+−]?\d+)": r"\1m",  # timer Bomb 5
    rf"{_FILLER}|to(?! \d)": "",
}


def guesses(line: list[Word], board: Board) -> Iterator[str]:
    """A word or two changed, then the words rearranged or quoted, and then both."""
    command = found[0] if (found := look_for_verb(line)) else Command
    if not issubclass(command, Start):
        yield from _hiding(line, board)
    yield from _quoted(line, only_names=True)
    once = list(_reworded(line, board))
    likeliest = next((words for words in map(split, once) if not found or look_for_verb(words)), [])
    unwished = joined([word for word in line if word.plain not in SECRECY])  # `advice` puts the wish back.
    versions = list(dict.fromkeys([joined(line), *once, unwished, *_reworded(likeliest, board)]))
    yield from versions[1:]
    yield from (guess for each in versions for guess in _rearranged(split(each)))
    yield from (guess for each in versions for guess in _quoted(split(each)))
    if issubclass(command, Start) and line[-1].typed.isalpha():  # The word may be `hidden` in another language.
        yield replaced(line, line[-1:], "hidden")
    if "pcs" in keys_of(command):
        yield f"{joined(line)} {len(board.players())}"


def secrecy_in(text: str) -> str | None:
    """The visibility that a text seems to ask for, even with a slip."""
    words = letters(text)
    if {*words} & {*SECRECY, "hide"} - {"veiled"} or _closest("hidden", words, likeness=0.8):
        return "hidden"
    return "veiled" if "veil" in words or _closest("veiled", words, likeness=0.8) else None


def _closest(typed: str, known: Iterable[str], most: int = 1, likeness: float = 0.7) -> list[str]:
    from difflib import get_close_matches  # Only a mistake pays for the import.

    return get_close_matches(typed, known, most, likeness)


def _hiding(line: list[Word], board: Board) -> Iterator[str]:
    """A countdown's name with a closing word of secrecy, as in `edit alarm hidden`."""
    for name, words in (match for word in line[:2] for match in matches(line[word.at :], board.seen.countdowns)[:1]):
        if line[-1] not in words and not line[-1].quoted and (wish := secrecy_in(line[-1].typed)):
            yield f"{'hide' if wish == 'hidden' else 'veil'} {as_word(name)}"


def _reworded(line: list[Word], board: Board) -> Iterator[str]:
    """With one change at one word, from left to right. A name that is on the board is left alone."""
    commands = [found[0] for word in line if (found := look_for_verb(line[word.at :]))]
    slots = {key: slot for command in (Envelope, *commands) for key, slot in keys_of(command).items()}
    keywords = {*" ".join(VERBS).split(), *(word for slot in slots.values() for word in slot.keywords), "hidden"}
    names = [*board.seen.countdowns, *(name for slot in slots.values() for name in board.names(slot, {}))]
    named = {each for word in line for match in matches(line[word.at :], names) for each in match.words}
    if len(line) > 2 and line[-2].plain == "by" and line[-1] not in named:
        players = (name for name in board.players() if line[-1].plain in letters(name))
        yield from (replaced(line, line[-2:], f"by={as_word(name)}") for name in players)
    for word in (word for word in line[:_REACH] if word not in named):
        if not (word.key or re.fullmatch(_FILLER, word.plain) or (not word.at and look_for_verb(line))):
            for words in (line[word.at : word.at + count] for count in (3, 2, 1)):
                yield from (replaced(line, words, as_word(name)) for name in _names_like(words, names, keywords))
        before, rest = joined(line[: word.at]), joined(line[word.at :])
        for pattern, instead in _REWRITES.items():
            if not (word.quoted or word.key) and (fit := re.match(rf"(?i)(?:{pattern})[,;:.!]?(?!\S)", rest)):
                yield joined(split(f"{before} {fit.expand(instead)}{rest[fit.end() :]}"))
        yield from (replaced(line, [word], each) for each in _meanings(word, slots, keywords))


def _names_like(words: list[Word], names: list[str], keywords: set[str]) -> list[str]:
    """The names that the words are part of, or else the one with a part that they resemble."""
    typed = visible_name_key(" ".join(word.text for word in words))
    if typed in keywords or not typed[-1:].isalpha():
        return []
    by_key = {visible_name_key(name): name for name in names}
    within = [name for key, name in by_key.items() if len(typed) > 2 and re.search(rf"(?<!\w){re.escape(typed)}", key)]
    parts = {part: name for key, name in by_key.items() for part in (*key.split(), key)}
    as_long = [part for part in parts if part.count(" ") == typed.count(" ")]
    return within[:2] or [parts[part] for part in _closest(typed, as_long)]


def _meanings(word: Word, slots: dict[str, Slot], keywords: set[str]) -> Iterator[str]:
    """The keys, verbs, keywords or number that a word may stand for."""
    plain = word.plain
    if word.key:
        yield from filter(None, [secrecy_in(word.typed)])
        yield from (f"{key}={as_word(word.text)}" for key in _closest(word.key, slots, likeness=0.6))
    elif word.quoted or plain.startswith("#"):  # `Guard #3` does not mean three ticks.
        return
    elif (number := number_in(plain)) is not None:
        yield str(number)
    elif synonyms := meant_by(plain) or meant_by(plain.removesuffix("s")):
        yield from synonyms
    elif re.fullmatch(r"\d*d\d+", plain) and any(slot.faces for slot in slots.values()):  # The service rolls them.
        yield ""
    elif not re.fullmatch(_FILLER, plain):
        yield from (f"{key}={plain}" for key, slot in slots.items() if slot.pattern and slot.keyed and slot.read(plain))
        if plain.isalpha() and plain not in keywords and not (word.at and word.text.istitle()):
            yield from _closest(plain, keywords, most=2)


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


def _quoted(line: list[Word], only_names: bool = False) -> Iterator[str]:
    """With quotes around some words. With `only_names`, the first and the last of several must have capitals."""
    found = look_for_verb(line)
    for first in (word for word in (found[1] if found else line[2:])[:_REACH] if word.plain != "to"):
        for end in sorted({*range(first.at + 2, min(first.at + 6, len(line))), len(line)}):
            words = line[first.at : end]
            text = joined(words)[len(first.prefix) :]
            plain = not any(word.quoted or word.broken or (word.key and word is not first) for word in words)
            is_name = len(words) > 1 and text[:1].isupper() and words[-1].text[:1].isupper()
            if text[:1].isalpha() and plain and not _holds_the_amount(words, line) and (is_name or not only_names):
                yield replaced(line, words, first.prefix + quote(text))


def _holds_the_amount(words: list[Word], line: list[Word]) -> bool:
    """As `Red Sashes 8` does, or `twice for the noise` after a name, unless the amount comes beside them."""
    before, after = line[: words[0].at], line[words[-1].at + 1 :]
    if words[-1].plain.isdigit():
        return not (after and after[0].plain.isdigit())
    return bool(number_in(words[0].typed.lower())) and len(before) > 1 and not any(w.plain.isdigit() for w in before)
