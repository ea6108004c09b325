"""What a render is made from, and what it refuses. None of this needs a browser."""

import json
import shutil
from datetime import timedelta
from fractions import Fraction
from itertools import pairwise, product
from xml.etree import ElementTree

import av
import opentimelineio as otio
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from doomclock import Refused
from doomclock.adapters.cli.render import render
from doomclock.adapters.outbound.exports.recap import open_recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.render import destination, script, timelines
from doomclock.adapters.outbound.render.page import Patch
from doomclock.adapters.outbound.render.prores import Encoder, Movie
from doomclock.adapters.outbound.render.spec import Size, Spec, exact_rate, read_options
from doomclock.adapters.outbound.render.stretches import Stretch, cut, frame_at, time_of
from tests.support.renders import START, png_of, saved_night, timed
from tests.support.stories import with_history

NTSC = Fraction(30000, 1001)
RATES = (Fraction(24), NTSC, Fraction(60))
NIGHT = [(-60, "clock Alarm 9"), (10, "tick Alarm"), (25, "tick Alarm"), (40, "tick Alarm"), (70, "tick Alarm")]


def after(seconds):
    return START + timedelta(seconds=seconds)


def script_of(moves, folder, **timing):
    async def work(history):
        return await script.of_a_video(await open_recap(history, timing=Timing(START, **timing)), folder / "script")

    made = with_history(timed(moves), work)
    return made, [(time / 1000, json.loads(message)) for time, message in made.updates()]


@pytest.mark.parametrize(
    ("timing", "expected", "length"),
    [
        ({}, [(0, 0, False), (10, 1, True), (25, 2, True), (40, 3, True), (70, 4, True)], 85),
        ({"offset": 5, "end": after(30)}, [(5, 0, False), (15, 1, True), (30, 2, True)], 35),
        ({"offset": -30}, [(0, 2, False), (10, 3, True), (40, 4, True)], 55),
        ({"pauses": [(after(20), after(50))]}, [(0, 0, False), (10, 1, True), (20, 3, False), (40, 4, True)], 55),
        ({"pauses": [(after(20), after(50))], "offset": -25}, [(0, 3, False), (15, 4, True)], 30),
    ],
)
def test_moves_fall_in_time_with_the_video_and_what_it_missed_is_no_news(tmp_path, timing, expected, length):
    made, updates = script_of(NIGHT, tmp_path, **timing)
    assert [(time, sent["board"]["countdowns"][0]["ticks"], bool(sent["events"])) for time, sent in updates] == expected
    assert made.length == 1000 * length


def test_the_services_time_jumps_at_a_cut(tmp_path):
    _, updates = script_of(NIGHT, tmp_path, pauses=[(after(20), after(50))], offset=-5)
    times = [(time, sent["now"]) for time, sent in updates if not sent["events"]]
    assert times == [(0, "2026-03-06T20:00:05Z"), (15, "2026-03-06T20:00:50Z")]


@given(st.lists(st.tuples(st.integers(0, 15_000), st.integers(0, 6000)), max_size=5), st.sampled_from(RATES))
def test_the_stretches_fill_the_video_and_miss_no_change(spans, fps):
    frames = frame_at(15_000, fps)
    stretches = cut([(start, start + length) for start, length in spans], frames, fps)
    assert [frame for each in stretches for hold in each.holds() for frame in hold] == list(range(frames))
    drawn = {time_of(frame, fps) for each in stretches for frame in each.pictures}
    for before, time in pairwise(time_of(frame, fps) for frame in range(frames)):
        assert (time in drawn) == any(start <= time and before < start + length for start, length in spans)


def test_a_running_timer_is_a_few_clips_and_not_a_still_for_each_second():
    stretches = cut([(1000 * second,) * 2 for second in range(3600)], 4000 * 30, Fraction(30))
    assert [each.still for each in stretches] == [False] * 12 + [True]


@pytest.mark.parametrize("fps", RATES)
def test_a_movie_has_a_constant_rate_and_stores_a_held_picture_once(tmp_path, fps):
    size = Size(128, 128)
    encoder = Encoder(size)
    red = encoder.encode([Patch(0, 0, png_of(size, (200, 30, 30, 255)))])
    encoder.encode([Patch(64, 0, png_of((64, 128), (0, 0, 0, 9)))])
    half = encoder.encode([Patch(64, 0, png_of((64, 128), (30, 90, 200, 128)))])
    with Movie(path := tmp_path / "a.mov", size, fps) as movie:
        movie.add(range(3, 200), half)
        movie.add(range(3), red)
    assert path.stat().st_size < len(red + half) + 4000

    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        frames = list(file.decode(stream))
        assert (stream.average_rate, stream.duration * stream.time_base) == (fps, 200 / fps)
    assert [frame.pts * frame.time_base * fps for frame in frames] == list(range(200))
    for number, left, right in [
        (2, (200, 30, 30, 255), (200, 30, 30, 255)),
        (3, (200, 30, 30, 255), (30, 90, 200, 128)),
    ]:
        row = bytes(frames[number].reformat(format="rgba").planes[0])
        assert (*row[40:44], *row[400:404]) == pytest.approx((*left, *right), abs=2)


