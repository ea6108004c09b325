"""The system's Firefox, over WebDriver BiDi, and its WebKit, over classic WebDriver. Each has one page at a time."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.taps import until_taken

TIMEOUT = 60
ENTER = "\ue007"
FIND = """[...document.querySelectorAll(%s)].filter((node) => node.checkVisibility()
    && node.textContent.includes(%s) && !node.matches("[data-settling]")).slice(0, 1).map((node) => {
        node.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = node.getBoundingClientRect();
        return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    })"""


class Browser:
    """A subclass gives `open`, `evaluate`, `perform` and `faults`."""

    def find(self, selector, text=""):
        """Waits for an element that holds the text and can be pressed, and gives its centre."""
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            if found := self.evaluate(FIND % (json.dumps(selector), json.dumps(text))):
                return found[0]
            time.sleep(0.1)
        pytest.fail(f"No {selector} holds {text!r}. The pages raised {self.faults()}.")

    def click(self, selector, text=""):
        def tap():
            taps = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
            actions = [{"type": "pointerMove", **self.find(selector, text)}, *taps]
            self.perform({"type": "pointer", "id": "pointer", "actions": actions})

        until_taken(self.evaluate, tap)

    def type(self, text):
        actions = [{"type": type, "value": key} for key in text for type in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "key", "actions": actions})


class Firefox(Browser):
    def __init__(self, connection):
        self._connection, self._calls, self._faults = connection, 0, []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._page = self._call("browsingContext.create", type="window")["context"]

    def _call(self, method, **params):
        self._calls += 1
        self._connection.send(json.dumps({"id": self._calls, "method": method, "params": params}))
        while (message := json.loads(self._connection.recv(TIMEOUT))).get("id") != self._calls:
            if message["params"].get("type") == "javascript":
                self._faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._page, url=url, wait="complete")

    def evaluate(self, script):
        where = {"target": {"context": self._page}, "awaitPromise": False}
        answer = self._call("script.evaluate", expression=f"JSON.stringify({script})", **where)
        return json.loads(answer["result"]["value"])

    def perform(self, device):
        self._call("input.performActions", context=self._page, actions=[device])

    def faults(self):
        return self._faults


class WebKit(Browser):
    """Its driver has no log, so it hears only of what is raised once a page has loaded."""

    def __init__(self, http):
        self._http, self._session, self._faults = http, "/session", []
        (program, *_) = Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")
        options = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]}}
        self._session += "/" + self._call("", capabilities={"alwaysMatch": options})["sessionId"]

    def _call(self, path, **body):
        answer = self._http.post(self._session + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, url):
        self._faults = self.faults()
        self._call("/url", url=url)
        self.evaluate("(window.faults = [], addEventListener('error', ({ message }) => faults.push(message)))")

    def evaluate(self, script):
        return self._call("/execute/sync", script=f"return {script}", args=[])

    def perform(self, device):
        self._call("/actions", actions=[device])

    def faults(self):
        return self._faults + self.evaluate("window.faults ?? []")


@contextmanager
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is missing. scripts/test-slowest installs it."
    arguments = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


@contextmanager
def webkit(folder):
    assert shutil.which("WebKitWebDriver"), "WebKit is missing. scripts/test-slowest installs it."
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = ["xvfb-run", "-a", "-s", "-screen 0 1366x900x24", "WebKitWebDriver", f"--port={port}"]
    env = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "HOME": str(folder)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(arguments, env=env, start_new_session=True, **quiet) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=TIMEOUT) as http,
    ):
        try:
            _wait_until_ready(http)
            yield WebKit(http)
        finally:
            os.killpg(process.pid, signal.SIGTERM)  # The X server, the driver and the browser.


def _wait_until_ready(http):
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            return http.get("/status")
        time.sleep(0.1)
    pytest.fail("WebKitWebDriver did not start.")
