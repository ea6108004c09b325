"""The service linked to a stand-in for OBS."""

import asyncio
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from doomclock.adapters.outbound.obs.client import connected
from tests.support.obs import becomes, link, press, recordings
from tests.support.obs_stand_in import PASSWORD, StandIn
from tests.support.processes import cli, cli_json, needs_posix, until
from tests.support.serving import TOKEN, Serving, bearer


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("obs") / "game.db", "--log-level", "debug", nats=False) as serving:
        assert link(serving)["state"] == "off"
        yield serving
        assert PASSWORD[2:] not in serving.log


@pytest.fixture
def obs(serving, request):
    with StandIn(browser=getattr(request, "param", True)) as obs:
        press(serving, "connect", url=obs.url, password=PASSWORD)
        becomes(serving, "connected")
        yield obs
        assert press(serving, "disconnect").json()["state"] == "off"


def test_what_obs_makes_is_kept_where_undo_does_not_reach(serving, obs):
    obs.state("STARTED", outputPath="D:\\Videos\\one.mkv")
    obs.state("STARTED", "Stream")
    obs.state("PAUSED")
    until(lambda: [each["paused"] for each in link(serving)["running"]] == [True, False])
    obs.state("RESUMED")
    obs.announce("RecordFileChanged", newOutputPath="D:\\Videos\\two.mkv")
    obs.state("STOPPED", "Stream")
    obs.state("STOPPED", outputPath="D:\\Videos\\one.mkv")
    until(lambda: [bool(each["end"]) for each in recordings(serving)] == [True] * 3)
    serving.do("note hm", "undo")
    one, stream, two = cli_json("recordings", "--store", serving.store)["recordings"]
    assert (one["file"], len(one["pauses"]), round(one["fps"], 2)) == ("D:\\Videos\\one.mkv", 1, 59.94)
    assert (stream["kind"], two["file"], two["start"]) == ("stream", "D:\\Videos\\two.mkv", one["end"])
    assert "paused from" in cli("recordings", "--store", serving.store).stdout


def test_add_to_obs_fills_the_canvas_once_however_often_it_is_pressed(serving, obs):
    with ThreadPoolExecutor(3) as taps:
        said = list(taps.map(lambda _: press(serving, "overlay", options="theme=neon&token=x").json()["text"], "abc"))
    assert sum("already" in each for each in said) == 2
    source = obs.inputs["doomclock main overlay"]
    assert (source["url"], source["width"], source["height"]) == (f"{serving.url}/overlay/main?theme=neon", 2560, 1440)
    obs.scene = "The End"
    press(serving, "overlay")
    assert obs.scenes == {"Table": ["doomclock main overlay"], "The End": ["doomclock main overlay"]}


@pytest.mark.parametrize("obs", [False], indirect=True)
def test_without_a_browser_source_the_public_board_is_drawn_in_text(serving, obs):
    serving.do("clock Alarm 4", table="text")
    assert "as text" in press(serving, "overlay", table="text").json()["text"]
    serving.do("clock Ambush 4 hidden", "tick Alarm", table="text")
    until(lambda: obs.inputs["doomclock text caption"].get("text") == "Alarm fills to 1 of 4.")
    assert obs.inputs["doomclock text board"]["text"] == "Alarm  Ticks 1/4"
    assert "Ambush" not in str(obs.asked)


def test_a_cue_switches_a_scene_or_restarts_a_sound_and_only_once(serving, obs):
    obs.scenes["The End"].append("Gong")
    serving.do("cue gong")
    until(lambda: '"Gong" is not showing' in (link(serving)["cue"] or ""))
    serving.do("cue the end")
    until(lambda: obs.scene == "The End")
    serving.do("undo", "redo", "cue gong", "cue Gnog")
    until(lambda: 'Did you mean "Gong"?' in link(serving)["cue"])
    assert obs.requests("SetCurrentProgramScene") == [{"sceneName": "The End"}]
    assert [each["inputName"] for each in obs.requests("TriggerMediaInputAction")] == ["Gong"]


@pytest.mark.slow
@pytest.mark.parametrize("obs", [False], indirect=True)
def test_cues_and_text_sources_wait_with_the_grace_and_a_slip_never_reaches_obs(serving, obs):
    assert serving.http.post("/api/tables/held/settings", json={"grace": 3}, headers=bearer(TOKEN)).is_success
    press(serving, "overlay", table="held")
    serving.do("cue The End", "undo", "clock Slip 4", "undo", "clock Alarm 4", "cue Table", table="held")
    until(lambda: "Alarm" in obs.inputs["doomclock held board"].get("text", ""))
    assert until(lambda: obs.requests("SetCurrentProgramScene")) == [{"sceneName": "Table"}]
    assert "Slip" not in str(obs.asked)


def test_it_outlives_obs_and_plays_no_cue_late(serving, obs):
    press(serving, "overlay")
    obs.stop()
    assert "OBS" in becomes(serving, "absent")["trouble"]
    serving.do("cue The End")
    until(lambda: "did not reach OBS" in (link(serving)["cue"] or ""))
    assert press(serving, "overlay").status_code == 409
    obs.record, obs.path = {"outputActive": True, "outputPaused": False, "outputDuration": 5000}, "/videos/joined.mkv"
    obs.start()
    until(lambda: obs.requests("PressInputPropertiesButton"))
    assert (obs.scene, recordings(serving)[-1]["file"]) == ("Table", "/videos/joined.mkv")


