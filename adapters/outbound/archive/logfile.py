"""Reads an exported log back as the bytes that were exported, even if an editor has saved it again."""

import contextlib
import io
from collections.abc import Iterator

from doomclock.adapters.outbound.files.text import encoding_of
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import MAX_RECORD_BYTES

_LONGEST = 8 * MAX_RECORD_BYTES  # Room for a re-formatted record to be recognised as one.
_SAMPLE = 64 * 1024
_NOT_ASCII = bytes(range(128, 256))  # Stripped from the sample, which may end in half a character.
_CONSOLE_CODE_PAGES = ("cp437", "cp850")  # In others, such as the Cyrillic one, real words can pass for UTF-8.
STORE = b"SQLite format 3"
_NOT_A_LOG = {
    STORE: "a SQLite store, not an exported log. Give it with --store",
    b"PK\x03\x04": "a zip or an Office document, not an exported log. Unpack it first",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
}


class NotALog(Refused):
    def __init__(self, message: str) -> None:
        super().__init__("bad_command", message)


def read(source: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. Whether it is a record is for the audit to say."""
    buffered = io.BufferedReader(source, _SAMPLE)
    start = buffered.peek()
    text = io.TextIOWrapper(buffered, encoding_of(start.rstrip(_NOT_ASCII)), "replace")
    try:
        for magic, what in _NOT_A_LOG.items():
            if start.startswith(magic):
                raise NotALog(f"This file is {what}.")
        last, not_ascii = "", 0
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST), ""), 1):
            if len(line) == _LONGEST:
                limit = f"a record is at most {MAX_RECORD_BYTES // 1024} KiB, and a log has one a line"
                raise NotALog(f"Line {number} is too long: {limit}. Was the file re-formatted?")
            if line := line.strip(" \t\n\ufeff\x1a"):
                last, not_ascii = line, not_ascii + (not line.isascii())
                yield number, line.encode()
        # The next record's hash shows whether any other line is garbled, and one that is sound vouches for the rest.
        if not_ascii == 1 and _is_garbled(last):
            raise NotALog("The last record's text is garbled, as PowerShell's `>` does. Export it again with -o FILE.")
    finally:
        if not text.closed:
            text.detach()
            buffered.detach()  # The file is the caller's to close.


def _is_garbled(line: str) -> bool:
    """True of UTF-8 that was read in a Windows console's code page."""
    for code_page in _CONSOLE_CODE_PAGES:
        with contextlib.suppress(UnicodeError):
            return line.encode(code_page).decode() != line
    return False
