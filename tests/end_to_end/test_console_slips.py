"""A GM's slips, and what the console does with each."""

import pytest
from playwright.sync_api import expect

from tests.support.console import EVENT, game, key, panel, reading, send_form, service, waiting
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]


def test_a_cancelled_form_opens_empty(game):
    page = game.console()
    for opener, label in ((key(page, "Note…"), "Text"), (page.locator("#new"), "Name")):
        tap(opener)
        page.keyboard.type("The duke lies")
        expect(page.get_by_label(label, exact=True)).to_have_value("The duke lies")
        page.keyboard.press("Escape")
        tap(opener)
        expect(page.get_by_label(label, exact=True)).to_have_value("")
        page.keyboard.press("Escape")


def test_resume_takes_the_place_of_pause_and_a_rename_keeps_the_focus(game):
    page = game.console("scene Bridge d6", "clock Alarm 4")
    page.set_viewport_size({"width": 390, "height": 2400})
    for name in ("Bridge", "Alarm"):
        tap(key(panel(page, name), "More"))
        place = key(panel(page, name), "Pause").bounding_box()
        tap(key(panel(page, name), "Pause"))
        expect(key(panel(page, name), "Resume")).to_have_count(2)
        assert key(panel(page, name), "Resume").last.bounding_box() == place
    tap(key(panel(page, "Alarm"), "Rename…"))
    send_form(page, New="Sirens")
    expect(key(panel(page, "Sirens"), "Rename…")).to_be_focused()


def test_labels_and_presses_allow_for_those_that_wait(game):
    page = game.console("clock Alarm 8", "tick Alarm", "tick Alarm 2", "tick Alarm 3")
    with game.paused():
        for undo, redo in (("3 of 8", "6 of 8"), ("1 of 8", "3 of 8")):
            tap(page.locator("#undo"))
            expect(page.locator("#undo")).to_contain_text(undo)
            expect(page.locator("#redo")).to_contain_text(redo)
        tap(key(panel(page, "Alarm"), "More"))
        tap(key(page, "Rename…"))
        send_form(page, New="Sirens")
        tap(key(page, "Great"))
        expect(waiting(page)).to_have_count(4)
    expect(reading(panel(page, "Sirens"), "Ticks")).to_have_text("4")


def test_a_line_typed_on_a_panel_goes_to_the_bar_and_one_key_plays_what_a_refusal_offers(game):
    page = game.console('clock "Night Watch" 8')
    bar = page.get_by_label("Command", exact=True)
    for words in ("1d6", "2 doom", "night watch +1"):
        panel(page, "Night Watch").focus()
        page.keyboard.type(words)
        expect(bar).to_have_value(words)
        bar.fill("")
    bar.fill("tick night")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").get_by_role("button")).to_contain_text("Night Watch")
    page.keyboard.press("Tab")
    expect(reading(page, "Ticks")).to_have_text("1")
    expect(bar).to_have_value("")
    assert game.board()["seq"] == 2

    tap(key(page, "Seats"))
    page.get_by_label("Role").select_option("button")
    page.locator("#seats textarea").press_sequentially("undo")
    expect(page.locator("#seats textarea")).to_have_value("undo")


def test_one_result_is_built_from_several_dice_and_six_names_are_in_sight(game):
    page = game.console("cohort Ashley Brinna Cato Dara Evander Fenwick", *EVENT[1:])
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.locator("#who div button")).to_have_count(6)
    for name in page.locator("#who div button").all():
        expect(name).to_be_in_viewport(ratio=0.99)
    for label in ("Overpowering", "Start again", "Critical", "Botch", "Critical", "Report it"):
        tap(key(page, label))
    expect(page.get_by_role("status")).to_contain_text("pending")
    tides = game.board()["tides"]
    assert (game.board()["seq"], tides["pending_destiny"], tides["pending_doom"]) == (4, 2, 1)


def test_a_review_names_what_a_rewind_reveals_and_undoes_and_what_a_strike_drops_before_the_dice(game):
    page = game.console("clock Plot 4", "tick Plot", "hide Plot", "amend 2 tick Plot 2")
    dialog, bar = page.get_by_role("dialog"), page.get_by_label("Command", exact=True)
    bar.fill("rewind 2")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("region", name="Secrets that go on air")).to_contain_text("Plot")
    expect(dialog.get_by_role("region", name="Corrections that are undone")).to_contain_text("#4")
    assert game.board()["seq"] == 4
    tap(key(dialog, "Rewind and reveal Plot"))
    expect(panel(page, "Plot").locator(".badge")).to_have_text("Public")

    game.do("pool Fuse 4", "roll Fuse 6 6 1 1", "roll Fuse 6 1", "roll Fuse")
    bar.fill("strike 7")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("region", name="dropped")).to_contain_text("#8")
    tap(key(dialog, "Strike and drop 1"))
    expect(dialog).to_have_count(0)


def test_the_timeline_names_the_seat_and_corrects_a_tick_from_before_a_rename(game):
    game.do("clock Alarm 8")
    game.service.post("tick Alarm", game.table, game.service.seat("Booth", game.table, role="crew")["token"])
    page = game.console("rename Alarm Sirens")
    tap(key(page, "Timeline"))
    expect(page.locator('[data-seq="2"] small')).to_contain_text("pressed by Booth")
    tap(key(page, "Correct #2"))
    page.get_by_label("Steps", exact=True).fill("3")
    for label in ("Sirens", "See what changes", "Correct it"):
        tap(key(page.get_by_role("dialog"), label))
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert game.board()["countdowns"][0]["ticks"] == 3
