"""Where moments fall in a video, and the chapters, subtitles and markers that are cut from them."""

import csv
import io
import os
import re
import zipfile
from datetime import timedelta
from itertools import pairwise

import opentimelineio as otio
import pytest
import webvtt

from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.obs.recordings import Pause, Recording
from doomclock.domain.kernel.refusal import Refused
from tests.support.games import EVENING
from tests.support.logs import played, saved
from tests.support.processes import cli, needs_posix
from tests.support.stories import exported, timed

WEEK = 7 * 86_400


def at(seconds):
    return EVENING + timedelta(seconds=seconds)


def clocks(*seconds):
    return timed({second: f"clock C{n} 4" for n, second in enumerate(seconds)})


def recording(number, start, end, *pauses, kind="recording", **more):
    pauses = [Pause(at(begins), at(ends)) for begins, ends in pauses]
    known = {
        "start": at(start),
        "end": at(end),
        "seen": at(end),
        "pauses": pauses,
        "file": f"D:\\Videos\\take {number}.mkv",
    }
    return Recording(number=number, kind=kind, **known | more)


def cues(told):
    def seconds(stamp):
        return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":"))))

    read = (
        webvtt.from_string(told.text)
        if told.text.startswith("WEBVTT")
        else webvtt.from_buffer(io.StringIO(told.text), "srt")
    )
    return [(seconds(cue.start), seconds(cue.end), cue.text) for cue in read]


@pytest.mark.parametrize(
    "how",
    [
        {"recordings": [recording(1, -WEEK, -WEEK + 99), recording(2, -30, 110, (20, 41))]},
        {"timing": Timing(at(-30), pauses=[(at(20), at(35)), (at(30), at(41))], end=at(110))},
    ],
)
def test_a_pause_is_cut_out_and_nothing_falls_past_the_end(how):
    lines = clocks(0, 30, 60, 109, 120)
    assert exported(lines, "chapters", **how).text == "0:00 Before the game\n0:30 C0\n0:50 C1\n1:09 C2\n"
    subtitles = exported(lines, "srt", **how)
    assert [start for start, _, _ in cues(subtitles)] == [30, 50, 69, 118]
    assert cues(subtitles)[-1][1] == 119
    assert subtitles.warnings == ["This leaves out 1 moment from after the video's end."]
    assert exported(lines, "ffmetadata", **how).text.endswith("START=69000\nEND=119000\ntitle=C2\n")
    rows = csv.DictReader(io.StringIO(exported(lines, "csv", **how).text))
    assert [float(row["seconds"]) for row in rows] == [30, 50, 69, 118, 119]


@pytest.mark.parametrize("named", ["2", "last", "D:\\Videos\\take 2.mkv", "/mnt/edit/take 2.mp4", "take 2"])
def test_a_later_file_opens_in_the_part_of_the_story_that_is_under_way(named):
    lines = timed({0: "session start Tarn", 20: "clock Early 4", 130: "clock Late 4"})
    told = exported(lines, "chapters", [recording(1, 0, 100), recording(2, 100, 200)], timing=Timing(recording=named))
    assert told.text == "0:00 Game night 1: Tarn\n0:30 Late\n"


def test_of_several_videos_the_file_that_holds_the_night_is_taken_with_a_warning():
    known = [recording(1, -600, 600, kind="stream"), recording(2, -5, 5), recording(3, -20, 600)]
    told = exported(clocks(0, 100), "vtt", known)
    assert (cues(told)[0][0], "number 3, not in 1 or 2" in told.warnings[0]) == (20, True)
    with pytest.raises(Refused, match="no recording '4'"):
        exported(clocks(0), "vtt", known, timing=Timing(recording="4"))


def test_a_recording_that_was_never_seen_to_end_does_not_swallow_the_next_week():
    unfinished = Recording(number=1, kind="recording", start=at(0), seen=at(100))
    told = exported(clocks(WEEK, WEEK + 30), "vtt", [unfinished])
    assert [start for start, _, _ in cues(told)] == [0, 30]