@pytest.mark.parametrize(("desktop", "rerouted"), [("Desktop Audio", False), (None, True)])
def test_the_gm_and_the_stream_each_hear_the_overlay_once(serving, obs, desktop, rerouted):
    obs.desktop = desktop
    press(serving, "overlay")
    assert obs.inputs["doomclock main overlay"]["reroute_audio"] == rerouted
    assert len(obs.requests("SetInputAudioMonitorType")) == rerouted


def test_another_scene_collections_text_sources_are_brought_up_to_date(serving, obs):
    serving.do("clock Alarm 4", table="shows")
    until(lambda: obs.requests("GetInputList"))
    obs.announce("CurrentSceneCollectionChanging")
    obs.inputs = {"doomclock shows board": {"kind": "text_gdiplus_v2", "text": "Last week"}}
    obs.announce("CurrentSceneCollectionChanged")
    until(lambda: obs.inputs["doomclock shows board"]["text"].startswith("Alarm"))


def test_once_obs_has_ended_the_link_only_the_gm_makes_it_again(serving, obs):
    obs.kick()
    assert "ended from OBS" in becomes(serving, "off")["trouble"]
    press(serving, "connect", url=obs.url)
    becomes(serving, "connected")


def test_a_stream_that_is_found_running_is_dated_by_its_delay_and_not_by_a_count_that_runs_fast(serving):
    began = datetime.now(UTC) - timedelta(minutes=10)
    with StandIn() as obs:
        obs.profile["DelayEnable"] = "true"
        obs.stream = lambda: {
            "outputActive": True,
            "outputDuration": 3000 * (datetime.now(UTC) - began).total_seconds(),
        }
        press(serving, "connect", url=obs.url, password=PASSWORD)
        stream = until(
            lambda: next((each for each in recordings(serving) if each["kind"] == "stream" and not each["end"]), None)
        )
        press(serving, "disconnect")
    assert (began - datetime.fromisoformat(stream["start"])).total_seconds() == pytest.approx(20, abs=5)


def test_an_obs_that_hangs_holds_up_no_command(serving, obs):
    obs.silent = True
    serving.do("cue The End")
    until(lambda: obs.requests("GetSceneList"))
    serving.do("note meanwhile")
    assert link(serving)["state"] == "connected"  # It has not yet given up waiting.


def test_a_wrong_password_is_shown_and_can_be_put_right(serving, obs):
    press(serving, "connect", url=obs.url, password="wrong")
    assert "password" in becomes(serving, "wrong_password")["trouble"]
    assert PASSWORD not in press(serving, "connect", url=obs.url, password=PASSWORD).text
    becomes(serving, "connected")


def test_no_player_or_stranger_has_any_say(serving):
    for token, status in ((None, 401), (serving.seat("Ash")["token"], 403)):
        posted = [press(serving, action, token=token) for action in ("connect", "disconnect", "overlay")]
        got = [serving.get(f"/api/tables/main/{route}", token) for route in ("obs", "recordings")]
        assert {response.status_code for response in posted + got} == {status}


@needs_posix
@pytest.mark.slow
def test_a_link_made_in_the_console_outlives_the_service(store_path, tmp_path):
    with StandIn() as obs, Serving(store_path, nats=False, env={"DOOMCLOCK_HOME": str(tmp_path)}) as serving:
        press(serving, "connect", url=obs.url, password=PASSWORD)
        becomes(serving, "connected")
        obs.state("STARTED", outputPath="/videos/one.mkv")
        until(lambda: recordings(serving))
        obs.record, obs.path = {"outputActive": True, "outputPaused": True, "outputDuration": 10}, "/videos/one.mkv"
        serving.stop(kill=True)
        assert becomes(serving.start(), "connected")["running"] == [{"number": 1, "kind": "recording", "paused": True}]
        (kept,) = tmp_path.glob("obs-*.json")
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600
        press(serving, "disconnect")
        assert not kept.exists()


def test_a_disconnect_that_comes_together_with_an_answer_from_obs_ends_the_session():
    """Python 3.11's `wait_for` drops such a cancellation, so one is tried at each turn of the loop after a request."""

    async def cancelled_after(turns, obs):
        async with connected(obs.url, PASSWORD, lambda *_: None, lambda: None) as client:
            asked, asking = len(obs.asked), asyncio.create_task(client.ask("GetSceneList"))
            await asyncio.sleep(0)
            until(lambda: len(obs.asked) > asked)
            for _ in range(turns):
                await asyncio.sleep(0)
            in_time = asking.cancel()
            await asyncio.wait([asking])
            return in_time, asking.cancelled()

    with StandIn() as obs:
        outcomes = {asyncio.run(cancelled_after(turns, obs)) for turns in range(12)}
    assert (True, True) in outcomes
    assert (True, False) not in outcomes
