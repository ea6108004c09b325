"""The console, a seat and the overlay in the system's Firefox and WebKit."""

import pytest

from tests.support.console import EVENT, service
from tests.support.other_browsers import ENTER, firefox, webkit
from tests.support.serving import TOKEN

__all__ = ["service"]

SIZES = """[...document.querySelectorAll(%r)].map((node) => node.getBoundingClientRect())
    .map(({ width, height }) => [width / innerWidth, height / innerHeight])"""


@pytest.mark.slowest
@pytest.mark.parametrize("launch", [firefox, webkit])
def test_the_three_pages_play_together(launch, service, tmp_path):
    table = launch.__name__
    service.do(*EVENT, "pool Fuse 3 group=Hazards colour=red", "timer Torch 50m group=Hazards", table=table)
    with launch(tmp_path) as browser:
        browser.open(f"{service.url}/console/{table}#token={TOKEN}")
        browser.find("#undo", "Torch")
        browser.click("#new")
        browser.type(f"Bridge{ENTER}")
        browser.click('[data-name="Bridge"] .key', "Success")
        browser.find("#audience p", "Hope spins down")
        browser.type(f"gain doom 3{ENTER}")
        browser.find('[data-meter="Doom"] b', "5")
        browser.click("#layout button", "List")
        browser.find('.line[data-name="Torch"]', "49:")
        browser.click('.line[data-name="Torch"] .key', "Pause")
        browser.find('.line[data-name="Torch"] .key', "Resume")
        browser.click("#someone")
        browser.find("dialog")
        ((_, height),) = browser.evaluate(SIZES % "dialog")
        assert height < 0.6

        browser.open(service.seat("Ash", table)["link"])
        browser.click(".key", "Add a die")
        browser.find("#notice", "Ash")

        browser.open(f"{service.url}/overlay/{table}")
        browser.find('[data-value="destiny"]', "1")
        browser.find('[data-name="Fuse"]')
        widths = [width for width, _ in browser.evaluate(SIZES % '[data-name="Fuse"] .d6s svg')]
        assert 0 < min(widths) <= max(widths) < 0.06
        assert browser.faults() == []
