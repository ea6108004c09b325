"""The console's own tools: signing in, the keyboard, the timeline, the stream and the downloads."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.console import EVENT, game, key, panel, reading, send_form, service
from tests.support.serving import TOKEN
from tests.support.taps import tap

pytestmark = pytest.mark.slow

__all__ = ["game", "service"]


def test_the_token_is_asked_for_then_kept_and_never_left_in_the_address(game):
    page = game.open(f"/console/{game.table}")
    expect(page.get_by_role("heading", name="This console is for the GM")).to_be_visible()
    for wrong in ("wrong", game.service.seat("Ash", game.table)["token"]):
        with page.expect_navigation():
            page.get_by_label("Console link or token").fill(wrong)
            page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="That is not the GM's token")).to_be_visible()
    page.goto(f"{page.url}#token={TOKEN}")
    expect(page.get_by_text("Three steps to a game")).to_be_visible()
    assert TOKEN not in page.url

    tap(page.locator("#tables"))
    page.get_by_label("New table").fill(f"{game.table}-B")
    page.keyboard.press("Enter")
    expect(page.locator("#tables")).to_have_text(f"{game.table}-b")


def test_the_keyboard_alone_plays(game):
    page = game.console("cohort Ash Brin")
    page.keyboard.type("nBridge\n")
    expect(panel(page, "Bridge")).to_be_focused()
    page.keyboard.type("ww2")
    expect(page.locator("#undo")).to_contain_text("Brin succeeds at Bridge")
    page.keyboard.type("u")
    expect(page.locator("#redo")).to_contain_text("Brin succeeds at Bridge")
    page.keyboard.type("/test br")
    expect(page.get_by_role("option")).to_have_text(["Bridge"])
    page.keyboard.press("Tab")
    page.keyboard.type("mif\n")
    expect(page.get_by_role("alert")).to_contain_text('not "mif"')
    expect(page.get_by_label("Command", exact=True)).to_have_value("test Bridge mif")
    page.keyboard.type("f # at last\n")
    expect(reading(panel(page, "Bridge"), "Dread")).to_have_text("5")
    expect(page.get_by_label("Command", exact=True)).to_have_value("")


def test_any_command_has_a_form_which_keeps_what_was_refused(game):
    page = game.console(*EVENT)
    tap(key(page, "All commands"))
    tap(key(page.get_by_role("dialog"), "Hand of doom"))
    tap(page.get_by_role("radio", name="Hinder"))
    page.get_by_label("Text").fill("Choking ash")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("costs 5 Doom")
    game.do("set doom 5")
    expect(reading(page, "Doom")).to_have_text("5")
    expect(page.get_by_label("Text")).to_be_focused()
    tap(page.get_by_label("Text"))  # Else a fast machine makes a double tap of the two sendings.
    send_form(page)
    assert game.board()["tides"]["traits"][0]["name"] == "Choking ash"


def test_the_timeline_previews_and_rewinds(game):
    page = game.console("clock Alarm 60", *["tick Alarm"] * 42)
    tap(key(page, "Timeline"))
    tap(key(page, "Older"))
    tap(page.locator('[data-seq="2"] .line'))
    expect(reading(page.get_by_role("dialog"), "Ticks")).to_have_text("1")
    assert game.board()["seq"] == 43
    tap(key(page, "Rewind to here"))
    tap(key(page, "Rewind"))
    expect(page.locator('[data-seq="3"]').get_by_text("undone")).to_be_visible()
    expect(page.locator('[data-seq="2"]').get_by_text("undone")).to_be_hidden()
    assert game.board()["countdowns"][0]["ticks"] == 1


def test_the_odds_stand_beside_what_they_are_of(game):
    page = game.console(*EVENT, "fudge Dying Fair")
    expect(panel(page, "Dying").locator("figcaption")).to_have_text("About 10.5 more rolls.")
    expect(panel(page, "Dying").locator(".chart .median")).to_have_count(1)
    page.get_by_label("Dice in the next roll").select_option("9")
    expect(panel(page, "Destiny and Doom").locator("figcaption")).to_contain_text("a roll of 9d6")


def test_the_overlay_link_is_built_and_previewed(game):
    page = game.console("clock Alarm 4", "clock Watch 4")
    tap(key(page, "Stream"))
    page.get_by_label("Countdown", exact=True).select_option("Watch")
    page.get_by_label("Theme").select_option("neon")
    link = f"{game.service.url}/overlay/{game.table}?show=all&countdown=Watch&corner=top-left&scale=1&theme=neon"
    expect(page.get_by_label("Overlay link")).to_have_value(link)
    page.locator("#stream iframe").scroll_into_view_if_needed()
    expect(page.frame_locator("#stream iframe").locator("[data-name]")).to_have_attribute("data-name", "Watch")
    tap(key(page, "Copy"))
    expect(key(page, "Copied")).to_be_visible()
    with page.expect_download() as loader:
        tap(page.get_by_text("Download the loader file"))
    assert "theme=neon" in loader.value.path().read_text("utf-8")


def test_a_night_ends_with_its_head_and_its_downloads(game):
    page = game.console("session start", "clock Alarm 4", "clock Traitor 4 hidden")
    tap(key(page, "End game night"))
    expect(page.get_by_role("dialog").get_by_label("Head")).to_have_value(re.compile("^[0-9a-f]{64}$"))
    tap(key(page, "Close"))
    tap(key(page, "Export"))

    def download(label, warning):
        with page.expect_download() as file:
            tap(page.get_by_role("button", name=f"{label} {warning}"))
        return file.value.path().read_text("utf-8")

    page.locator("#night").select_option("1")
    public = download("Recap in Markdown", "Safe to share")
    assert "Alarm" in public
    assert "Traitor" not in public
    tap(page.get_by_label("Put my secrets in the recaps"))
    assert "Traitor" in download("Recap in Markdown", "Holds your secrets")
    assert "Traitor" not in download("Subtitles", "Safe to share")
    assert [json.loads(line)["seq"] for line in download("Whole log", "Holds your secrets").splitlines()] == [*range(5)]
