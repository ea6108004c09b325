"""An overlay in a real Chromium, on a table of its own."""

import io
import json
import uuid

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.serving import Serving

expect.set_options(timeout=30_000)

# Notes every animation that runs, however briefly, from before the page's own scripts.
WATCH_MOTION = """
window.moved = 0;
const animate = Element.prototype.animate;
Element.prototype.animate = function (...how) { moved++; return animate.apply(this, how); };
for (const type of ["animationstart", "transitionrun"]) addEventListener(type, () => moved++, true);
"""
SETTLE = """async () => {
  for (let frame = 0; frame < 3; frame++) {
    for (const animation of document.getAnimations()) animation.finish();
    const nextFrame = new Animation(new KeyframeEffect(null, null, 1)); // A stopped clock stops requestAnimationFrame.
    nextFrame.play();
    await nextFrame.finished;
  }
}"""
# Each panel that leaves the screen or covers another, and each text that leaves its panel.
SPILLS = """(selector) => {
  const within = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const apart = (a, b) => a.right < b.left + 1 || b.right < a.left + 1 || a.bottom < b.top + 1 || b.bottom < a.top + 1;
  const panels = [...document.querySelectorAll(selector)].map((panel) => [panel, panel.getBoundingClientRect()]);
  return panels.flatMap(([panel, box]) => {
    const faults = within(box, new DOMRect(0, 0, innerWidth, innerHeight)) ? [] : ["off screen"];
    if (panels.some(([other, its]) => other !== panel && !apart(box, its))) faults.push("overlaps");
    for (const texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
      const range = new Range();
      range.selectNode(texts.currentNode);
      const paged = (line) => panel.id === "caption" && (line.top > box.bottom - line.height || line.top < box.top);
      if (![...range.getClientRects()].every((line) => within(line, box) || paged(line))) faults.push("text spills");
    }
    return faults.map((fault) => `${fault}: ${panel.textContent.slice(0, 30)}`);
  });
}"""


class Stream:
    """A table of its own, and an overlay on it."""

    def __init__(self, service, page):
        self.service, self.page, self.table = service, page, uuid.uuid4().hex
        self.caption, self.card = page.locator("#caption"), page.locator("[data-moment]")

    def do(self, *lines):
        self.service.do(*lines, table=self.table)
        if self.page.url != "about:blank":
            self.catch_up()

    def open(self, query=""):
        self.page.goto(f"{self.service.url}/overlay/{self.table}?{query}")
        self.catch_up()

    def stop_the_clock(self):
        """The page's timers wait for `page.clock.run_for`. Pings are off, since none could be answered in that time."""
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)
        self.page.add_init_script("addEventListener('readystatechange', () => (window.setInterval = () => {}), true)")

    def catch_up(self):
        version = self.service.board(self.table, token=None)["version"]
        expect(self.page.locator("html")).to_have_attribute("data-version", str(version))

    def plate(self, name):
        return self.page.locator(f'[data-name="{name}"]')

    def numerals(self, name=None):
        """Read once and not awaited: a numeral is true from the moment that its board arrives."""
        found = self.plate(name).locator("[data-value]") if name else self.page.locator("[data-pool] [data-value]")
        return dict(found.evaluate_all("all => all.map(each => [each.dataset.value, Number(each.textContent)])"))

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot(omit_background=True)))

    def each(self, attribute):
        found = self.page.locator(f"[{attribute}]")
        return found.evaluate_all("(all, name) => all.map(each => each.getAttribute(name))", attribute)

    def spills(self, selector=".plate, .showing #caption"):
        self.page.evaluate(SETTLE)
        return self.page.evaluate(SPILLS, selector)

    def moved(self):
        self.page.evaluate(SETTLE)
        return self.page.evaluate("moved")


class Feed:
    """Stands in for the service's WebSocket, for kinds that it does not have and connections that it would not drop."""

    def __init__(self, stream, query=""):
        self._stream, self._sockets = stream, []
        self.board = stream.service.board(stream.table, token=None)
        stream.page.route_web_socket("**/live?*", self._greet)
        stream.page.goto(f"{stream.service.url}/overlay/{stream.table}?{query}")
        self._arrived()

    def _greet(self, socket):
        self._sockets.append(socket)
        socket.on_message(lambda _: socket.send('{"pong":true}'))
        socket.send(json.dumps({"board": self.board, "events": []}))

    def send(self, countdowns, *events):
        self._change(countdowns)
        told = [{"text": "", "version": self.board["version"], **event} for event in events]
        self._sockets[-1].send(json.dumps({"board": self.board, "events": told}))
        self._arrived()

    def miss(self, countdowns):
        """The board changes while the connection is down."""
        self._change(countdowns)
        self._sockets[-1].close()
        self._arrived()

    def _change(self, countdowns):
        self.board = {**self.board, "version": self.board["version"] + 1, "countdowns": countdowns}

    def _arrived(self):
        expect(self._stream.page.locator("html")).to_have_attribute("data-version", str(self.board["version"]))


def tracker(name, *gauges, status="running"):
    """Each gauge is its label, value, most and text."""
    shown = [dict(zip(("label", "value", "most", "text"), gauge, strict=True), least=0) for gauge in gauges]
    return {
        "name": name,
        "kind": "tracker",
        "tracker": "Custom",
        "visibility": "public",
        "status": status,
        "gauges": shown,
    }


@pytest.fixture(scope="module")
def overlay_service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("overlay") / "game.db", nats=False) as serving:
        yield serving


@pytest.fixture
def stream(overlay_service, browser):
    """No test may leave an error in the browser's console."""
    errors = []
    with browser.new_page(viewport={"width": 800, "height": 600}) as page:
        page.add_init_script(WATCH_MOTION)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield Stream(overlay_service, page)
    assert errors == []
