"""Splits a line into words, as people really type and word processors really save them."""

import re
from functools import lru_cache
from typing import NamedTuple

from doomclock.domain.kernel.values import bare

DOUBLE_QUOTES = '"“”„'
# Each other opening mark with those that close it. They are also apostrophes, arrows and emphasis, so unlike
# double quotes they are plain characters wherever they do not pair up.
_OTHER_QUOTES = {
    "«": "»",
    "»": "«»",
    "‹": "›",
    "›": "‹›",
    "「": "」",
    "『": "』",
    "《": "》",
    "〈": "〉",
    "〝": "〞〟",
    "＂": "＂",
    "‟": "”",
    "″": "″",
    "״": "״",
    **dict.fromkeys("'‘’‚`", "'‘’`"),
}
_AFTER = r"(?:[,;:.!，、]?(?=\s|$)|[,，、](?=[\"“„«「]))"
_KEY = re.compile(r"(?:([A-Za-z_]+)=)?")
# Straight quotes are tried first, so that curly ones inside them stay as they are.
_STRAIGHT = re.compile(rf'"((?:[^"]|"")*+)"{_AFTER}')
_CURLY = re.compile(rf"[{DOUBLE_QUOTES}]((?:[^{DOUBLE_QUOTES}]|[{DOUBLE_QUOTES}]{{2}})*+)[{DOUBLE_QUOTES}]{_AFTER}")
_CLOSINGS = {opening: re.compile(f"[{closing}]{_AFTER}") for opening, closing in _OTHER_QUOTES.items()}
# A mark is only an apostrophe if it clips a word, or if its partner lies past a comment, a key or another quotation.
_APOSTROPHE = re.compile(r".(?i:tis|twas|twill|em|till?|cause|bout|\d0s)\b|.*?\s(?:#(?!\d)|[A-Za-z_]+=|['‘’])")
_BARE = re.compile(r"\S*")
_START = re.compile(r"\S")
_DRESSED = re.compile(r"(?:--(?=[a-z]))?(?:\((.+)\)|\[(.+)\]|(.+?))[,;:.!、。]{0,3}")


class Word(NamedTuple):
    """`text` lacks the key and the quotes that `typed` has, and `at` is its place in the line."""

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

    def unkeyed(self) -> "Word":
        """The word as plain text, for when its key turns out to be no field's."""
        return Word(self.typed, None, False, self.typed, self.at) if self.key else self


@lru_cache(64)  # Each word is offered to every open field.
def _plain(text: str) -> str:
    found = _DRESSED.fullmatch(bare(text.replace("—", "--")))
    return found[1] or found[2] or found[3] if found else ""


def split(line: str) -> list[Word]:
    return scan(line)[0]


def scan(line: str, *, other_quotes: bool = True, numbered: bool = False) -> tuple[list[Word], str]:
    """A line's words and its comment. With `numbered`, `#12` is a word."""
    words: list[Word] = []
    closings = dict(_CLOSINGS) if other_quotes else {}
    end = 0
    while start := _START.search(line, end):
        at = start.start()
        if line[at] == "#" and not (numbered and line[at + 1 : at + 2].isdigit()):
            return words, line[at:]
        key, rest = _KEY.match(line, at), _BARE.match(line, at)
        assert key
        assert rest
        quoted = _quoted(line, key.end(), closings)
        text, end = quoted or (line[key.end() : rest.end()], rest.end())
        words.append(Word(text, key[1] and key[1].lower(), bool(quoted), line[at:end], at))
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


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def needs_quotes(text: str) -> bool:
    """Whether a text would fail to be one word."""
    return not text or bool(re.search(rf"^#|[\s{DOUBLE_QUOTES}]", text))


def as_word(name: str) -> str:
    """A name as it must be typed, so that none of its punctuation is taken for the line's."""
    return name if re.fullmatch(r"\w+(['’.#-]\w+)*", name) else quote(name)