@pytest.mark.parametrize(("timing", "names"), [(Timing(), ["2", "B"]), (Timing(at(0)), ["1", "A"])])
def test_no_video_runs_on_for_a_week(timing, names):
    lines = timed({0: "session start", 20: "clock A 4", WEEK: "session start", WEEK + 20: "clock B 4"})
    told = exported(lines, "chapters", timing=timing)
    assert told.text == "0:00 Game night {}\n0:20 {}\n".format(*names)
    assert "several sittings" in told.warnings[0]


def test_one_record_from_a_fast_clock_moves_no_later_cue():
    assert [start for start, _, _ in cues(exported(clocks(0, 20, 5 * 3600, 60, 80), "vtt"))] == [0, 20, 40, 60, 80]


def test_a_pause_that_is_backwards_or_outside_is_warned_of():
    told = exported(clocks(0, 60), "vtt", timing=Timing(pauses=[(at(30), at(10)), (at(-99), at(-90))]))
    assert (cues(told)[1][0], len(told.warnings)) == (40, 2)
    with pytest.raises(Refused, match="would end"):
        exported(clocks(0), "vtt", timing=Timing(at(0), end=at(-1)))


@needs_posix
def test_a_local_time_that_came_twice_is_settled_by_the_log(tmp_path):
    second_time = (typed_times.instant("2026-10-25T01:30Z") - EVENING).total_seconds()
    file = saved(tmp_path / "log", clocks(second_time + 60, second_time + 300))
    times = ["--start", "Videos/2026-10-25 02-30-00.mkv", "--pause", "2026-10-25 02:32/2026-10-25 02:34"]
    done = cli("export", file, "--format", "srt", *times, env=os.environ | {"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"})
    assert re.findall(r"^(\S+) -->", done.stdout, re.MULTILINE) == ["00:01:00,000", "00:03:00,000"]
    assert "clocks changed" in done.stderr


@pytest.mark.parametrize(
    "typed",
    [
        "Videos/2026-03-06 20-00-00.mkv",
        '"C:\\My Videos\\2026-03-06_20-00-00 (2).mp4"',
        "a/2020-01-01 01-01-01/Ep 2026-03-06 20-00-00.mkv",
    ],
)
def test_a_time_is_read_from_any_path_that_obs_wrote(typed):
    assert typed_times.instant(typed) == typed_times.instant("2026-03-06 20:00")
    assert typed_times.pause(f"{typed}/2026-12-25T20:00Z")[1] == EVENING


def test_a_long_night_has_chapters_that_fit_from_its_start_to_its_end():
    script = [
        line
        for n in range(120)
        for line in (f'clock "The 龍 of the marsh, number {n}" 1', f'tick "The 龍 of the marsh, number {n}"')
    ]
    script[101:101] = ["cohort Ash", "scenario start Chapel"]
    told = exported(played(script, seconds_apart=60), "chapters").text
    assert 3_000 < len(told.encode()) <= 4_000
    assert "1:42:00 Chapel\n" in told
    assert told.splitlines()[-1].startswith(("3:5", "4:0"))
    assert sum(": " not in line for line in told.splitlines()) < 5


def test_a_scene_has_a_chapter_and_a_routine_ability_only_a_marker():
    lines = timed(
        {0: "session start", 30: "sequence Ward", 60: "clock Alarm 4", 63: "scene Bridge d6", 90: "goal Z d4"}
    )
    assert exported(lines, "chapters").text == "0:00 Game night 1\n1:03 Bridge\n1:30 Z\n"
    assert "|M:Ward" in exported(lines, "edl").text


def test_of_two_close_moments_the_weightier_keeps_its_own_time():
    lines = timed({0: "session start", 30: "clock Slight 4", 38: 'note "The duke unmasked" public', 90: "clock Z 4"})
    assert exported(lines, "chapters").text == "0:00 Game night 1\n0:38 The duke unmasked\n1:30 Z\n"


