"""A tracker from the console to the overlay."""

import pytest
from playwright.sync_api import expect

from tests.support.console import game, key, panel, reading, send_form, service  # noqa: F401
from tests.support.taps import tap

pytestmark = pytest.mark.slow

FUSE = """name = “Fuse”
[meters]
length = { start = "ask", at.min = { end = "boom" } }
[moves]
burn = { add.lenght = -1 }
cut = { spend.length = "ask" }
"""


def test_a_shipped_tracker_asks_for_its_values(game):  # noqa: F811
    page = game.console()
    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name="Track", exact=True))
    tap(page.get_by_role("radio", name="Heat"))
    page.get_by_label("Name", exact=True).fill("Torch")
    tap(page.get_by_role("radio", name="Usage die"))
    send_form(page, d8=True, Hidden=True)
    expect(reading(panel(page, "Torch"), "Supply")).to_have_text("d8")
    expect(panel(page, "Torch").locator(".odds")).to_contain_text("About 9 more rolls")
    assert game.board()["countdowns"][0]["visibility"] == "hidden"


def test_a_file_is_uploaded_mended_tried_defined_and_played_on_air(game):  # noqa: F811
    page = game.console()
    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name="Track", exact=True))
    tap(page.get_by_role("button", name="Define your own"))
    saved = {"name": "fuse.toml", "mimeType": "text/plain", "buffer": FUSE.replace("\n", "\r\n").encode("utf-16")}
    page.locator("dialog [type=file]").set_input_files(saved)
    expect(page.get_by_role("list", name="Mistakes")).to_contain_text("moves.burn.add.lenght")

    page.get_by_label("Definition").fill(FUSE.replace("lenght", "length"))
    scratch = page.get_by_role("region", name="Scratch table")
    expect(reading(scratch, "Length")).to_have_text("3")
    tap(key(scratch, "Burn"))
    expect(reading(scratch, "Length")).to_have_text("2")
    assert game.board()["seq"] == 0

    tap(page.get_by_role("button", name="Define Fuse"))
    expect(page.get_by_role("radio", name="Fuse")).to_be_checked()
    send_form(page, **{"Name": "Keg", "Starting length": "5"})
    overlay = game.overlay()
    expect(overlay.locator('[data-name="Keg"] [data-value]')).to_have_text("5")
    tap(key(panel(page, "Keg"), "Cut…"))
    send_form(page, Amount="5")
    expect(overlay.locator("[data-moment] h1")).to_have_text("boom")

    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name="Track", exact=True))
    tap(page.get_by_role("button", name="Edit this one"))
    editor = page.get_by_label("Definition")
    expect(page.get_by_role("button", name="Define Fuse")).to_be_visible()
    editor.fill(editor.input_value().replace("boom", "bang"))
    expect(page.get_by_text("This replaces the table's Fuse")).to_be_visible()
    tap(page.get_by_role("button", name="Replace Fuse"))
    expect(page.get_by_role("radio", name="Fuse")).to_be_checked()
