"""What is taken back leaves the overlay whole, and within its grace is never drawn at all."""

import pytest
from playwright.sync_api import expect

from tests.support.overlay import Feed, tracker

pytest_plugins = ["tests.support.overlay"]

GRACE = 3
NOTE_WHAT_IS_HEARD = """
const parse = JSON.parse;
JSON.parse = (text) => {
  const frame = parse(text);
  if (frame?.board) document.documentElement.dataset.heard = frame.board.version;
  return frame;
};
"""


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


# Grace


class Delayed:
    """An overlay with grace, whose clock moves only when the test moves it."""

    def __init__(self, stream):
        self.stream, self.page = stream, stream.page
        stream.stop_the_clock()
        self.page.add_init_script(NOTE_WHAT_IS_HEARD)
        self.page.emulate_media(reduced_motion="reduce")
        self.page.goto(f"{stream.service.url}/overlay/{stream.table}?grace={GRACE}&hold=600")
        self.do()
        self.wait(GRACE)

    def do(self, *lines):
        for line in lines:
            self.stream.service.do(line, table=self.stream.table)
        version = self.stream.service.board(self.stream.table, token=None)["version"]
        expect(self.page.locator("html")).to_have_attribute("data-heard", str(version))

    def wait(self, seconds):
        self.page.clock.run_for(round(seconds * 1000))

    def pixels(self):
        return self.page.screenshot()


def test_a_slip_that_is_taken_back_within_the_grace_changes_no_pixel(stream):
    stream.do("clock Alarm 4", "fudge Venom Fair", "goal Plot d4 hidden")
    overlay = Delayed(stream)
    picture = overlay.pixels()
    for slip, mend in [
        (["note Traitor public=true"], ["undo"]),
        (["tick Alarm 4", "roll Venom ++++"], ["undo", "undo"]),
        (["clock Betrayal 4", "tick Betrayal 4"], ["hide Betrayal"]),
        (["reveal Plot"], ["hide Plot"]),
        (["undo"], ["redo"]),
    ]:
        overlay.do(*slip)
        overlay.wait(GRACE - 0.1)
        assert overlay.pixels() == picture, slip
        overlay.do(*mend)
        for seconds in (0.2, GRACE):  # Past the slip's turn, and then past its mending's.
            overlay.wait(seconds)
            assert overlay.pixels() == picture, slip
    overlay.do("tick Alarm")
    overlay.wait(GRACE)
    assert overlay.pixels() != picture


def test_what_stands_is_drawn_in_its_turn_without_what_was_veiled_meanwhile(stream):
    stream.do("clock Alarm 4")
    overlay = Delayed(stream)
    overlay.do("clock Ritual 977", "tick Alarm 4")
    overlay.wait(1)
    overlay.do("veil Ritual")
    overlay.wait(GRACE - 1)
    assert (stream.transition.text_content(), stream.each("data-kind")) == ("CompleteAlarm", ["clock", "veiled"])
    overlay.wait(1)
    assert not any(slip in said(stream) for slip in ("977", "Traitor", "Undone"))


def test_grace_drops_what_is_past_keep_and_follows_a_hidden_countdown_through_its_renaming(stream):
    stream.stop_the_clock()
    stream.page.add_init_script(NOTE_WHAT_IS_HEARD)
    feed = Feed(stream, f"grace={GRACE}", awaiting="data-heard")
    alarm = tracker("Alarm")
    feed.send([alarm, tracker("Duke")], {"type": "new", "name": "Duke", "text": "Duke starts."})
    feed.send([alarm, tracker("Duke")], {"type": "noted", "text": "Run."})
    feed.send([alarm, tracker("Duke")], {"type": "noted", "text": "Traitor."})
    feed.send([alarm, tracker("Duke")], {"type": "undone", "keep": 2, "text": "Undone."})
    feed.send([alarm, tracker("Earl")], {"type": "renamed", "name": "Earl", "was": "Duke", "text": "Duke is Earl."})
    stream.page.clock.run_for(1000)
    feed.send([alarm], {"type": "vanished", "name": "Earl", "text": "One leaves."})
    for seconds in (GRACE - 1, 1):
        stream.page.clock.run_for(seconds * 1000)
        assert (stream.each("data-name"), stream.caption.text_content()) == (["Alarm"], "Run.")


def test_grace_never_keeps_a_secret_on_the_air(stream):
    overlay = Delayed(stream)
    overlay.do("clock Betrayal 1", "tick Betrayal")
    overlay.wait(GRACE)
    assert said(stream).count("Betrayal") > 2
    overlay.do("hide Betrayal")
    assert "Betrayal" not in said(stream)
    overlay.do("note Traitor public=true")
    overlay.wait(GRACE)
    assert "Traitor" in said(stream)
    overlay.do("undo")
    assert "Traitor" not in said(stream)


def test_the_last_outcome_of_a_night_still_has_its_turn(stream):
    stream.do("session start", "clock Alarm 1")
    overlay = Delayed(stream)
    overlay.do("tick Alarm")
    overlay.wait(1)
    overlay.do("session end")
    overlay.wait(GRACE - 1)
    assert stream.transition.text_content() == "CompleteAlarm"
