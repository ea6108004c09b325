"""The console's controls for OBS and for the video, in Chromium."""

import re
import zipfile
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.console import game, service
from tests.support.obs import recordings
from tests.support.obs_stand_in import PASSWORD, StandIn
from tests.support.processes import until
from tests.support.taps import double_tap, tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]


def saved(page, label):
    with page.expect_download() as download:
        tap(page.get_by_role("button", name=label))
    return download.value.path()


def test_a_night_from_the_password_to_the_videos_files(game):
    page = game.console()
    tap(page.locator('nav [value="stream"]'))
    with StandIn() as obs:
        page.get_by_label("OBS's address").fill(f"127.0.0.1:{obs.port}")
        for password, state in (("wrong", "does not accept the password"), (PASSWORD, "OBS is connected")):
            page.get_by_label("Its password").fill(password)
            tap(page.get_by_role("button", name="Connect", exact=True))
            expect(page.locator("#obs-state")).to_contain_text(state)
        double_tap(page.get_by_role("button", name="Add to OBS"))
        expect(page.locator("#obs")).to_contain_text('in the scene "Table"')
        assert obs.scenes["Table"] == [f"doomclock {game.table} overlay"]
        obs.state("STARTED", outputPath="/videos/one.mkv")
        expect(page.locator("#obs-state")).to_contain_text("Its recording is running.")
        game.do("clock Alarm 4")
        obs.state("STOPPED")
        until(lambda: recordings(game.service)[0]["end"])
    expect(page.locator('nav [value="stream"][data-trouble]')).to_have_count(1)
    tap(page.get_by_role("button", name="Disconnect"))
    tap(page.locator('nav [value="downloads"]'))
    expect(page.get_by_label("Video", exact=True)).to_contain_text("1: recording of")
    with zipfile.ZipFile(saved(page, "Everything for the video")) as bundle:
        markers = bundle.read("video.edl").decode()
    assert "|M:Alarm" in markers


def test_times_by_hand_are_used_or_refused_and_never_ignored(game):
    page = game.console("clock Alarm 4")
    tap(page.locator('nav [value="downloads"]'))
    page.get_by_label("Recording started").press("1")
    tap(page.get_by_role("button", name="YouTube chapters"))
    expect(page.get_by_role("alert")).to_contain_text("“Recording started” needs a whole date and time")

    (record,) = game.service.get(f"/api/tables/{game.table}/export").text.splitlines()[1:]
    played = datetime.fromisoformat(record.partition('"at":"')[2].partition('"')[0]).astimezone()
    tap(page.get_by_role("button", name="Add a pause"))
    for label, before in (("Recording started", 10), ("Pause 1 began", 8), ("Pause 1 ended", 5)):
        page.get_by_label(label).fill(f"{played - timedelta(minutes=before):%Y-%m-%dT%H:%M}")
    page.get_by_label("Offset").fill("1:30")
    seconds = float(saved(page, "Spreadsheet").read_text("utf-8").splitlines()[1].split(",")[2])
    assert int(seconds) == 7 * 60 + played.second + 90


def test_the_export_panel_lists_the_logs_nights_and_follows_a_render(game):
    head = game.do("session start Tarn", "clock Alarm 4", "session end")["head"]
    page = game.console("session start Smoke", "clock Siege 4", "clock Ambush 4 hidden")
    asked, status = [], {"state": "idle", "progress": 0, "output": None, "error": None, "warnings": []}

    def render(route):
        if route.request.method == "POST":
            asked.append(route.request.url)
            status.update(state="cancelled" if "cancel" in asked[-1] else "running", progress=0.25)
        route.fulfill(json=status)

    page.route(re.compile("/api/.*/render"), render)
    tap(page.locator('nav [value="downloads"]'))
    expect(page.locator("#night option")).to_contain_text(["Every night", "Night 2: Smoke", "Night 1: Tarn"])
    expect(page.locator("#last-head")).to_contain_text("night 1")
    expect(page.locator("#last-head input")).to_have_value(head)
    page.locator("#night").select_option("2")
    assert re.findall("Alarm|Siege|Ambush", saved(page, "Recap in Markdown").read_text("utf-8")) == [
        "Siege",
        "Alarm",
        "Siege",
    ]
    assert "Ambush" in saved(page, "Preparation").read_text("utf-8")

    tap(page.get_by_role("button", name="Render", exact=True))
    expect(page.locator("#render output")).to_have_text("25%")
    assert "session=2" in asked[0]
    tap(page.get_by_role("button", name="Cancel the render"))
    expect(page.locator("#render")).to_contain_text("was cancelled")
