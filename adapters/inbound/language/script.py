"""Splits a script into its commands, and checks them before any is played."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from itertools import chain
from typing import BinaryIO

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.parse import Unreadable, unparsed
from doomclock.adapters.inbound.language.words import COMMENT
from doomclock.adapters.outbound.files import text
from doomclock.adapters.outbound.stores.rehearsal import Rehearsal
from doomclock.domain.kernel.principal import GM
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
    line = line.lstrip("\ufeff\x1a").strip()
    return bool(line) and not COMMENT.match(line)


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


@asynccontextmanager
async def rehearsing(service: Service, table: str) -> AsyncIterator[Service]:
    """A service that starts from the table as it stands, rolls throwaway dice and records nothing."""
    rehearsal = await Rehearsal.of(service.store, table)
    try:
        yield Service(rehearsal, dry_run=True, clock=service.clock)
    finally:
        await rehearsal.close()


async def mistakes(service: Service, table: str, lines: Iterable[tuple[int, str]]) -> list[tuple[int, Refused]]:
    """The lines that cannot be read. The script is rehearsed, since each line is read against what came before it."""
    found: list[tuple[int, Refused]] = []
    async with rehearsing(service, table) as rehearsal:
        for number, line in lines:
            try:
                await rehearsal.commands.submit(table, unparsed(line), GM)
            except Unreadable as refusal:
                found.append((number, refusal))
            except Refused:  # What the rules refuse can depend on the dice, so it is left to the real play.
                continue
    return found