# OpenTimelineIO's reader of FCPXML takes 29.97 for 29, so the next test reads that one by hand.
@pytest.mark.parametrize(("name", "fps"), sorted({*product(timelines.NAMES, RATES)} - {("overlay.fcpxml", NTSC)}))
def test_a_timeline_reads_back_with_every_stretch_in_its_place(tmp_path, name, fps):
    stretches = [Stretch((0,), 601), Stretch((601, 602, 603), 604), Stretch((604,), 300_001)]
    made = script.Script(tmp_path, fps=fps, title="Night 1: <Fire & ice>")
    timelines.write(tmp_path, Spec(tmp_path / "é & co"), made, stretches)
    timeline = otio.adapters.read_from_file(str(tmp_path / name))
    timeline = timeline if isinstance(timeline, otio.schema.Timeline) else timeline[0]
    assert timeline.name == made.title
    for clip, stretch in zip(timeline.find_clips(), stretches, strict=True):
        assert clip.media_reference.target_url == (tmp_path / "é & co" / "media" / stretch.file_name).as_uri()
        place = clip.range_in_parent()
        seconds = [place.start_time.to_seconds(), place.duration.to_seconds()]
        assert seconds == pytest.approx([stretch.start / fps, stretch.frames / fps], abs=1e-6, rel=0)


def test_a_timeline_can_start_at_an_hour_and_fcpxml_is_exact_at_29_97(tmp_path):
    made = script.Script(tmp_path, fps=NTSC, timeline_start=3600)
    timelines.write(tmp_path, Spec(tmp_path), made, [Stretch((0,), 601), Stretch((601, 602), 604)])
    for name in ("overlay.otio", "overlay.xml"):
        assert otio.adapters.read_from_file(str(tmp_path / name)).global_start_time.value == 108_000
    clips = ElementTree.parse(tmp_path / "overlay.fcpxml").iter("clip")
    frames = [[Fraction(clip.get(name)[:-1]) * NTSC for name in ("offset", "duration")] for clip in clips]
    assert frames == [[108_000, 601], [108_601, 3]]


def test_rates_and_options_are_read_as_people_give_them():
    assert [exact_rate(fps) for fps in (24, 23.976, 29.97, 60)] == [24, Fraction(24000, 1001), NTSC, 60]
    for typed in ("theme=neon", "?theme=neon", "http://127.0.0.1:3666/overlay/main?grace=5&theme=neon#token=abc"):
        assert read_options(typed) == "theme=neon"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o out.mp4", "cannot be a .mp4"),
        ("-o out --size 1921x1080", "an even number"),
        ("-o out --size hd", "such as 1920x1080"),
        ("-o out --fps 12.5", "no frame rate of 12.5"),
        ("-o out --at 1", "for a .png"),
        ("-o out.png --at 99", "no record 99"),
        ("-o out --start 2026-03-07T20:00Z", "outside the video"),
        ("-o out --start 2025-03-06T20:00Z", "check its start"),
        ("-o out --session 2", "No game night"),
        ("-o nowhere/out", "cannot be written"),
        ("-o .", "no render's"),
        ("-o night", "already there"),
    ],
)
def test_what_cannot_be_rendered_is_refused_and_leaves_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    saved_night(tmp_path / "night", NIGHT)
    result = CliRunner().invoke(render, ["night", *arguments.split()])
    assert (bool(result.exit_code), cause in result.output) == (True, True), result.output
    assert [each.name for each in tmp_path.iterdir()] == ["night"]


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    def refusal(*moves):
        return CliRunner().invoke(render, [str(saved_night(tmp_path / "log", moves)), "-o", tmp_path / "out"]).output

    assert "nothing public" in refusal((0, "clock Plot 4 hidden"))
    monkeypatch.setenv("DOOMCLOCK_BROWSER", shutil.which("git"))
    assert "did not start as a Chrome" in refusal(*NIGHT)
    monkeypatch.delenv("DOOMCLOCK_BROWSER")
    monkeypatch.setattr("shutil.which", lambda _: None)
    assert "needs Chrome, Edge or Chromium" in refusal(*NIGHT)
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    assert "doomclock[render]" in refusal(*NIGHT)
    with pytest.raises(Refused, match="MB free"):
        destination.require_room(tmp_path / "draft", 10**18)


def test_a_rendered_movie_is_replaced_and_a_recording_is_not(tmp_path):
    spec = Spec(tmp_path / "night.mov", Size(128, 128))
    for _ in range(2):
        with destination.drafted(spec) as draft, Movie(draft, spec.size, NTSC) as movie:
            movie.add(range(500), Encoder(spec.size).encode([Patch(0, 0, png_of(spec.size, "red"))]))
    spec.output.write_bytes(b"Three hours of play")
    with pytest.raises(Refused, match="is no render"), destination.drafted(spec):
        pass


def test_an_earlier_render_is_replaced_only_by_a_whole_one(tmp_path):
    def make(name, fail=False):
        with destination.drafted(Spec(tmp_path / "out")) as draft:
            (draft / "media").mkdir(parents=True)
            (draft / "media" / name).touch()
            if fail:
                raise OSError(28, "No space left on device")

    make("0000000-still.png")
    make("0000001-still.png")
    with pytest.raises(Refused, match="No space left"):
        make("0000002-still.png", fail=True)
    assert [each.name for each in tmp_path.rglob("*")] == ["out", "media", "0000001-still.png"]
