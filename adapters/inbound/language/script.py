"""Script files, as Notepad, Word and everything else save them."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from doomclock.domain.kernel.refusal import Refused

MAX_SCRIPT_BYTES = 64 * 1024 * 1024
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = {b"PK\x03\x04": "a Word document or a zip", b"{\\rtf": "rich text", b"SQLite format 3": "a SQLite store"}


def decode(saved: bytes) -> str:
    if len(saved) > MAX_SCRIPT_BYTES:
        raise Refused("too_large", f"A script is at most {MAX_SCRIPT_BYTES >> 20} MiB: split it.")
    for start, what in _NOT_TEXT.items():
        if saved.startswith(start):
            raise Refused("bad_command", f"This is {what}, not a script. Save the commands as plain text, one a line.")
    marked = declared_encoding(saved)
    for encoding in (marked,) if marked else ("utf-8", "cp1252"):
        try:
            return saved.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise Refused(
        "bad_command", "The script is not whole text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8."
    )


def declared_encoding(start: bytes) -> str | None:
    """The encoding that a file's first bytes give away, if they do."""
    marked = next((encoding for bom, encoding in BOMS if start.startswith(bom)), None)
    if not marked and b"\0" in start[:2]:  # UTF-16 that has lost its mark.
        return "utf-16-le" if start[0] else "utf-16-be"
    return marked


def is_command(line: str) -> bool:
    """False for a blank line or a comment."""
    return line.lstrip("\ufeff\x1a").strip()[:1] not in ("", "#")


def commands(saved: bytes) -> Iterator[tuple[int, str]]:
    """Each command with its line number."""
    lines = re.split(r"\r*\n|\r", decode(saved))
    return ((number, line) for number, line in enumerate(lines, 1) if is_command(line))


def stream(source: BinaryIO) -> Iterator[tuple[int, str]]:
    """As `commands`, but each as soon as its line arrives, so that a program can converse through a pipe."""
    first = source.readline(MAX_SCRIPT_BYTES + 1)
    if b"\0" in first or first.startswith(tuple(bom for bom, _ in BOMS[:-1])):  # A wide line break is not one byte.
        yield from commands(first + source.read(MAX_SCRIPT_BYTES))
        return
    number = 0
    for chunk in chain([first], iter(lambda: source.readline(MAX_SCRIPT_BYTES + 1), b"")):
        for line in decode(chunk).rstrip("\r\n").split("\r"):
            number += 1
            if is_command(line):
                yield number, line
