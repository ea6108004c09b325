"""Reads and writes the TOML of a tracker's definition."""

import re
import tomllib
from typing import Any

import tomli_w

from doomclock.domain.mechanics.trackers.definition import MAX_BYTES, TrackerDefinition
from doomclock.domain.mechanics.trackers.keys import Mistake, Mistakes, brief, too_long
from doomclock.domain.mechanics.trackers.writer import written

# What a word processor puts in the place of TOML's own punctuation.
_STRAIGHT = str.maketrans("“”„«»‘’‚−–\xa0", '"""""\'\'\'-- ')
_CHAT_FENCE = re.compile(r"^ *```\w*$", re.MULTILINE)
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_HINTS = {
    "Invalid value": 'Text needs quotes, as in die = "d20", and true and false have no capital.',
    "Cannot": "A key or a table can be given only once.",
    "Duplicate": "A key or a table can be given only once.",
    "Invalid initial character": "A { } must stay on one line, with no comma after its last key.",
    "Unclosed inline table": "A { } must stay on one line, with commas between its keys.",
    "Expected '='": 'A line reads key = value, and a key of several words needs quotes, as in "first aid".',
}


def document(text: str) -> dict[str, Any]:
    """Raises `Mistakes`, which names the line, if the text is not TOML."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise too_long()
    text = _CHAT_FENCE.sub("", "\n".join(text.lstrip("\ufeff").splitlines()))
    try:
        return _load(text)
    except Mistakes:
        return _load(text.translate(_STRAIGHT))


def toml(definition: TrackerDefinition) -> str:
    return tomli_w.dumps(written(definition), indent=2)


def _load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, line = found.groups() if (found := _PLACE.fullmatch(str(error))) else (str(error), None)
        hint = next((hint for start, hint in _HINTS.items() if cause.startswith(start)), "")
        place = f"line {line}" if line else "the last line"
        typed = text.rstrip().split("\n")[int(line) - 1 if line else -1 :][:1]
        what = "".join(brief(each.strip()) for each in typed) or "This"
        raise Mistakes([Mistake(place, f"{what} is not TOML ({cause[:120]}). {hint}".strip())]) from None
    except (RecursionError, ValueError):
        raise Mistakes([Mistake("the file", "It holds a list too deep or a number too long to read.")]) from None
