"""Splits a line into words, with the quotation marks of any keyboard."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import visible_name_key

MAX_WORDS = 1_100  # The longest text, and the rest of its command.
DOUBLE_QUOTES = '"“”„'
# Each other opening mark with those that close it. They are also apostrophes, arrows and emphasis, so unlike
# double quotes they are plain characters wherever they do not pair up.
_PAIRS = "«» »«» ‹› ›‹› 「」 『』 《》 〈〉 〝〞〟 ＂＂ ‟” ″″ ״״"
_OTHER_QUOTES = {marks[0]: marks[1:] for marks in _PAIRS.split()} | dict.fromkeys("'‘’‚`", "'‘’`")
_AFTER = r"(?:[,;:.!，、]?(?=\s|$)|[,，、](?=[\"“„«「]))"
_WORD = re.compile(r"(?=\S)(?:([A-Za-z_]+)=)?(\S*)")
# Straight quotes are tried first, so that curly ones inside them stay as they are.
_STRAIGHT = re.compile(rf'"((?:[^"]|"")*+)"{_AFTER}')
_CURLY = re.compile(rf"[{DOUBLE_QUOTES}]((?:[^{DOUBLE_QUOTES}]|[{DOUBLE_QUOTES}]{{2}})*+)[{DOUBLE_QUOTES}]{_AFTER}")
_CLOSINGS = {opening: re.compile(f"[{closing}]{_AFTER}") for opening, closing in _OTHER_QUOTES.items()}
# A mark is only an apostrophe if it clips a word, or if its partner lies past a comment, a key or another quotation.
_APOSTROPHE = re.compile(r".(?i:tis|twas|twill|em|till?|cause|bout|\d0s)\b|.*?\s(?:#(?!\d)|[A-Za-z_]+=|['‘’])")
COMMENT = re.compile(r"#(?!\d)")
_DRESSED = re.compile(r"(?:--(?=[a-z]))?(?:\((.+)\)|\[(.+)\]|(.+?))[,;:.!、。]{0,3}")
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve",
    "once twice thrice",
    "un deux trois quatre cinq six sept huit",
    "eins zwei drei vier fünf sechs sieben acht",
    "uno dos tres cuatro cinco seis siete ocho",
    "один два три четыре пять шесть семь восемь",
)
_NUMERALS = {word: number for words in _COUNTING for number, word in enumerate(words.split(), 1)}


class Word(NamedTuple):
    """`text` lacks the key and the quotes that `typed` has, and `at` is its place among the line's words."""

    text: str
    key: str | None
    quoted: bool
    typed: str
    at: int

    @property
    def broken(self) -> bool:
        return not self.quoted and any(quote in self.text for quote in DOUBLE_QUOTES)

    @property
    def plain(self) -> str:
        """As a keyword or a number is read: `(Hidden)`, `--hidden` and `hidden.` are all `hidden`."""
        return _plain(self.text)

    @property
    def prefix(self) -> str:
        return f"{self.key}=" if self.key else ""

    def unkeyed(self) -> "Word":
        """The word as plain text, for when its key turns out to be no field's."""
        return Word(self.typed, None, False, self.typed, self.at) if self.key else self


@lru_cache(512)  # Each word is offered to every open field.
def _plain(text: str) -> str:
    found = _DRESSED.fullmatch(visible_name_key(text.replace("—", "--")))
    return found[1] or found[2] or found[3] if found else ""


def split(line: str) -> list[Word]:
    return scan(line)[0]


@lru_cache(maxsize=32)  # A line is split more than once, and a button sends the same one all night.
def scan(line: str, *, other_quotes: bool = True) -> tuple[list[Word], str]:
    """A line's words, which callers must not change, and its comment."""
    words: list[Word] = []
    closings = dict(_CLOSINGS) if other_quotes else {}
    end = 0
    while start := _WORD.search(line, end):
        at = start.start()
        if COMMENT.match(line, at):
            return words, line[at:]
        if len(words) >= MAX_WORDS:
            raise Refused("too_large", f"A line has at most {MAX_WORDS:,} words.")
        quoted = _quoted(line, start.start(2), closings)
        text, end = quoted or (start[2], start.end())
        words.append(Word(text, start[1] and start[1].lower(), bool(quoted), line[at:end], len(words)))
    return words, ""


def _quoted(line: str, at: int, closings: dict[str, re.Pattern[str]]) -> tuple[str, int] | None:
    """The text between the quotes that open here, if they do, and where they end."""
    if found := _STRAIGHT.match(line, at):
        return found[1].replace('""', '"'), found.end()
    if found := _CURLY.match(line, at):
        return re.sub(f"[{DOUBLE_QUOTES}]{{2}}", '"', found[1]), found.end()
    if (opening := line[at : at + 1]) not in closings:
        return None
    found = closings[opening].search(line, at + 2)
    if not found or ("'" in _OTHER_QUOTES[opening] and _APOSTROPHE.match(line, at, found.start())):
        del closings[opening]  # Looking again from every later word would take quadratic time.
        return None
    return line[at + 1 : found.start()], found.end()


def number_in(word: str) -> int | None:
    """The number that `x2`, `(2)` or `two` stands for. It is only ever offered."""
    found = re.fullmatch(r"[x×*#]?(\d{1,7})(?:x|pts?)?", word)
    return int(found[1]) if found else _NUMERALS.get(word)


def letters(text: str) -> list[str]:
    """A text's words, in lower case and without their punctuation."""
    return re.findall(r"[^\W_]+", visible_name_key(text))


def joined(words: Sequence[Word]) -> str:
    return " ".join(word.typed for word in words)


def replaced(line: Sequence[Word], words: Sequence[Word], instead: str = "") -> str:
    """The line with something else in the place of these words."""
    gone = {word.at for word in words}
    typed = (word.typed if word.at not in gone else instead if word.at == words[0].at else "" for word in line)
    return " ".join(filter(None, typed))


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def needs_quotes(text: str) -> bool:
    """Whether a text would fail to be one word."""
    return not text or bool(re.search(rf"^#(?!\d)|[\s{DOUBLE_QUOTES}]", text))


def as_word(name: str) -> str:
    """A name as it must be typed, so that none of its punctuation is taken for the line's."""
    return name if re.fullmatch(r"\w+(['’.#-]\w+)*", name) else quote(name)
