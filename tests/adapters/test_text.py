"""Bytes become the text that was typed, however an editor saved it."""

import io

import pytest

from doomclock import Refused
from doomclock.adapters.inbound.language import script
from doomclock.adapters.outbound.files import text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", ["Zoë", "Café", "“Pont Noir”", "Ærø", "Größe", "Alarm"])
def test_a_script_reads_alike_from_a_file_and_from_a_pipe(name, encoding):
    saved = f"clock {name} 6\r\n# A comment\r\ntick {name}\r\n".encode(encoding)
    expected = [(1, f"clock {name} 6"), (3, f"tick {name}")]
    assert list(script.commands(saved)) == list(script.stream(io.BytesIO(saved))) == expected


@pytest.mark.parametrize(("name", "page"), [("Тревога", "cp1251"), ("Żółć", "cp1250"), ("警報", "cp932")])
def test_ansi_is_the_computers_own_code_page(name, page, monkeypatch):
    monkeypatch.setattr(text, "code_page", lambda: page)
    line = f"clock {name} 6"
    assert text.decode(line.encode(page)) == text.decode(line.encode()) == line


def test_one_accent_at_the_end_of_a_long_script_is_enough():
    whole = "tick Alarm\n" * 30_000 + "clock Zoë 6"
    assert text.decode(whole.encode("cp1252")) == whole


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(Refused, match="not whole text"):
        script.commands(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff")
