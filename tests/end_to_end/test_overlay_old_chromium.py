"""The overlay in Chromium 102, which is one older than the browser in OBS 30. Qt 6.4 is where one can still be had."""

import asyncio
import os
import subprocess
from pathlib import Path

import httpx
import pytest
from websockets.asyncio.client import connect

from doomclock.adapters.outbound.render.browser import DevTools
from tests.support.processes import free_port, listening, until
from tests.support.serving import Serving

pytestmark = pytest.mark.slowest

QT_PYTHON = os.environ.get("QT_PYTHON", Path(__file__).parents[2] / ".tools/qt/bin/python")
WINDOW = """
from PySide6.QtWidgets import QApplication
from PySide6.QtWebEngineWidgets import QWebEngineView
application, view = QApplication([]), QWebEngineView()
view.resize(1280, 720)
view.setHtml("")
view.show()
application.exec()
"""
WITHOUT_A_SCREEN = {
    "QT_QPA_PLATFORM": "offscreen",
    "QT_QUICK_BACKEND": "software",
    "QTWEBENGINE_DISABLE_SANDBOX": "1",
    "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu",
}
PLAY = (
    *("cohort Ash", "scenario start", "event start", "gain doom 9", "fear start 2", "scene Bridge d6"),
    *("test Bridge mixed", "pool Fuse 3", "roll Fuse 6 1 2", "undo", "fudge Venom Fair", "roll Venom"),
    *("timer Torch 10m", "pause Torch", "clock Crows 4 group=Factions colour=#3a7bd5", "tick Crows 4"),
)
SEEN = """({
  names: [...document.querySelectorAll("[data-name]")].map((plate) => plate.dataset.name),
  heading: document.querySelector(".group").innerText,
  colour: getComputedStyle(document.querySelector("[data-name=Crows]"), "::before").borderLeftColor,
  timer: /^(10:00|9:\\d\\d)$/.test(document.querySelector("[data-value=left]").innerText),
  card: document.querySelector("[data-moment] h1").textContent,
  widths: new Set([...document.querySelectorAll(".countdown")].map((plate) => plate.offsetWidth)).size,
})"""


@pytest.fixture
def old_chromium():
    """The address of its one page."""
    if not Path(QT_PYTHON).exists():
        pytest.skip("needs PySide6 6.4, which scripts/test-slowest installs under Python 3.11")
    port = free_port()
    environment = os.environ | WITHOUT_A_SCREEN | {"QTWEBENGINE_REMOTE_DEBUGGING": f"127.0.0.1:{port}"}
    with subprocess.Popen([QT_PYTHON, "-c", WINDOW], env=environment) as window:
        try:
            until(lambda: listening(port), 90)
            pages = until(lambda: httpx.get(f"http://127.0.0.1:{port}/json", trust_env=False, timeout=60).json())
            yield pages[0]["webSocketDebuggerUrl"]
        finally:
            window.terminate()


def test_every_layout_plays_with_no_error(old_chromium, store_path):
    async def watch(service):
        async with connect(old_chromium, proxy=None, max_size=None) as socket:
            devtools, errors = DevTools(socket), []
            listening = asyncio.create_task(devtools.listen())
            devtools.listeners[None, "Runtime.exceptionThrown"] = errors.append
            await devtools.call("Runtime.enable")

            async def value(expression):
                answer = await devtools.call("Runtime.evaluate", expression=expression, returnByValue=True)
                return answer["result"].get("value")

            async def catch_up(table):
                version = str(service.board(table, token=None)["version"])
                while not errors and await value("document.documentElement.dataset.version") != version:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                assert errors == []

            assert "Chrome/102." in await value("navigator.userAgent")
            for layout in ("plates", "slim"):
                await devtools.call("Page.navigate", url=f"{service.url}/overlay/{layout}?layout={layout}")
                await catch_up(layout)
                await value("window.setTimeout = () => {}")  # The title card stays, however slow the machine is.
                service.do(*PLAY, table=layout)
                await catch_up(layout)
                assert await value(SEEN) == {
                    "names": ["Bridge", "Fuse", "Venom", "Torch", "Crows"],
                    "heading": "FACTIONS",
                    "colour": "rgb(58, 123, 213)",
                    "timer": True,
                    "card": "It comes to pass",
                    "widths": 1,
                }
            listening.cancel()

    with Serving(store_path, nats=False) as service:
        asyncio.run(watch(service))
