"""A night that a real OBS records, and ffmpeg then reads."""

import json
import subprocess
import time
from itertools import pairwise

import pytest

from tests.support.logs import played
from tests.support.obs import FPS, HEIGHT, WIDTH, becomes, link, press, real_obs, recordings
from tests.support.processes import cli, until
from tests.support.serving import Serving
from tests.support.stories import recap

pytestmark = pytest.mark.slow


def ffmpeg(*arguments, program="ffmpeg"):
    return subprocess.run([program, "-v", "error", *map(str, arguments)], capture_output=True, check=True).stdout


def board_changes(video):
    """The seconds at which the top half of the picture, where the board is drawn, differs from the frame before."""
    size = WIDTH * HEIGHT // 2
    raw = ffmpeg("-i", video, "-vf", f"fps={FPS},crop=iw:ih/2:0:0", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    lit = [sum(value > 100 for value in raw[start : start + size]) for start in range(0, len(raw), size)]
    return [frame / FPS for frame, (before, after) in enumerate(pairwise(lit), 1) if abs(after - before) > 15]


def test_each_chapter_is_within_a_second_of_the_frame_that_shows_it(tmp_path, store_path):
    def export(format):
        done = cli("export", "--store", store_path, "--format", format, "-o", tmp_path / format)
        assert (done.returncode, done.stderr) == (0, "")
        return tmp_path / format

    with (
        real_obs(tmp_path) as obs,
        Serving(store_path, "--obs", obs.url, nats=False, env={"DOOMCLOCK_OBS_PASSWORD": obs.password}) as serving,
    ):
        becomes(serving, "connected")
        obs.ask("CreateScene", sceneName="Blinded")
        white = {"inputKind": "color_source_v3", "inputSettings": {"color": 0xFFFFFFFF}}
        obs.ask("CreateInput", sceneName="Blinded", inputName="White", **white)
        obs.ask("SetCurrentSceneTransition", transitionName="Cut")
        assert "were already" in [press(serving, "overlay").json()["text"] for _ in range(2)][1]
        assert len(obs.ask("GetSceneItemList", sceneName="Scene")["sceneItems"]) == 2
        serving.do("session start Trial")

        # Chapters are ten seconds apart in a video that is made in real time, so these waits are the test's subject.
        obs.ask("StartRecord")
        until(lambda: link(serving)["running"])
        time.sleep(11)
        serving.do('clock "The alarm bell" 4')
        time.sleep(1)
        obs.ask("PauseRecord")
        time.sleep(4)
        obs.ask("ResumeRecord")
        time.sleep(1)
        resumed = time.monotonic()
        serving.stop(kill=True)
        serving.start()
        becomes(serving, "connected")
        time.sleep(max(9 - (time.monotonic() - resumed), 0))
        serving.do('note "The sun explodes" public', "cue blinded")
        time.sleep(11)
        assert obs.ask("GetCurrentProgramScene")["currentProgramSceneName"] == "Blinded"
        video = obs.ask("StopRecord")["outputPath"]
        (recording,) = until(lambda: (found := recordings(serving))[0]["end"] and found)
        assert (recording["file"], len(recording["pauses"]), recording["fps"]) == (video, 1, FPS)

        press(serving, "connect", url=obs.url, password="wrong")
        becomes(serving, "wrong_password")
        assert obs.password not in serving.log

    muxed = tmp_path / "muxed.mkv"
    inputs = ["-i", video, "-f", "srt", "-i", export("srt"), "-i", export("ffmetadata")]
    ffmpeg(*inputs, "-map", "0:v", "-map", "1", "-map_chapters", "2", "-c", "copy", muxed)
    probed = json.loads(ffmpeg("-of", "json", "-show_chapters", "-show_format", muxed, program="ffprobe"))
    chapters = {each["tags"]["title"]: float(each["start_time"]) for each in probed["chapters"]}
    assert list(chapters) == ["Game night 1: Trial", "The alarm bell", "The sun explodes"]
    shown = board_changes(video)
    print(f"chapters at {list(chapters.values())[1:]}, frames at {shown}")
    assert list(chapters.values())[1:] == pytest.approx(shown, abs=1)
    assert export("chapters").read_text("utf-8").splitlines() == [
        f"0:{at:02.0f} {name}" for name, at in chapters.items()
    ]
    length = ffmpeg("-of", "csv=p=0", "-show_entries", "format=duration", video, program="ffprobe")
    assert float(probed["chapters"][-1]["end_time"]) == pytest.approx(float(length), abs=3)
    cues = ffmpeg(
        "-of", "csv=p=0", "-select_streams", "s", "-show_entries", "packet=pts_time", muxed, program="ffprobe"
    )
    assert [float(at.strip(b",")) for at in cues.split()] == pytest.approx(shown, abs=1)


@pytest.mark.parametrize("name", ["a=b;c#d", "ends in \\", "[CHAPTER]", "<i>x</i> {\\an8} a\\Nb --> 龍"])
def test_ffmpeg_reads_any_name_as_text(tmp_path, name):
    lines = played([{"do": "clock", "name": f"{name}{tail}", "segments": 4} for tail in ("", "!")])
    for format in ("srt", "ffmetadata"):
        (tmp_path / format).write_text(recap(lines, format), "utf-8")
    probed = json.loads(ffmpeg("-of", "json", "-show_chapters", tmp_path / "ffmetadata", program="ffprobe"))
    assert [each["tags"]["title"].strip() for each in probed["chapters"]] == [name, f"{name}!"]
    read_back = ffmpeg("-f", "srt", "-i", tmp_path / "srt", "-f", "srt", "-").decode()
    assert read_back.split() == recap(lines, "srt").split()
