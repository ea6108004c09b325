"""A campaign's thirty clocks, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support import season
from tests.support.console import game, key, panel, reading, service
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]

FACTIONS = ("clock Crows 6 group=Factions", "clock Sashes 6 group=Factions", "clock Boat 4 group=Projects")
ALL_IN_REACH = """(selector) => [...document.querySelectorAll(selector)].every((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height - 2)?.closest("button") === button;
})"""


def shown(page):
    return page.locator("#countdowns :is(.name, h3, bdi)")


def countdown(game, name):
    return next(each for each in game.board()["countdowns"] if each["name"] == name)


def test_thirty_are_ticked_at_once_on_a_laptop_and_each_is_two_taps_away_on_a_phone(game):
    page = game.console(*season.clocks())
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(key(page, "+")).to_have_count(30)
    page.wait_for_function(ALL_IN_REACH, arg=".quick .key")
    tap(key(panel(page, "Dara's Eye"), "+"))
    expect(panel(page, "Dara's Eye").locator(".reading")).to_have_text("1/6")

    page.keyboard.type("fSASH")
    expect(shown(page)).to_have_text(["Underworld", "Red Sashes"])
    page.keyboard.type("\n1")
    expect(panel(page, "Red Sashes").locator(".reading")).to_have_text("1/8")

    tap(page.get_by_role("button", name="Healing"))
    expect(key(page, "+")).to_have_count(26)
    page.set_viewport_size({"width": 390, "height": 664})
    tap(key(page, "Show every panel's name"))
    page.wait_for_function(ALL_IN_REACH, arg=".index button")
    tap(key(page.get_by_role("dialog"), "Go to Cato's Lungs"))
    expect(key(panel(page, "Cato's Lungs"), "+")).to_be_in_viewport(ratio=0.99)


def test_countdowns_are_ordered_and_grouped_by_dragging_and_by_keys(game):
    page = game.console(*FACTIONS)
    tap(key(page, "List"))
    key(page, "Move Boat").drag_to(panel(page, "Sashes"), target_position={"x": 60, "y": 4})
    expect(shown(page)).to_have_text(["Factions", "Crows", "Boat", "Sashes"])
    key(page, "Move Boat").focus()
    page.keyboard.press("ArrowDown")
    expect(shown(page)).to_have_text(["Factions", "Crows", "Sashes", "Boat"])
    panel(page, "Sashes").focus()
    with game.paused():
        for arrow in ("Down", "Up", "Up"):
            page.keyboard.press(f"Alt+Arrow{arrow}")
    expect(shown(page)).to_have_text(["Factions", "Sashes", "Crows", "Boat"])
    expect(panel(page, "Sashes")).to_be_focused()
    game.do("clock Plot 4 hidden group=Cult")
    expect(panel(page, "Plot")).to_be_visible()
    key(page, "Move Boat").press("ArrowDown")
    expect(page.get_by_role("alert")).to_contain_text("would put the group Cult on air")
    assert game.board()["seq"] == 9


def test_the_details_take_a_reason_and_each_edit_and_a_finished_one_is_found_again(game):
    page = game.console(*FACTIONS)
    dialog = page.get_by_role("dialog")
    tap(key(page, "Open Crows"))
    dialog.get_by_label("Why?").fill("They bribe the watch")
    tap(key(dialog, "Standard"))
    expect(dialog.locator(".history li").first).to_contain_text("They bribe the watch")
    expect(dialog.get_by_label("Why?")).to_have_value("")
    tap(dialog.get_by_role("radio", name="Teal"))
    tap(dialog.get_by_label("Pinned"))
    tap(key(dialog, "Projects"))
    expect(dialog.locator(".history li")).to_have_count(5)
    size = dialog.get_by_label("Size", exact=True)
    size.fill("2")
    size.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("leaves none to go")
    size.fill("8")
    tap(key(dialog, "Set the size"))
    dialog.get_by_label("Group", exact=True).fill("Half a thou")
    dialog.get_by_label("Memo", exact=True).fill("Want the docks")
    page.keyboard.press("Escape")
    expect(panel(page, "Crows").locator(".memo")).to_have_text("Want the docks")
    wanted = {"ticks": 2, "limit": 8, "colour": "teal", "pinned": False, "group": "Projects"}
    assert {field: countdown(game, "Crows")[field] for field in wanted} == wanted

    tap(key(page, "Open Crows"))
    dialog.get_by_label("Memo", exact=True).fill(too_long := "x" * 5000)
    page.keyboard.press("Escape")
    tap(page.locator(".waiting [data-refused] button").first)
    expect(dialog.get_by_label("Memo", exact=True)).to_have_value(too_long)
    page.keyboard.press("Escape")

    game.do("rename Crows Rooks", "clear Rooks")
    page.get_by_label("Find a countdown").fill("crows")
    tap(key(page, "Look among the finished"))
    tap(dialog.get_by_role("button", name="Rooks"))
    expect(dialog.locator(".history")).to_contain_text("They bribe the watch")


def test_a_new_table_leads_to_a_countdown_the_overlay_and_a_seat(game):
    page = game.console()
    steps = page.get_by_role("region", name="First steps")
    steps.get_by_label("What is coming").fill("The Watch")
    page.keyboard.press("Enter")
    tap(key(panel(page, "The Watch"), "Standard"))
    tap(key(steps, "Copy"))
    overlay = game.open(steps.get_by_label("Link for OBS").input_value())
    expect(overlay.locator('[data-name="The Watch"] [data-value="ticks"]')).to_have_text("2")
    tap(key(steps, "Go to the seats"))
    page.get_by_label("Whose seat").fill("Ash")
    page.keyboard.press("Enter")
    seat = game.open(page.get_by_label("Seat link").input_value(), 390, 844)
    expect(seat.locator("main article")).to_have_count(1)
    expect(reading(seat, "Ticks")).to_have_text("2")
    page.reload()
    expect(steps.locator("[data-done]")).to_have_count(3)
    tap(key(steps, "Dismiss the first steps"))
    expect(steps).to_be_hidden()


def test_a_timer_is_started_and_moved_and_reads_right_on_a_phone_whose_clock_is_out(game):
    page = game.console()
    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name="Timer"))
    for label, text in (("Name", "Torch"), ("Duration", "50m"), ("Owner", "Ash")):
        page.get_by_role("dialog").get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    phone = game.device(390, 844)
    phone.add_init_script("{ const now = Date.now; Date.now = () => now() + 300_000; }")
    phone.goto(game.service.seat("Ash", game.table)["link"])
    for each in (page, phone):
        expect(reading(each, "Time")).to_contain_text("49:")
    tap(key(phone, "+1 min"))
    tap(key(page, "Pause"))
    expect(key(phone, "Resume")).to_be_visible()
    left = -int(-countdown(game, "Torch")["left"] // 1)
    for each in (page, phone):
        expect(reading(each, "Time")).to_have_text(f"{left // 60}:{left % 60:02}")
    assert left > 49 * 60
