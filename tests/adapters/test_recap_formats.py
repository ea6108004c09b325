"""The recaps that are plain text."""

import csv
import io
import json
import re
from datetime import timedelta
from functools import cache
from itertools import pairwise

import pytest
import webvtt
from click.testing import CliRunner

from doomclock.adapters.cli.export import export
from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.domain.kernel.refusal import Refused
from tests.support.games import EVENING, random_lines
from tests.support.logs import forged, played, saved
from tests.support.processes import cli
from tests.support.stories import recap

FOR_VIDEO = ["chapters", "vtt", "srt", "ffmetadata", "edl"]
RECAPS = ["html", "markdown", "csv", *FOR_VIDEO]
SECRETS = ["goal Traitor d4 hidden", "note the duke lies", "tick Traitor", "stage Venom 3 Madness", "tick Veiled 2"]
HEAD = re.compile("[0-9a-f]{64}")


@cache
def campaign():
    return played(
        [
            *("session start First", "cohort Ash", "scenario start Chapel", "clock Alarm 2", "tick Alarm 2"),
            *("clock Mistake 4", "undo", "session start Oops", "undo", "goal Vault d4"),
            *("session start Second", "tick Vault 3", "session end", "clock After 4"),
        ]
    )


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def seconds(stamp):
    return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":"))))


@pytest.mark.parametrize("format", RECAPS)
def test_what_was_undone_is_out_of_the_story(format):
    story = recap(campaign(), format)
    assert "Alarm" in story
    assert not re.search("Mistake|Oops|Undone", story)


@pytest.mark.parametrize("format", RECAPS)
def test_a_night_holds_nothing_of_its_neighbours(format):
    first, last = (recap(campaign(), format, night=night) for night in (1, "last"))
    assert "Alarm" in first
    assert "Second" not in first
    assert "Second" in last
    assert not re.search("First|Alarm|After", last)


@pytest.mark.parametrize("format", RECAPS)
def test_a_public_recap_is_the_same_bytes_with_or_without_the_secrets(format):
    shown = [
        "fudge Venom 4",
        "clock Veiled 8 veiled",
        "session start",
        "clock Alarm 2",
        "tick Alarm 2",
        "roll Venom +1",
    ]
    secretive = ["clock Ambush 4 hidden", *shown[:3], *SECRETS, "undo", "redo", *shown[3:], "tick Traitor 2"]
    lines = played(secretive)
    times = [json.loads(lines[secretive.index(command) + 1])["at"] for command in shown]

    def at_the_same_times(records):
        for record, at in zip(records[1:], times, strict=True):
            record["at"] = at

    for night in (None, "last"):
        public = recap(lines, format, night=night)
        plain = recap(forged(played(shown), at_the_same_times), format, night=night)
        assert HEAD.sub("", public) == HEAD.sub("", plain)
        assert public == recap(lines[:-1], format, night=night)
    assert ("Traitor" in recap(lines, format, public=False)) == (format not in FOR_VIDEO)


def test_csv_has_a_row_for_each_moment_with_the_pools():
    table = rows(
        recap(played(["cohort Ash Brin", "scenario start", "scene Bridge d6 hidden by=Ash"]), "csv", public=False)
    )
    assert [row["Doom"] for row in table] == ["", "2", "2"]
    last = table[-1]
    assert (last["seq"], last["seconds"], last["by"], last["secret"]) == ("3", "40.0", "Ash", "yes")
    assert (last["countdowns"], last["meters"]) == ("Bridge", "Hope 6 of 6, Dread 6 of 6")


def test_csv_gives_the_night_and_each_meter_as_numbers_after_its_other_columns():
    script = [
        "fear start 2",
        "session start",
        'clock "=A,B" 4',
        'tick "=A,B" 2',
        'clear "=A,B"',
        "session end",
        "note x",
    ]
    table = rows(recap(played(script), "csv", public=False))
    assert " ".join(table[0]) == "seq at seconds by events countdowns meters text secret Fear night '=A,B: Ticks"
    assert [row["night"] for row in table] == ["", "1", "1", "1", "1", "1", ""]
    assert [row["'=A,B: Ticks"] for row in table] == ["", "", "0", "2", "", "", ""]


@pytest.mark.parametrize("name", ["=SUM(A1)", "+1", "-2+3", "@cmd", "007", "1/2", "TRUE", "March 3", '=a,"b"'])
def test_a_cell_stays_text_in_a_spreadsheet(name):
    started, ticked = rows(
        recap(played([{"do": "clock", "name": name, "segments": 4}, {"do": "tick", "name": name, "by": name}]), "csv")
    )
    assert started["countdowns"] == ticked["by"] == f"'{name}"
    assert ticked["text"][0] not in "=+-@"


