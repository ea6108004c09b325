"""What is taken back leaves the overlay whole, and within its grace is never drawn at all."""

import pytest
from playwright.sync_api import expect

from tests.support.overlay import Feed, tracker
from tests.support.serving import TOKEN

pytestmark = pytest.mark.slow
pytest_plugins = ["tests.support.overlay"]


def said(stream):
    return stream.page.locator("body").text_content()


@pytest.mark.parametrize(("start", "roll"), [("fudge It Fair", "roll It ----"), ("pool It 3", "roll It 1 2 3")])
def test_an_undo_takes_away_a_roll_that_changed_nothing(stream, start, roll):
    stream.do(start)
    stream.open()
    before = stream.plate("It").text_content()
    stream.do(roll)
    assert stream.each("data-face")
    stream.do("undo")
    assert (stream.plate("It").text_content(), stream.each("data-face")) == (before, [])


def test_a_new_connection_takes_down_all_that_was_said_before_it(stream):
    feed = Feed(stream, "hold=600")
    torch = tracker("Torch", ("oil", 1, 3, None))
    roll = {"type": "new", "name": "Torch", "faces": [5], "physical": True}
    ending = {"type": "new", "name": "Betrayal", "status": "done", "ended": True, "text": "Betrayal is done."}
    feed.send([torch, tracker("Betrayal", status="done")], roll, ending)
    assert [said(stream).count(words) for words in ("Betrayal", "Rolled 5", "Physical dice")] == [3, 1, 1]
    feed.miss([torch])
    assert [said(stream).count(words) for words in ("Betrayal", "Rolled 5", "Physical dice")] == [0, 0, 0]


def test_a_correction_is_one_quiet_change(stream):
    feed = Feed(stream)
    ending = {"type": "new", "name": "Torch", "status": "spent", "ended": True, "faces": [1]}
    feed.send([tracker("Torch", ("oil", 0, 3, None), status="spent")], ending)
    moved = stream.moved()
    feed.send([tracker("Torch", ("oil", 2, 3, None))], {"type": "corrected", "keep": 0, "text": "Corrected."})
    assert (stream.numerals("Torch"), stream.each("data-moment"), stream.moved()) == ({"oil": 2}, [], moved)
    assert "Rolled" not in said(stream)


def test_a_real_amendment_plays_no_old_title_card_or_roll_again(stream):
    stream.do("clock Alarm 2", "fudge Venom Fair")
    stream.open("hold=600")
    stream.do("tick Alarm", "roll Venom ++++", "tick Alarm")
    assert stream.each("data-moment")
    moved = stream.moved()
    stream.do("amend 1 clock Alarm 6")
    assert (stream.numerals("Alarm"), stream.numerals("Venom")) == ({"ticks": 2}, {"ticks": 1})
    assert (stream.each("data-moment"), stream.each("data-face"), stream.moved()) == ([], [], moved)
    expect(stream.caption).to_have_text("An earlier move is corrected.")


def test_the_links_grace_is_kept_by_the_service_and_no_token_shows_a_secret(stream):
    frames = []
    stream.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    stream.page.goto(f"{stream.service.url}/overlay/{stream.table}?grace=600#token={TOKEN}")
    expect(stream.page.locator("html")).to_have_attribute("data-version", "0")
    stream.service.do("clock Plot 4 hidden", "clock Slip 4", "undo", "clock Alarm 4", table=stream.table)
    stream.page.reload()
    expect(stream.page.locator("html")).to_have_attribute("data-version", "0")
    assert not any(name in frame for frame in frames for name in ("Plot", "Slip", "Alarm"))

    stream.open(f"grace=0.2#token={TOKEN}")
    stream.do("tick Alarm")
    assert (stream.each("data-name"), stream.numerals("Alarm")) == (["Alarm"], {"ticks": 1})
    assert not any("Plot" in frame for frame in frames)