@pytest.mark.parametrize("format", ["vtt", "srt"])
@pytest.mark.parametrize("apart", [0, 0.3, 1.5])
def test_subtitles_never_overlap_and_lose_nothing(format, apart):
    read = cues(exported(played([f"clock C{n} 4" for n in range(12)], seconds_apart=apart), format))
    assert all(end - start >= 0.999 for start, end, _ in read)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(read))
    assert re.findall(r"C(\d+)", " ".join(text for _, _, text in read)) == [str(n) for n in range(12)]


@pytest.mark.parametrize("fps", ["24", "29.97", "60000/1001"])
def test_opentimelineio_finds_each_marker_on_its_frame(fps):
    rate = typed_times.frame_rate(fps)
    lines = timed({0: 'clock "7 | Seas 龍" 1', 0.001: "clock B 1", 3700: "tick B"})
    told = exported(lines, "edl", timing=Timing(offset=2, fps=rate))
    clips = otio.adapters.read_from_string(told.text, "cmx_3600", rate=rate).find_clips()
    markers = {marker.name: marker.marked_range.start_time.to_seconds() for clip in clips for marker in clip.markers}
    assert list(markers)[:2] == ["7 ¦ Seas 龍", "B"]
    assert list(markers.values()) == pytest.approx([2, 2 + 1 / rate, 3702], abs=0.51 / rate)


def test_the_zip_holds_every_format_for_a_video():
    lines = clocks(0, 20, 40)
    with zipfile.ZipFile(io.BytesIO(exported(lines, "zip").data)) as bundle:
        held = [bundle.read(name) for name in bundle.namelist()]
    assert held == [exported(lines, format).data for format in ("chapters", "ffmetadata", "vtt", "srt", "edl")]


@pytest.mark.parametrize("night", [None, 1])
@pytest.mark.parametrize(("recordings", "first"), [([], "0:00 A"), ([recording(1, -30, 200)], "0:00 Game night 1")])
def test_a_night_that_is_started_at_noon_is_a_video_of_its_evening(night, recordings, first):
    evening = {0: "clock A 4", 60: "clock B 4", 120: "clock C 4", 130: "tick A", 140: "tick B"}
    lines = timed({-8 * 3600: "session start", **evening, 12 * 3600: "clear C", 12 * 3600 + 5: "session end"})
    chapters = exported(lines, "chapters", recordings, night=night).text.splitlines()
    assert (chapters[0], chapters[-1]) == (first, "2:30 C" if recordings else "2:00 C")
    assert len(cues(exported(lines, "srt", recordings, night=night))) == len(evening)


@pytest.mark.parametrize("apart", [1, 4, 60])
def test_a_subtitle_is_two_short_lines_at_most_and_a_long_sentence_takes_several(apart):
    notes = [f"{n} " + "The long and winding retreat across the frozen marsh, " * n + "ends." for n in range(1, 4)]
    read = cues(exported(played([f'note "{note}" public' for note in notes], seconds_apart=apart), "srt"))
    assert max(len(line) for _, _, text in read for line in text.splitlines()) <= 42
    assert max(len(text.splitlines()) for _, _, text in read) == 2
    assert " ".join(text for _, _, text in read).split() == " ".join(notes).split()
    if apart > 1:
        assert [start for start, _, text in read if text[0].isdigit()] == [0, apart, 2 * apart]


@pytest.mark.parametrize(("fps", "timecode"), [("24", "01:00:20:00"), ("29.97", "01:00:19:29")])
def test_the_timelines_start_moves_the_markers_and_nothing_else(fps, timecode):
    lines, rate = clocks(0, 20, 40), typed_times.frame_rate(fps)
    plain, moved = (
        zipfile.ZipFile(io.BytesIO(exported(lines, "zip", timing=Timing(fps=rate, timeline_start=start)).data))
        for start in (0, typed_times.timecode("01:00:00:00"))
    )
    assert [name for name in plain.namelist() if plain.read(name) != moved.read(name)] == ["video.edl"]
    assert re.findall(r"LOC: (\S+)", moved.read("video.edl").decode())[:2] == ["01:00:00:00", timecode]