@pytest.mark.parametrize("name", ["Keen;=2+2;", "a; @b", 'a;"+1', ";-2+3", "a;;＝1"])
def test_no_formula_appears_when_the_file_is_cut_at_semicolons(name):
    text = recap(
        played([{"do": "clock", "name": name, "segments": 4}, {"do": "tick", "name": name, "by": name}]), "csv"
    )
    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=";") for cell in row]
    assert len(cells) > 6
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))]


def test_users_text_stays_text_in_markdown():
    story = recap(played(['clock "<b>*x*</b> [a](https://e.test) `|` # &amp;" 1']), "markdown")
    assert r"\<b\>\*x\*\</b\> \[a\](https\://e.test) \`\|\` \# \&amp;" in story
    assert "<b>" not in story


def test_an_independent_parser_reads_the_captions():
    lines = played(['note "a --> b <i>&" public', "clock Alarm 4", "note secret", "tick Alarm"])
    cues = webvtt.from_string(recap(lines, "vtt", timing=Timing(EVENING - timedelta(hours=1), 1.5)))
    assert [cue.start for cue in cues] == ["01:00:01.500", "01:00:21.500", "01:01:01.500"]
    assert all(cue.end > cue.start for cue in cues)
    assert [cue.text for cue in cues][::2] == ["a --&gt; b &lt;i&gt;&amp;.", "Alarm fills to 1 of 4."]


def test_moments_before_the_video_are_left_out():
    video = {"timing": Timing(EVENING, -50)}
    assert webvtt.from_string(recap(campaign(), "vtt", **video))[0].start == "00:00:10.000"
    assert recap(campaign(), "chapters", **video).splitlines()[:2] == ["0:00 Chapel", "0:10 Alarm"]


@pytest.mark.parametrize(("seconds_apart", "offset"), [(1, 0), (3, 9.9), (7, -100), (60, 25)])
def test_chapters_keep_to_youtubes_rules(seconds_apart, offset):
    lines = played(random_lines(seconds_apart, 200, history=False), seconds_apart=seconds_apart, strict=False)
    chapters = recap(lines, "chapters", timing=Timing(None, offset)).splitlines()
    assert all(re.fullmatch(r"(\d+:\d\d|\d\d?):\d\d \S.*", chapter) for chapter in chapters)
    starts = [seconds(chapter.split()[0]) for chapter in chapters]
    assert (starts[0], len(starts) >= 3) == (0, True)
    assert all(later - earlier >= 10 for earlier, later in pairwise(starts))


def test_a_quiet_night_makes_chapters_of_its_sentences():
    lines = played(['clock "<Meet> at 10:30" 9', "fear start 2", "fear gain"])
    assert recap(lines, "chapters") == "0:00 ‹Meet› at 10∶30\n0:20 The GM takes up 2 Fear.\n0:40 Fear rises to 3.\n"


def test_the_command_line_aligns_and_warns(tmp_path):
    file = saved(tmp_path / "log", played(["clock Alarm 4"]))
    done = cli("export", file, "--format", "chapters", "--start", "2026-12-25T20:59+01:00", "--offset", "-0:15")
    assert done.stdout == "0:00 Before the game\n0:45 Alarm\n"
    assert "YouTube needs 3 chapters" in done.stderr
    assert "before the video starts" in cli("export", file, "--format", "vtt", "--offset", "-5").stderr


@pytest.mark.parametrize("typed", ["2026-12-25T20:00:00Z", "2026-12-25 21:00+01:00", "2026-12-25T21:00:00.000 01:00"])
def test_a_recordings_start_is_read_as_people_give_it(typed):
    assert typed_times.instant(typed) == EVENING
    assert typed_times.instant("2026-12-25 20-00-00.mkv") == typed_times.instant("2026-12-25 20:00")


@pytest.mark.parametrize("typed", ["2026-12-25", "20:00:00:00x", "nan", "inf", "1e999", ""])
def test_what_is_no_time_is_refused(typed):
    for read in (typed_times.instant, typed_times.offset):
        with pytest.raises(Refused):
            read(typed)


def test_the_command_line_writes_secrets_only_where_it_is_asked_to(tmp_path):
    file = saved(tmp_path / "log", played(["clock Alarm 4", "clock Ambush 4 hidden"]))

    def written(name, *options):
        CliRunner().invoke(export, [str(file), "-o", str(tmp_path / name), *options])
        return "Ambush" in (tmp_path / name).read_text("utf-8") if (tmp_path / name).exists() else None

    assert [written(name) for name in ("a.html", "a.MD", "a.csv", "a.srt", "a.jsonl")] == [False] * 4 + [True]
    assert [written(name) for name in ("chapters.txt", "big.png", "recap", "a.json", "a.html.bak")] == [None] * 5
    assert written("b.html", "--secrets") is written("b.txt", "--format", "jsonl") is True
    assert written("c.html", "--secrets", "--public") is written("c.srt", "--secrets") is None
    assert ".html, .md, .csv" in cli("export", file, "-o", tmp_path / "big.png").stderr
