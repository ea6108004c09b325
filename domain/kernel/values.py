"""The values that commands carry, with their limits.

`Meta.extra` tells the command language how people type a value:

    aliases   words that stand for a value
    also      other spellings of the field's key
    keyed     it is taken only as key=value
    quoted    it is taken only in quotes, or as key=value
    rest      without quotes, it takes the rest of the line
    title     it is a title, which may hold numbers and brackets
    private   it never goes on air
    limit     an excess is `too_large`
    command   it holds another command as JSON; with `sparse`, only the fields that were given

A field whose type allows the empty string takes `key=` and `key=""`. See also `names.among`.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Raw

from doomclock.domain.kernel.refusal import Refused

MAX_NAME = 120
MAX_TEXT = 2_000
MAX_POINTS = 1_000_000
MAX_DICE = 100
MAX_TICKS = 1_000

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
KeyedName = Annotated[Name, Meta(extra={"keyed": True})]
Text = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT, extra={"rest": True})]
Title = Annotated[Text, Meta(extra={"title": True})]
QuotedText = Annotated[Text, Meta(extra={"quoted": True})]
PrivateText = Annotated[Text, Meta(extra={"private": True})]
Line = Annotated[Raw, Meta(description="A command, as a line or as an object.", extra={"command": True})]
SparseLine = Annotated[Line, Meta(extra={"sparse": True})]
Points = Annotated[int, Meta(ge=1, le=MAX_POINTS, extra={"limit": True})]
Amount = Annotated[int, Meta(ge=0, le=MAX_POINTS, extra={"limit": True})]
Steps = Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS, extra={"limit": True})]
Ticks = Annotated[int, Meta(ge=1, le=MAX_TICKS)]
D6s = Annotated[
    int, Meta(ge=1, le=MAX_DICE, extra={"limit": True, "aliases": {f"{n}d6": n for n in range(1, MAX_DICE + 1)}})
]
Die = Annotated[Literal[4, 6, 8, 10, 12], Meta(extra={"aliases": {f"d{n}": n for n in (4, 6, 8, 10, 12)}})]
Visibility = Literal["public", "veiled", "hidden"]

# Controls, line separators, and the overrides that would turn the rest of a line around, as a regex's class.
CONTROLS = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
# Lone surrogates, which cannot be encoded, and the code points that Unicode keeps out of text, as a regex's class.
NONCHARACTERS = "\ud800-\udfff\ufdd0-\ufdef" + "".join(chr(n << 16 | 0xFFFE) + chr(n << 16 | 0xFFFF) for n in range(17))

# Unicode's default-ignorable characters and the blank Braille cell, none of which draws anything.
INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)

# What word processors and phone keyboards substitute, or add unseen.
_LOOKALIKES = str.maketrans("‘’ʼ“”−–—‐", "'''\"\"----", "\ufe0f\u200b")


def name_key(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(plain.translate(_LOOKALIKES).split())


@lru_cache(maxsize=4096)  # Each line is compared with every name on the board.
def visible_name_key(name: str) -> str:
    """The form in which names that look alike are equal. Logs were decided with `name_key`, which is why that stays."""
    return name_key(INVISIBLE.sub("", name))


def table_name(typed: str) -> str:
    """A table's name as it is stored, which is also one token of a NATS subject and one segment of a path."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", typed):
        shown = re.sub(f"[{CONTROLS}\ud800-\udfff]", "?", typed if len(typed) <= 40 else f"{typed[:40]}…")
        raise Refused("bad_command", f'"{shown}" cannot name a table: use 1 to 64 of a-z, 0-9, - and _.')
    return typed.lower()


def clamp(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))


def listed(words: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
