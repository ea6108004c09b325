"""Turns a file's bytes into text, in whichever encoding an editor saved it."""

import locale
import sys

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


def code_page() -> str:
    """What Notepad calls "ANSI". Only one is considered, because short texts in several cannot be told apart."""
    return locale.getencoding() if sys.platform == "win32" else "cp1252"


def encoding_of(saved: bytes) -> str:
    """ASCII counts as UTF-8, since these may be only a file's first bytes."""
    import chardet  # Slow to import, and most commands read no file.

    known = [*_UNICODE, code_page()]
    found = chardet.detect(saved, max_bytes=len(saved) + 1, include_encodings=known, no_match_encoding=None)["encoding"]
    return found if found and found != "ascii" else "utf-8"


def decode(saved: bytes) -> str:
    """Raises `UnicodeDecodeError` if the bytes are not text."""
    return saved.decode(encoding_of(saved))
