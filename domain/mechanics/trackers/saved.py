"""A definition's TOML, as people type it and word processors save it."""

import re
from typing import Any

from doomclock.domain.mechanics.trackers.definition import MAX_BYTES
from doomclock.domain.mechanics.trackers.keys import Mistake, Mistakes, brief, too_long

# What is already good TOML is matched first, so that nothing inside a string or a comment is ever touched.
# A fence comes along with a definition that is copied from a chat.
_TOKEN = re.compile(
    r"""(?P<kept>\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\#.*)
    | (?:["“”„‟](?P<double>[^"\n]*?)["“”]|«(?P<angled>[^»\n]*)»|['‘’‚](?P<single>.*?)['‘’])(?=\s*(?:[],}=.\#]|$))
    | (?<==)(?P<truth>[^\S\n]*(?i:true|false))\b
    | (?P<minus>[−–])
    | (?P<blank>^[^\S\n]*```\w*|[^\S\n]|[\ufeff\u200b\x1a])""",
    re.VERBOSE | re.MULTILINE,
)
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_HINTS = {
    "Invalid value": 'Text needs quotes, as in die = "d20".',
    "Cannot": "A key or a table can be given only once.",
    "Duplicate": "A key or a table can be given only once.",
    "Invalid initial character": "A { } must stay on one line, with no comma after its last key.",
    "Unclosed inline table": "A { } must stay on one line, with commas between its keys.",
    "Expected '='": 'A line reads key = value, and a key of several words needs quotes, as in "first aid".',
}


def document(text: str) -> dict[str, Any]:
    """Raises `Mistakes`, which names the line, if the text is not TOML."""
    import tomllib  # Here, since most commands start up without it.

    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise too_long()
    text = re.sub(r"\r*\n|[\r\u2028]", "\n", text)
    try:
        return tomllib.loads(_TOKEN.sub(_straightened, text))
    except tomllib.TOMLDecodeError as error:
        cause, line = found.groups() if (found := _PLACE.fullmatch(str(error))) else (str(error), None)
        hint = next((hint for start, hint in _HINTS.items() if cause.startswith(start)), "")
        place = f"line {line}" if line else "the last line"
        typed = text.rstrip().split("\n")[int(line) - 1 if line else -1 :][:1]
        what = "".join(brief(each.strip()) for each in typed) or "This"
        raise Mistakes([Mistake(place, f"{what} is not TOML ({cause[:120]}). {hint}".strip())]) from None
    except (RecursionError, ValueError):
        raise Mistakes([Mistake("the file", "It holds a list too deep or a number too long to read.")]) from None


def _straightened(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "double" | "angled" | "single" as quotes:
            return '"' + token[quotes].replace('"', '\\"') + '"'
        case "truth":
            return token[0].strip().lower()
        case "minus":
            return "-"
        case "blank":
            return " "
    return token[0]
