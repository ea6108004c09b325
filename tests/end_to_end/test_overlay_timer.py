"""A timer on the overlay. The page's own clock stands in 1970, and moves only when a test moves it."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
pytest_plugins = ["tests.support.overlay"]

COUNT_REPAINTS = """() => {
  window.repaints = 0;
  new MutationObserver(() => repaints++).observe(document.body, { subtree: true, attributes: true, childList: true });
}"""


def seconds_shown(stream):
    minutes, seconds = stream.plate("Torch").locator("[data-value=left]").text_content().split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.mark.parametrize("layout", ["plates", "slim"])
def test_it_counts_by_the_services_time_and_grows_urgent_and_is_still_between_seconds(stream, layout):
    stream.stop_the_clock()
    stream.do("timer Torch 10m")
    stream.open(f"layout={layout}")
    first = seconds_shown(stream)
    assert 540 < first <= 600

    stream.page.evaluate(COUNT_REPAINTS)
    stream.page.clock.run_for(5000)
    assert (seconds_shown(stream), stream.page.evaluate("repaints"), stream.moved()) == (first - 5, 5, 0)

    for left, urgency in [(151, "none"), (150, "low"), (60, "high"), (10, "last"), (0, "last")]:
        stream.page.clock.fast_forward(1000 * (seconds_shown(stream) - left))
        assert (seconds_shown(stream), stream.each("data-urgency")) == (left, [urgency])
        full = stream.page.locator(".track").evaluate("track => Number(track.style.getPropertyValue('--full'))")
        assert full == pytest.approx(left / 600)
        assert bool(stream.moved()) == (urgency == "last")
    stream.page.evaluate("repaints = 0")
    stream.page.clock.run_for(5000)
    assert stream.page.evaluate("repaints") == 0


def test_a_paused_one_stands_still_and_an_ending_has_a_card(stream):
    stream.stop_the_clock()
    stream.do("timer Torch 10m", "pause Torch")
    stream.open()
    paused = seconds_shown(stream)
    stream.page.clock.run_for(5000)
    stream.do("extend Torch 1m")
    assert seconds_shown(stream) == paused + 60
    stream.do("timer Bomb 1s")
    expect(stream.card).to_have_text("Time is upBomb")
    expect(stream.plate("Bomb").locator("[data-value=left]")).to_have_text("0:00")


def test_time_taken_off_leaves_it_emptier_and_urgent(stream):
    stream.stop_the_clock()
    stream.do("timer Torch 1h", "extend Torch -55m")
    stream.open()
    full = stream.page.locator(".track").evaluate("track => Number(track.style.getPropertyValue('--full'))")
    assert (full, stream.each("data-urgency")) == (pytest.approx(seconds_shown(stream) / 3600), ["high"])
