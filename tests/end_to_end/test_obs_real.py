"""A night that a real OBS records, and ffmpeg then reads."""

import json
import re
import subprocess
import time
from itertools import pairwise
from pathlib import Path

import pytest
import webvtt

from tests.support.logs import played
from tests.support.obs import FPS, HEIGHT, WIDTH, becomes, link, press, real_obs, recordings, running
from tests.support.processes import cli, free_port, until
from tests.support.serving import Serving
from tests.support.stories import recap

pytestmark = pytest.mark.slowest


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


def test_a_delayed_stream_a_source_that_is_not_showing_and_another_scene_collection(tmp_path, store_path):
    def text():
        return obs.ask("GetInputSettings", inputName="doomclock main board")["inputSettings"].get("text", "")

    address, video = f"rtmp://127.0.0.1:{free_port()}/live", tmp_path / "stream.flv"
    receiver = ["ffmpeg", "-nostdin", "-v", "error", "-listen", "1", "-i", f"{address}/key", "-c", "copy", video]
    with (
        running(receiver) as server,
        real_obs(tmp_path) as obs,
        Serving(store_path, "--obs", obs.url, nats=False, env={"DOOMCLOCK_OBS_PASSWORD": obs.password}) as serving,
    ):
        becomes(serving, "connected")
        press(serving, "overlay")
        serving.do("session start")
        delayed = [("Output", "DelayEnable", "true"), ("Output", "DelaySec", "6")]
        # A keyframe every two seconds, as the platforms ask.
        keyframes = [("SimpleOutput", "UseAdvanced", "true"), ("SimpleOutput", "x264Settings", f"keyint={2 * FPS}")]
        for category, name, value in delayed + keyframes:
            obs.ask("SetProfileParameter", parameterCategory=category, parameterName=name, parameterValue=value)
        service = {"server": address, "key": "key"}
        obs.ask("SetStreamServiceSettings", streamServiceType="rtmp_custom", streamServiceSettings=service)
        time.sleep(5)  # The night's caption fades, and the receiver begins to listen.
        obs.ask("StartStream")
        until(lambda: link(serving)["running"])
        time.sleep(2)
        serving.do('clock "The alarm bell" 4')
        time.sleep(4)
        obs.ask("StopStream")
        until(lambda: recordings(serving)[0]["end"])
        server.wait(30)
        subtitles = cli("export", "--store", store_path, "--format", "vtt").stdout

        obs.ask("CreateScene", sceneName="Elsewhere")
        obs.ask("CreateInput", sceneName="Elsewhere", inputName="Gong", inputKind="ffmpeg_source")
        serving.do("cue Gong")
        until(lambda: "is not showing" in (link(serving)["cue"] or ""))

        first = obs.ask("GetSceneCollectionList")["currentSceneCollectionName"]
        obs.ask("CreateSceneCollection", sceneCollectionName="Another show")
        serving.do("clock Siege 6")
        obs.ask("SetCurrentSceneCollection", sceneCollectionName=first)
        until(lambda: "Siege" in text())
    (cue,) = webvtt.from_string(subtitles)
    print(f"subtitle at {cue.start}, frames at {board_changes(video)}")
    assert float(cue.start.rpartition(":")[2]) == pytest.approx(board_changes(video)[-1], abs=1)


def test_the_manuals_command_adds_the_chapters_and_keeps_every_audio_track(tmp_path):
    (command,) = re.findall("^ffmpeg .*", (Path(__file__).parents[2] / "docs/guide/obs.md").read_text("utf-8"), re.M)
    sources = [word for source in ("color=s=64x64:r=1", "sine", "sine") for word in ("-f", "lavfi", "-i", source)]
    ffmpeg(*sources, "-map", 0, "-map", 1, "-map", 2, "-t", 31, "-c:a", "flac", tmp_path / "in.mkv")
    (tmp_path / "video.ffmetadata").write_text(recap(played(["clock A 4", "clock B 4"]), "ffmetadata"), "utf-8")
    subprocess.run(command.split(), cwd=tmp_path, capture_output=True, check=True)
    probed = json.loads(
        ffmpeg("-of", "json", "-show_chapters", "-show_streams", tmp_path / "out.mkv", program="ffprobe")
    )
    assert [each["codec_type"] for each in probed["streams"]] == ["video", "audio", "audio"]
    assert [each["tags"]["title"] for each in probed["chapters"]] == ["A", "B"]


@pytest.mark.parametrize("name", ["a=b;c#d", "ends in \\", "[CHAPTER]", "<i>x</i> {\\an8} a\\Nb --> 龍"])
def test_ffmpeg_reads_any_name_as_text(tmp_path, name):
    lines = played([{"do": "clock", "name": f"{name}{tail}", "segments": 4} for tail in ("", "!")])
    for format in ("srt", "ffmetadata"):
        (tmp_path / format).write_text(recap(lines, format), "utf-8")
    probed = json.loads(ffmpeg("-of", "json", "-show_chapters", tmp_path / "ffmetadata", program="ffprobe"))
    assert [each["tags"]["title"].strip() for each in probed["chapters"]] == [name, f"{name}!"]
    read_back = ffmpeg("-f", "srt", "-i", tmp_path / "srt", "-f", "srt", "-").decode()
    assert read_back.split() == recap(lines, "srt").split()
