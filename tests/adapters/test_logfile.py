"""Log files, as editors, shells and accidents leave them."""

import codecs
import gzip
import io
import json
from functools import cache

import pytest

from doomclock.adapters.outbound.archive import logfile
from tests.support.logs import audit, played


@cache
def log():
    return played(['clock "Zoë’s Café" 4', "clock Alarm 6", 'note "Ã© is not é"', 'note "déjà vu"'])


def text():
    return b"".join(line + b"\n" for line in log()).decode()


def read(saved):
    return list(logfile.read(io.BufferedReader(io.BytesIO(saved))))


def crlf():
    return text().replace("\n", "\r\n")


RESAVED = {
    "BOM": lambda: codecs.BOM_UTF8 + text().encode(),
    "CRLF": lambda: crlf().encode(),
    "CR": lambda: text().replace("\n", "\r").encode(),
    "blank lines": lambda: ("\n \n" + text().replace("\n", " \n\n")).encode(),
    "no last line break": lambda: text().rstrip().encode(),
    "UTF-16": lambda: crlf().encode("utf-16"),
    "UTF-16 big-endian": lambda: codecs.BOM_UTF16_BE + text().encode("utf-16-be"),
    "UTF-16 unmarked": lambda: text().encode("utf-16-le"),
    "UTF-32": lambda: text().encode("utf-32"),
    "ANSI": lambda: crlf().encode("cp1252"),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_file_that_was_saved_again_reads_as_the_same_bytes(how):
    assert [line for _, line in read(RESAVED[how]())] == log()


def test_a_file_that_a_shell_has_garbled_breaks_its_chain():
    garbled = crlf().encode().decode("cp437").encode("utf-16")
    assert audit([line for _, line in read(garbled)]).faults


@pytest.mark.parametrize("plain", [100, 65_532, 65_533, 200_000])
def test_a_first_accent_is_kept_wherever_it_comes(plain):
    lines = [b"x" * plain, "aé".encode()]
    assert [line for _, line in read(b"\n".join(lines))] == lines


def test_lines_are_numbered_as_an_editor_would():
    assert [number for number, _ in read(b"\r\na\r\n\r\nb")] == [2, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_in_its_last_record_says_so(encoding):
    whole = text().rstrip().encode(encoding)
    for lost in range(1, len(log()[-1]) - 3, 3 if encoding == "utf-8" else 7):
        (fault,) = audit([line for _, line in read(whole[:-lost])]).faults
        assert fault.message.startswith("Line 5 is cut short")


def _each(**style):
    return "\n".join(json.dumps(json.loads(line), **style) for line in log())


@pytest.mark.parametrize(
    ("reformat", "line"),
    [
        (lambda: _each(indent=2), 1),
        (lambda: _each(), 1),
        (lambda: _each(separators=",:", sort_keys=True, ensure_ascii=False), 1),
        (lambda: _each(separators=",:"), 2),
        (lambda: json.dumps([json.loads(line) for line in log()]), 1),
        (lambda: text().replace('"seq":4', '"seq": 4'), 5),
    ],
    ids=["indented", "spaced", "sorted", "escaped", "a list", "only the last"],
)
def test_a_reformatted_file_gets_one_fault_with_its_line(reformat, line):
    (fault,) = audit([each for _, each in read(reformat().encode())]).faults
    assert fault.line == line
    assert "re-formatted" in fault.message
    assert f"line {line}" in fault.message.lower()


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(b"SQLite format 3\0", "--store"), (gzip.compress(b"{}"), "gzip"), (b"x" * 3_000_000, "Line 1 is too long")],
    ids=["store", "gzip", "endless"],
)
def test_what_is_no_log_at_all_is_named(saved, cause):
    with pytest.raises(logfile.NotALog, match=cause):
        read(saved)


@pytest.mark.parametrize("code_page", ["cp437", "cp850"])
@pytest.mark.parametrize("saved_as", ["utf-16", "utf-8"])
@pytest.mark.parametrize("words", ["déjà vu", "Пятница 🎲", "«Größe» à 5 °C"])
def test_a_last_record_that_powershell_garbled_is_refused(code_page, saved_as, words):
    lines = played(["clock Alarm 6", f'note "{words}"'])
    exported = b"\r\n".join(lines)
    assert [line for _, line in read(exported.decode().encode(saved_as))] == list(lines)
    with pytest.raises(logfile.NotALog, match="garbled"):
        read(exported.decode(code_page).encode(saved_as))
