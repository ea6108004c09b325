"""An exported log, read back as the bytes that were exported, however it has been saved since."""

import io
from collections.abc import Iterator
from itertools import chain, pairwise

from doomclock.adapters.inbound.language.script import declared_encoding
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import MAX_RECORD_BYTES, digest

_LONGEST = 8 * MAX_RECORD_BYTES  # Room for a re-formatted record to be recognised as one.
STORE = b"SQLite format 3"
_NOT_A_LOG = {
    STORE: "a SQLite store, not an exported log. Give it with --store",
    b"PK\x03\x04": "a zip or an Office document, not an exported log. Unpack it first",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
}
# Windows PowerShell's `>` reads a program's UTF-8 in the console's code page before saving it as UTF-16.
_CODE_PAGES = ("cp437", "cp850", "cp1252", "cp852", "cp857", "cp866")


class NotALog(Refused):
    def __init__(self, message: str) -> None:
        super().__init__("bad_command", message)


def read(source: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. Whether it is a record is for the audit to say."""
    encoding = _encoding(source.peek(16))
    spelling = "utf-8" if encoding == "utf-8" else None  # Only a file that was saved again can be misspelt.
    for (number, text), (_, following) in pairwise(chain(_lines(source, encoding), [(0, "")])):
        if text.isascii():
            yield number, text.encode()
            continue
        spellings = _spellings(text)
        # The next record holds this one's hash, which proves the spelling. The last is spelt like the others.
        proven = (name for name, line in spellings.items() if digest(line) in following)
        spelling = next(proven, spelling)
        yield number, spellings.get(spelling or "") or next(iter(spellings.values()))


def _lines(source: io.BufferedReader, encoding: str) -> Iterator[tuple[int, str]]:
    text = io.TextIOWrapper(source, encoding, "surrogateescape" if "8" in encoding else "replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST), ""), 1):
            if len(line) == _LONGEST:
                limit = f"a record is at most {MAX_RECORD_BYTES // 1024} KiB, and a log has one a line"
                raise NotALog(f"Line {number} is too long: {limit}. Was the file re-formatted?")
            if line := line.strip(" \t\n\ufeff\x1a"):
                yield number, line
    finally:
        if not text.closed:
            text.detach()  # The file is the caller's to close.


def _encoding(start: bytes) -> str:
    for magic, what in _NOT_A_LOG.items():
        if start.startswith(magic):
            raise NotALog(f"This file is {what}.")
    return declared_encoding(start) or "utf-8"


def _spellings(text: str) -> dict[str, bytes]:
    """The bytes that a line may have been, likeliest first: text is seldom also valid UTF-8 in a code page."""
    saved = text.encode(errors="surrogateescape")
    spellings = {}
    try:
        saved.decode()
    except UnicodeDecodeError:
        return {"ansi": saved.decode("cp1252", "replace").encode()} if text.endswith("}") else {"cut": saved}
    for page in _CODE_PAGES:
        try:
            spellings[page] = text.encode(page).decode().encode()
        except UnicodeError:
            continue
    return {**spellings, "utf-8": saved}
