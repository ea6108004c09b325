"""What is made of OBS's word on its outputs, above all after a time out of sight."""

from datetime import timedelta

import pytest

from doomclock.adapters.outbound.obs.outputs import Delay, Found, Outputs
from doomclock.adapters.outbound.obs.target import Target, address
from doomclock.domain.kernel.refusal import Refused
from tests.support.games import EVENING


def at(seconds):
    return EVENING + timedelta(seconds=seconds)


def videos(outputs):
    def second(time):
        return time and (time - EVENING).total_seconds()

    return [
        (each.file, second(each.start), [(second(p.start), second(p.end)) for p in each.pauses], second(each.end))
        for _, each in sorted(outputs.changed.items())
    ]


def after(*states, kind="recording", delay=0, preserved=False):
    outputs = Outputs([])
    outputs.delay = Delay(timedelta(seconds=delay), preserved)
    for state, second in states:
        outputs.change(kind, f"OBS_WEBSOCKET_OUTPUT_{state}", "a" if state == "STARTED" else None, at(second))
    return outputs


def test_a_recording_is_followed_through_pauses_and_a_split():
    outputs = after(("STARTING", -1), ("STARTED", 0), ("PAUSED", 10), ("PAUSED", 11), ("RESUMED", 30))
    outputs.split("b", at(100))
    outputs.join("recording", Found(80 + 50, file="a"), at(150))
    for state, second in (("PAUSED", 160), ("STOPPING", 169), ("STOPPED", 170), ("STOPPED", 171)):
        outputs.change("recording", state, "a", at(second))
    assert videos(outputs) == [("a", 0, [(10, 30)], 100), ("b", 100, [(160, 170)], 170)]


@pytest.mark.parametrize(
    ("paused", "found", "expected", "guessed"),
    [
        (False, Found(199, file="a"), [("a", 0, [], None)], False),
        (False, Found(130, True, "a"), [("a", 0, [(130, None)], None)], False),
        (False, Found(150, file="a"), [("a", 0, [(150, 200)], None)], True),
        (True, Found(120, file="a"), [("a", 0, [(100, 180)], None)], False),
        (True, Found(100, True, "a"), [("a", 0, [(100, None)], None)], False),
        (False, None, [("a", 0, [], 100)], False),
        (False, Found(20), [("a", 0, [], 100), (None, 180, [], None)], True),
        (False, Found(99, file="b"), [("a", 0, [], 100), ("b", 101, [], None)], True),
    ],
)
def test_an_absence_is_made_up_from_what_obs_has_written(paused, found, expected, guessed):
    outputs = after(("STARTED", 0), *[("PAUSED", 100)] * paused)
    outputs.alive(at(100))
    outputs = Outputs(list(outputs.changed.values()))
    outputs.join("recording", found, at(200))
    assert videos(outputs) == expected
    assert any(each.guessed_until for each in outputs.changed.values()) == guessed


@pytest.mark.parametrize(
    ("back", "counted", "starts", "guessed"),
    [(6000, 6000, [0], False), (6000, 1500, [0], False), (5060, 20, [0], True), (6000, 500, [0, 5500], True)],
)
def test_a_stream_that_was_seen_to_start_keeps_its_start_whatever_obs_counts(back, counted, starts, guessed):
    outputs = after(("STARTED", 0), kind="stream")
    outputs.alive(at(5000))
    outputs.join("stream", Found(counted), at(back))
    assert [(start, pauses) for _, start, pauses, _ in videos(outputs)] == [(start, []) for start in starts]
    assert bool(outputs.running["stream"].guessed_until) == guessed


@pytest.mark.parametrize(("preserved", "pauses", "stopped"), [(False, [(80, 90)], 220), (True, [], 230)])
def test_a_delayed_stream_is_timed_by_the_play_that_it_shows(preserved, pauses, stopped):
    states = [("STARTING", 0), ("STARTED", 20), ("RECONNECTING", 100), ("RECONNECTED", 110), ("STOPPING", 200)]
    outputs = after(*states, ("STOPPED", stopped), kind="stream", delay=20, preserved=preserved)
    assert videos(outputs) == [("a", 0, pauses, 200)]
    assert videos(after(("STARTED", 0), ("STOPPED", 9), delay=20)) == [("a", 0, [], 9)]


def test_a_delayed_stream_that_is_found_before_it_is_announced_is_one():
    outputs = after(delay=60)
    outputs.join("stream", Found(0), at(10))
    outputs.change("stream", "STARTED", None, at(60))
    assert videos(outputs) == [(None, 0, [], None)]


def test_a_recording_that_is_found_just_before_it_is_announced_is_one():
    outputs = Outputs([])
    outputs.join("recording", Found(0), at(0))
    outputs.change("recording", "STARTED", "a", at(0.5))
    assert videos(outputs) == [("a", 0.5, [], None)]


def test_an_address_is_read_as_it_is_typed_and_never_repeated():
    assert address(" Localhost ") == address("ws://localhost:4455/") == "ws://localhost:4455"
    for typed in ("obsws://localhost:4455/hunter2", "ws://me:hunter2@localhost", "localhost:99999", "hunter2!", ""):
        with pytest.raises(Refused) as refused:
            address(typed)
        assert "hunter2" not in str(refused.value)
    assert "hunter2" not in repr(Target("ws://localhost:4455", "hunter2"))


@pytest.mark.parametrize(("counted", "start"), [(9.5, 0), (9.9, 0), (1.5, 8)])
def test_a_delayed_stream_starts_with_the_first_picture_that_was_sent(counted, start):
    outputs = after(("STARTED", 20), kind="stream", delay=20)
    outputs.fps = 30
    outputs.first_count(counted, at(30))
    assert videos(outputs) == [("a", start, [], None)]
