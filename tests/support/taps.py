"""Taps as a person makes them.

The pages turn away a tap that comes too soon after another, or after its button has moved. Whether a test's tap is
too soon depends on the machine's speed, so these see whether it was taken and, as a person would, try again if not.
"""

import contextlib
import time

from playwright.sync_api import Error

NOTICING = 0.55  # Seconds, and a little longer than in intent.js.
TRIES = 8
# The guard listens on the window, so only a tap that it lets through reaches the document.
_WATCH = """(document.addEventListener("click", () => (window.turnedAway = false), { capture: true, once: true }),
window.turnedAway = true)"""


def tap(control):
    until_taken(control.page.evaluate, control.click)


def double_tap(control):
    """The second tap carries its own time, so a busy machine cannot part it from the first."""
    session, first = control.page.context.new_cdp_session(control.page), {}

    def send(x, y, at):
        for type in ("mousePressed", "mouseReleased"):
            where = {"x": x, "y": y, "button": "left", "clickCount": 1}
            session.send("Input.dispatchMouseEvent", {"type": type, "timestamp": at, **where})

    def tap_once():
        control.hover()  # Waits until it is in sight and has settled.
        box = control.bounding_box()
        first.update(x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2, at=time.time())
        send(**first)

    until_taken(control.page.evaluate, tap_once)
    time.sleep(0.2)
    send(first["x"], first["y"], first["at"] + 0.2)


def until_taken(evaluate, gesture):
    for _ in range(TRIES):
        evaluate(_WATCH)
        gesture()
        if not _was_turned_away(evaluate):
            return
        time.sleep(NOTICING)
    raise AssertionError(f"The page turned away {TRIES} taps in a row.")


def _was_turned_away(evaluate):
    with contextlib.suppress(Error):  # The tap has led to another page.
        return evaluate("window.turnedAway")
    return False
