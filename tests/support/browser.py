"""The system's own Chromium, kept off the network."""

import os
import shutil
import sys

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
MACOS = "/Applications/Chromium.app/Contents/MacOS/Chromium"


def launch(playwright):
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, (*NAMES, MACOS))), None)
    if not found:
        sys.exit("Chromium is missing. scripts/test installs it, or set CHROMIUM to its path.")
    return playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running on this thread, so a module that uses it cannot call `asyncio.run`."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()
