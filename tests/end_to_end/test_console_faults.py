"""What has gone wrong in other trackers: lost presses, the wrong undo, moving buttons, clipped names."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.console import EVENT, game, key, panel, reading, service
from tests.support.serving import TOKEN
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]

NAMES = ["W" * 120, "The long fall " * 8 + "of Ys", "燃える橋の上の最後の戦い", "🔥🐉 👨‍👩‍👧‍👦", "<img src=x><b>bold"]
CLIPPED = """() => [...document.querySelectorAll("body, main, #board, #pools, .panel, h3, .reading, .key b")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.outerHTML.slice(0, 80))"""
PLACES = """() => [...document.querySelectorAll("main .keys .key, #undo")].map((key) => key.getBoundingClientRect())"""


def test_a_press_whose_reply_is_lost_lands_once(game):
    page, sent = game.console("clock Alarm 8"), []

    def lose_the_first_reply(route):
        sent.append(route.request.post_data)
        if len(sent) > 1:
            return route.continue_()
        game.do(sent[0])
        return route.abort()

    page.route("**/commands", lose_the_first_reply)
    with page.expect_response("**/commands"):
        tap(key(page, "Limited"))
    assert len(sent) == 2
    assert game.board()["seq"] == 2


def test_quick_presses_and_another_consoles_all_land(game):
    page, other = game.console(*EVENT), game.console()
    key(page, "Gain Doom").click(click_count=3)
    tap(key(other, "Gain Doom"))
    expect(reading(page, "Doom")).to_have_text("6")


def test_an_update_under_a_finger_loses_no_press(game):
    page = game.console("clock Alarm 8")
    key(page, "Limited").hover()
    page.mouse.down()
    game.do("tick Alarm")
    expect(key(page, "Limited")).to_contain_text("Ticks 1 → 2")
    page.mouse.up()
    expect(reading(page, "Ticks")).to_have_text("2")


@pytest.mark.parametrize(
    ("button", "rival", "refusal"),
    [("#undo", "gain doom", "The table is at record 5, not 4"), ("text=Add a die", "add dice", "the pool has 0")],
)
def test_a_press_that_is_overtaken_is_refused_beside_its_button(game, button, rival, refusal):
    page = game.console(*EVENT, "set destiny 1")
    page.route("**/commands", lambda route: (game.do(rival), route.continue_()))
    tap(page.locator(button))
    expect(page.get_by_role("alert")).to_contain_text(refusal)
    words, pressed = page.get_by_role("alert").bounding_box(), page.locator(button).bounding_box()
    assert 0 < pressed["y"] - words["y"] - words["height"] < 40
    assert game.board()["seq"] == 5


def test_updates_move_no_button_and_keep_the_focus_and_the_typing(game):
    page = game.console(*EVENT, "scene Bridge d12", "fudge Venom 4", "clock Alarm 2", "goal Vault d4")
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_label("Command", exact=True).fill("note half a thou")
    key(panel(page, "Bridge"), "Success").focus()
    before = page.evaluate(PLACES)
    game.do("test Bridge mixed", "hide Bridge", "result 9 9 1", "set doom 100")
    expect(reading(page, "Doom")).to_have_text("100")
    expect(panel(page, "Bridge").locator("figcaption")).to_be_visible()
    assert page.evaluate(PLACES) == before

    below = panel(page, "Vault").bounding_box()
    for line, status in (("pause Alarm", "Paused"), ("halt Venom", "Halted")):
        game.do(line)
        expect(panel(page, line.split()[1])).to_contain_text(status)
        assert panel(page, "Vault").bounding_box() == below
    expect(key(panel(page, "Bridge"), "Success")).to_be_focused()
    expect(page.get_by_label("Command", exact=True)).to_have_value("note half a thou")


@pytest.mark.parametrize(("line", "count"), [('trait "A rather long trait {}" doom', 9), ("stage Venom 1{} Coma", 1)])
def test_a_tap_where_a_growing_list_has_just_moved_a_button_presses_nothing_and_says_so(game, line, count):
    page = game.device(390, 2600)
    page.clock.install()
    game.do(*EVENT, "fudge Venom 20", "clock Alarm 9", "fear start 2")
    page.goto(f"{game.service.url}/console/{game.table}#token={TOKEN}")
    expect(key(page, "Spend Fear")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))  # However slow this machine is, no time passes.
    before = page.evaluate(PLACES)
    game.do(*map(line.format, range(count)))
    expect(page.locator(".lists li")).to_have_count(count)
    seq = game.board()["seq"]
    gone = [was for was, now in zip(before, page.evaluate(PLACES), strict=True) if now["y"] > was["y"] + 10]
    assert gone
    for was in gone:
        page.mouse.click(was["x"] + was["width"] / 2, was["y"] + 5)
        expect(page.get_by_role("alert")).to_contain_text("nothing was pressed")
    assert game.board()["seq"] == seq


def test_a_crowded_table_clips_no_name_or_numeral_at_any_size(game):
    scenes = [json.dumps({"do": "scene", "name": name, "die": 12}) for name in NAMES]
    page = game.console(*EVENT, "set doom 100", *scenes, *(f"clock C{n} 24" for n in range(7)))
    tap(key(page, "Panels"))
    expect(page.locator("#countdowns h3")).to_have_text([*NAMES, *(f"C{n}" for n in range(7))])
    expect(reading(page, "Doom")).to_have_text("100")
    for width, height in ((1920, 1080), (800, 600), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(CLIPPED) == []
        assert min(min(place["width"], place["height"]) for place in page.evaluate(PLACES)) >= 44
        expect(page.locator("#undo")).to_be_in_viewport(ratio=1)
    tap(key(page, "Go to Destiny and Doom"))
    expect(reading(page, "Doom")).to_be_in_viewport()
