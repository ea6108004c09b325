"""The console says what is so, and fits the screen that it is on."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.console import EVENT, game, key, panel, send_form, service
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]

SCREENS = ((1920, 1080), (1280, 800), (800, 600), (390, 844), (667, 331))
CUT = """() => [...document.querySelectorAll(".key, .key > *, .lists")]
    .filter((node) => !node.closest("[aria-disabled=true]"))
    .filter((node) => node.scrollHeight > node.clientHeight + 2 || node.scrollWidth > node.clientWidth + 1
        || [...node.querySelectorAll(".numbers")].some((numbers) => numbers.offsetHeight > 20))
    .map((node) => node.textContent)"""


def test_the_audience_sees_everything_public_on_any_screen_whatever_the_link_says(game):
    page = game.console("clock Alarm 4", "clock Watch 4 veiled", "clock Traitor 4 hidden", "fear start 2")
    tap(key(page, "Stream"))
    only = page.get_by_label("Countdown", exact=True)
    expect(only.locator("option")).to_have_text(["Every one", "Alarm", "Watch (veiled)"])
    only.select_option("Watch")
    page.reload()
    expect(only).to_have_value("Watch")
    audience = page.get_by_role("region", name="The audience sees")
    expect(audience.locator("li")).to_have_text(["Watch", "Alarm", "Fear"])
    game.do('note "Night falls" public', "tick Traitor")
    expect(audience.locator("p")).to_contain_text("Night falls")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        expect(audience.locator("li").first).to_be_in_viewport(ratio=0.9)
        expect(audience.locator("p")).to_be_in_viewport(ratio=0.9)
    tap(audience.get_by_role("button"))
    expect(page.frame_locator("dialog iframe").locator("[data-name]")).to_have_count(2)

    page.goto(f"{page.url}-2")
    expect(page.get_by_label("Overlay link")).to_have_value(re.compile(r"-2\?show=all&corner="))


def test_the_link_takes_every_option_and_its_grace_is_counted_down(game):
    page = game.console("clock Alarm 4", "clock Traitor 4 hidden")
    tap(key(page, "Stream"))
    for label, value in (("Captions stay", "15"), ("Title cards", "off"), ("Sound", "on"), ("Grace", "10")):
        page.get_by_label(label).select_option(value)
    expect(page.get_by_label("Overlay link")).to_have_value(re.compile("&hold=15&moments=off&sound=on$"))
    game.do("tick Traitor")
    expect(page.locator("#undo")).to_contain_text("Traitor")
    expect(page.locator("#grace")).to_be_empty()
    game.do("tick Alarm")
    expect(page.locator("#grace")).to_have_text(re.compile(r"^\d+ s$"))
    game.do("undo")
    expect(page.locator("#grace")).to_be_empty(timeout=5000)


def test_no_preview_is_cut_and_the_panels_have_room_on_any_screen(game):
    countdowns = (f'countdown "The Siege of Tower {n}" 3 consequence' for n in range(4))
    page = game.console(*EVENT, "scene Keep d12", "test Keep failure", "fear start 2", *countdowns)
    expect(key(page, "Failure with Fear")).to_contain_text("Tower 3")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(CUT) == []
        assert page.locator("main").bounding_box()["height"] >= 300
        for always in ("#undo", "#new", "#notice", "#bar", "nav"):
            expect(page.locator(always)).to_be_in_viewport(ratio=0.99)


def test_traits_and_stages_to_come_are_listed_whole(game):
    traits = [f"A rather long trait {n}" for n in range(9)]
    page = game.console(*EVENT, *(f'trait "{name}" doom' for name in traits), "fudge Venom 4", "stage Venom 3 Coma")
    expect(panel(page, "Destiny and Doom").locator(".lists li span")).to_have_text(traits)
    expect(panel(page, "Venom").locator(".lists li")).to_contain_text("Coma")
    expect(panel(page, "Venom").locator(".lists li")).to_contain_text("GM only")
    assert page.evaluate(CUT) == []


def test_the_cohorts_form_opens_filled_in(game):
    page = game.console('cohort "Lady Brin"')
    tap(key(panel(page, "Destiny and Doom"), "More"))
    tap(key(page, "Cohort…"))
    expect(page.get_by_label("Names")).to_have_value("Lady Brin,")
    page.keyboard.press("End")
    page.keyboard.type(" Ash\n")
    expect(page.locator("#who div button")).to_have_text(["Lady Brin", "Ash"])


def test_who_needs_no_cohort(game):
    game.service.seat("Ash", game.table)
    page = game.console("scene Bridge d12", "test Bridge success by=Brin")
    expect(page.locator("#who div button")).to_have_text(["Ash", "Brin"])
    tap(key(page, "Someone else"))
    page.keyboard.type("Cato\n")
    tap(key(page, "Failure"))
    expect(page.get_by_role("status")).to_contain_text("Cato fails")
    expect(page.locator("#who div button")).to_have_text(["Ash", "Brin", "Cato"])


def test_a_form_is_for_its_own_panel_and_every_start_remembers_hidden(game):
    page = game.console("pool Fuse 3", "pool Flood 3")
    for name, typed in (("Fuse", "6 6 6"), ("Flood", "1 2 6")):
        more, roll = (key(panel(page, name), label) for label in ("More", "Roll…"))
        tap(more)
        tap(roll)
        expect(page.get_by_role("dialog", name=f"Roll: {name}").get_by_label("Name")).to_have_count(0)
        expect(page.get_by_role("dialog").get_by_label("Dice", exact=True)).to_have_value("")
        page.keyboard.type(typed + "\n" * (name == "Flood"))
        if name == "Fuse":
            page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert game.played()[2:] == [("roll", "Flood", None)]

    tap(page.locator("#new"))
    tap(page.get_by_role("radio", name="Hidden"))
    page.keyboard.press("Escape")
    page.keyboard.type("aclock\n")
    send_form(page, Name="Traitor")
    expect(panel(page, "Traitor").locator(".badge")).to_have_text("Hidden")


def test_a_table_is_named_as_people_write(game):
    page = game.console()
    tap(page.locator("#tables"))
    page.get_by_label("New table").fill("Zoë's Friday Game")
    expect(page.get_by_role("dialog")).to_contain_text("It will be called zoes-friday-game.")
    page.keyboard.press("Enter")
    expect(page.locator("#tables")).to_have_text("zoes-friday-game")


def test_a_seat_is_the_same_seat_however_its_name_is_spelt(game):
    token = game.service.seat("cato", game.table)["token"]
    page = game.console("cohort Ash Cato")
    tap(key(page, "Seats"))
    expect(page.locator("#seats li")).to_have_text(["AshGive a seat", "CatoPlayerNew linkRevoke"])
    page.get_by_label("Whose seat").fill("CATO")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Cato has a seat")
    assert game.service.get(f"/api/tables/{game.table}/seat/controls", token).status_code == 200


def test_the_status_line_catches_up_after_a_reconnect(game):
    page = game.console("clock Alarm 4")
    with game.cut_off(page):
        game.do("tick Alarm 2")
    expect(page.get_by_role("status")).to_have_text("Alarm fills to 2 of 4.")


def test_under_a_grace_the_strip_marks_what_the_audience_does_not_see_yet(game):
    page = game.console("clock Alarm 4", "clock Old 4")
    tap(key(page, "Stream"))
    with page.expect_response(lambda response: response.request.method == "POST" and "settings" in response.url):
        page.get_by_label("Grace").select_option("60")
    names, said = page.locator("#audience li"), page.locator("#audience p")
    game.do("clear Old", "fear start 2", "clock Slip 4")
    expect(names).to_have_text(["Slip (not yet)", "Old", "Alarm", "Fear (not yet)"])
    expect(said).to_have_text(re.compile("^Not on air yet: .*Slip"))
    expect(page.locator("#audience h2")).to_have_attribute("data-count", "2")
    game.do("undo")
    expect(names).to_have_text(["Old", "Alarm", "Fear (not yet)"])
    expect(said).to_be_empty()
    page.get_by_label("Grace").select_option("0")
    expect(names).to_have_text(["Alarm", "Fear"])
