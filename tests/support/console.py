"""What the tests of the console and the seats share: a table of their own, and pages open on it."""

import re
import signal
from contextlib import contextmanager
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.serving import TOKEN, Serving
from tests.support.taps import tap

expect.set_options(timeout=20_000)
# As on a phone that reaches the service by plain http.
INSECURE = "delete Crypto.prototype.randomUUID; delete Navigator.prototype.clipboard"
# Lets a test cut one page's WebSockets, and keep it from opening more, while the service runs on.
SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket {
    constructor(address) { super(window.cutOff ? `${address}/nowhere` : address); sockets.push(this); }
}"""
EVENT = ("cohort Ash Brin", "scenario start", "event start")


class Game:
    def __init__(self, browser, service):
        self.browser, self.service, self.table = browser, service, uuid4().hex
        self.pages, self.faults = [], []

    def do(self, *lines):
        return self.service.do(*lines, table=self.table)

    def board(self):
        return self.service.board(self.table)

    def played(self):
        """The verb, name and `by` of each command that is in force, oldest first."""
        lines, query = [], {}
        while page := self.service.get(f"/api/tables/{self.table}/timeline", params=query).json()["lines"]:
            lines, query = lines + page, {"before": page[-1]["seq"]}
        standing = [(line["command"], line["by"]) for line in reversed(lines) if not line["undone"]]
        return [(each["do"], each.get("name"), by) for each, by in standing if each["do"] not in ("undo", "redo")]

    @contextmanager
    def stopped(self):
        self.service.stop(kill=True)
        try:
            yield
        finally:
            self.service.start()

    @contextmanager
    def paused(self):
        self.service.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.service.process.send_signal(signal.SIGCONT)

    @contextmanager
    def cut_off(self, page):
        page.evaluate("window.cutOff = true; sockets.forEach((socket) => socket.close())")
        expect(page.get_by_role("status")).to_contain_text("Offline")
        yield
        page.evaluate("window.cutOff = false")

    def device(self, width=900, height=700):
        """Each page has a window and a storage of its own."""
        page = self.browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
        page.add_init_script(f"{INSECURE}; {SOCKETS}")
        page.on("pageerror", lambda fault: self.faults.append(fault))
        page.on("response", self._note_if_missing)
        self.pages.append(page)
        return page

    def _note_if_missing(self, response):
        if response.status == 404 and "/api/" not in response.url:
            self.faults.append(response.url)

    def open(self, address, *size):
        page = self.device(*size)
        page.goto(address if "://" in address else self.service.url + address)
        return page

    def console(self, *lines):
        if lines:
            self.do(*lines)
        page = self.open(f"/console/{self.table}#token={TOKEN}")
        expect(page.locator("#undo small")).not_to_be_empty()
        return page

    def overlay(self):
        return self.open(f"/overlay/{self.table}", 480, 360)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("console") / "game.db", nats=False) as serving:
        yield serving


@pytest.fixture
def game(browser, service):
    game = Game(browser, service)
    yield game
    for page in game.pages:
        page.close()
    assert not game.faults


def panel(page, name):
    return page.locator("main").get_by_role("article", name=name, exact=True)


def key(within, label):
    """A button by its label, whatever it says that it will do."""
    return within.get_by_role("button", name=re.compile(f"^{re.escape(label)}(:|$)"))


def waiting(page):
    return page.locator(".waiting li:not([data-refused])")


def reading(within, meter):
    return within.locator(f'[data-meter="{meter}"] b')


def send_form(page, **fields):
    """Fill in the open dialog by its labels. True chooses an option or sets a flag."""
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        if value is True:
            tap(dialog.get_by_label(re.compile(f"^{label}")))
        else:
            dialog.get_by_label(label, exact=True).fill(value)
    tap(dialog.locator("[type=submit]"))
    expect(dialog).to_have_count(0)


def start(page, kind, name, **fields):
    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name=kind, exact=True))
    send_form(page, Name=name, **fields)
    return panel(page, name)
