"""Splits a script into its commands."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from doomclock.adapters.outbound.files import text
from doomclock.domain.kernel.refusal import Refused

MAX_SCRIPT_BYTES = 64 * 1024 * 1024
_NOT_TEXT = {b"PK\x03\x04": "a Word document or a zip", b"{\\rtf": "rich text", b"SQLite format 3": "a SQLite store"}


def decode(saved: bytes) -> str:
    if len(saved) > MAX_SCRIPT_BYTES:
        raise Refused("too_large", f"A script is at most {MAX_SCRIPT_BYTES >> 20} MiB: split it.")
    for start, what in _NOT_TEXT.items():
        if saved.startswith(start):
            raise Refused("bad_command", f"This is {what}, not a script. Save the commands as plain text, one a line.")
    try:
        return text.decode(saved)
    except UnicodeDecodeError:
        raise Refused("bad_command", "The script is not whole text. Save it again as UTF-8.") from None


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
    if "\n".encode(text.encoding_of(first)).count(0):  # In UTF-16 and UTF-32 a line break is not one byte.
        yield from commands(first + source.read(MAX_SCRIPT_BYTES))
        return
    number = 0
    for chunk in chain([first], iter(lambda: source.readline(MAX_SCRIPT_BYTES + 1), b"")):
        for line in decode(chunk).rstrip("\r\n").split("\r"):
            number += 1
            if is_command(line):
                yield number, line
