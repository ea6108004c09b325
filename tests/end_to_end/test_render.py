"""`doomclock render` with a real browser, checked with the system's ffmpeg. scripts/check-render tries more."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.support.processes import DOOMCLOCK, cli, needs_posix, until
from tests.support.renders import at, check_a_render, packets, saved_night
from tests.support.serving import TOKEN, Serving, bearer

pytestmark = pytest.mark.slow

SMALL = ("--size", "320x180", "--start", at(0))


def test_alpha_colours_and_timing_are_right_to_the_frame(tmp_path):
    check_a_render(tmp_path, "29.97", (480, 270))


def test_a_table_and_its_twin_without_the_secrets_and_slips_give_the_same_frames(tmp_path):
    shared = [(-1, "timer Torch 90s"), (0.5, "clock Alarm 4"), (3, "tick Alarm 2")]
    secret = [(-2, "clock Late 4"), (1, "clock Plot 4 hidden"), (1.5, "tick Alarm 4"), (2, "undo"), (4, "hide Late")]
    frames = []
    for name, moves in (("table", sorted(shared + secret)), ("twin", shared)):
        log, movie = saved_night(tmp_path / name, moves), tmp_path / f"{name}.mov"
        assert cli("render", log, "-o", movie, *SMALL, "--end", at(8), "--fps", 5).returncode == 0
        frames.append([picture for _, picture in packets(movie)])
    assert frames[0] == frames[1]
    assert len(set(frames[0][25:40])) == 3  # After the last move has settled, only the timer moves: once a second.


def test_an_option_that_the_overlay_would_pass_over_is_refused(tmp_path):
    log = saved_night(tmp_path / "log", [(0, "clock Alarm 4")])
    refused = cli("render", log, "-o", tmp_path / "a.png", "--options", "theme=noen&conrer=top-left&scale=99").stderr
    assert 'obsidian, parchment, neon, not "noen"' in refused
    assert 'no option "conrer"' in refused
    assert "scale is from 0.25 to 8" in refused
    assert "blank" in cli("render", log, "-o", tmp_path / "a.png", "--options", "countdown=Alarum").stderr
    assert list(tmp_path.iterdir()) == [log]


@needs_posix
def test_ctrl_c_leaves_no_file_and_no_browser(tmp_path, request):
    log = saved_night(tmp_path / "log", [(0, "timer Torch 1h")])
    scratch = Path(tempfile.mkdtemp())  # Under `tmp_path`, the path of Chromium's socket would be too long.
    request.addfinalizer(lambda: shutil.rmtree(scratch))
    command = [*DOOMCLOCK, "render", log, "-o", tmp_path / "out", *SMALL, "--end", at(3000)]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with psutil.Popen(command, stderr=subprocess.PIPE, env=environment, start_new_session=True) as process:
        until(lambda: list(tmp_path.glob("*/draft/media/*.mov")), 120)
        browser = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        assert (process.wait(), process.stderr.read()) == (130, b"")
    assert [*tmp_path.rglob("*"), *scratch.rglob("*")] == [log]
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in browser))


@needs_posix
def test_the_console_starts_follows_and_cancels_a_render_in_another_process(store_path, tmp_path):
    def post(path="", token=TOKEN, **query):
        return service.http.post(f"/api/tables/main/render{path}", params=query, headers=bearer(token))

    def outcome():
        until(lambda: service.get("/api/tables/main/render").json()["state"] != "running", 150)
        return service.get("/api/tables/main/render").json()

    with Serving(store_path, nats=False, env={"DOOMCLOCK_HOME": str(tmp_path)}) as service:
        service.do("timer Torch 1h")
        assert [post(token=None).status_code, post(size="7").status_code, post(format="mp4").status_code] == [
            401,
            400,
            400,
        ]
        assert post().status_code == 202
        assert post().status_code == 429
        assert [each.nice() for each in psutil.Process(service.process.pid).children()] == [19]
        post("/cancel")
        assert (outcome()["state"], list((tmp_path / "renders").iterdir())) == ("cancelled", [])

        post(session="3")
        assert "No game night" in outcome()["error"]
        post(format="png", size="320x180")
        assert [outcome()["output"]] == [str(each) for each in (tmp_path / "renders").glob("main-*.png")]
