"""Each press that was meant lands once and in order, the page shows those that wait, and no other press happens."""

import random

import pytest
from playwright.sync_api import Error, expect

from tests.support.console import EVENT, game, key, panel, reading, service, waiting
from tests.support.taps import NOTICING, double_tap, tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]


def test_quick_taps_on_different_buttons_are_all_taken(game):
    page = game.console(*EVENT, "scene Bridge d12")
    who, result = key(page.locator("#who"), "Ash"), key(panel(page, "Bridge"), "Success")
    tap(key(page.locator("#who"), "Brin"))
    page.wait_for_timeout(NOTICING * 1000)  # From here on nothing moves, so neither tap gets a second try.
    who.click()
    result.click()
    expect(page.get_by_role("status")).to_contain_text("Ash succeeds")


def test_different_presses_forms_and_lines_wait_for_a_stopped_service_and_a_reload(game):
    page = game.console("cohort Ash Brin Cato", "scenario start", "event start", "scene Bridge d12")
    address = page.url
    with game.stopped():
        for player, result in (("Ash", "Success"), ("Brin", "Failure"), ("Cato", "Success")):
            tap(key(page.locator("#who"), player))
            tap(key(panel(page, "Bridge"), result))
        for trait in ("Keen", "Bold"):
            tap(key(page, "Trait…"))
            page.keyboard.type(f"{trait}\n")
            expect(page.get_by_role("dialog")).to_have_count(0)
        for name in ("Gate", "Moat"):
            page.keyboard.type(f"n{name}\n")
            expect(page.get_by_role("dialog")).to_have_count(0)
        page.keyboard.type("/gain doom 2\nspin Nowhere\n")
        labels = [
            "Ash",
            "Brin",
            "Cato · Bridge: Success",
            "Keen",
            "Bold",
            "Gate",
            "Moat",
            "gain doom 2",
            "spin Nowhere",
        ]
        expect(waiting(page)).to_contain_text(labels)
        expect(page.get_by_role("status")).to_have_text("9 presses are waiting. Offline. Reconnecting…")
        with pytest.raises(Error, match="REFUSED"):
            page.reload()
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("spin Nowhere")  # A late refusal stays until it is dismissed.
    expect(waiting(page)).to_have_count(0)
    assert game.played()[4:] == [
        *(("test", "Bridge", by) for by in ("Ash", "Brin", "Cato")),
        *(("trait", name, None) for name in ("Keen", "Bold")),
        *(("scene", name, None) for name in ("Gate", "Moat")),
        ("gain", None, None),
    ]
    tap(key(page, "Dismiss"))
    expect(page.get_by_role("status")).to_contain_text("Doom rises")


def test_presses_show_at_once_while_the_service_is_paused_and_each_can_be_dropped(game):
    page = game.console(*EVENT, "scene Bridge d12")
    with game.paused():
        tap(key(page, "Miff"))  # This one is in the service's socket, and cannot be called back.
        expect(waiting(page)).to_have_count(1, timeout=3000)
        for _ in range(5):
            tap(key(page, "Gain Doom"))
        expect(key(page, "Gain Doom")).to_have_attribute("data-waiting", "5")
        tap(page.get_by_role("button", name="Drop: Bridge: Miff"))
        tap(key(page, "Failure"))
        expect(page.locator("#undo")).to_contain_text("Drop Bridge: Failure")
        tap(page.locator("#undo"))
        expect(waiting(page)).to_have_text(["Gain Doom✕"] * 5)
    expect(reading(page, "Doom")).to_have_text("7")
    assert game.played()[4:] == [("gain", None, None)] * 5


@pytest.mark.parametrize("reached", [True, False])
def test_a_dropped_press_whose_fate_is_unknown_is_undone_only_if_it_landed(game, reached):
    page, held = game.console("clock Alarm 8", "tick Alarm"), []
    page.route("**/commands", lambda route: held.append(route), times=1)
    tap(key(page, "Great"))
    expect(waiting(page)).to_have_count(1)
    tap(page.locator("#undo"))
    if reached:
        game.do(held[0].request.post_data)
    with page.expect_response("**/landed?*"):
        held[0].abort()
    tap(key(page, "Limited"))
    expect(page.get_by_role("status")).to_contain_text("Alarm fills to 2 of 8.")
    assert game.board()["seq"] == (5 if reached else 3)


def test_four_quick_undos_undo_four(game):
    page = game.console("clock Alarm 8", *["tick Alarm"] * 6)
    page.keyboard.type("uuuu")
    expect(reading(page, "Ticks")).to_have_text("2")


def test_a_double_tap_presses_nothing_twice_and_nothing_that_comes_under_it(game):
    page = game.console(*EVENT, "clock Done 1", "tick Done", "scene Bridge d12")
    page.set_viewport_size({"width": 390, "height": 844})
    double_tap(key(page, "Clear"))
    expect(panel(page, "Done")).to_have_count(0)
    double_tap(key(page, "Success"))
    expect(page.get_by_role("alert")).to_contain_text("A double tap counts once")
    tap(key(page, "Trait…"))
    page.keyboard.type("Keen")
    double_tap(page.locator("dialog [type=submit]"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    double_tap(page.locator("#new"))
    page.keyboard.type("Gate")
    double_tap(page.locator("dialog [type=submit]"))
    expect(panel(page, "Gate")).to_be_visible()
    double_tap(key(page.locator("#who"), "Ash"))
    tap(key(panel(page, "Gate"), "Miff"))
    expect(page.get_by_role("status")).to_contain_text("Ash miffs")
    assert [verb for verb, *_ in game.played()[6:]] == ["clear", "test", "trait", "scene", "test"]
    assert game.board()["seq"] == 11


def test_a_double_tap_revokes_one_seat(game):
    for name in ("Ash", "Brin"):
        game.service.seat(name, game.table)
    page = game.console()
    tap(key(page, "Seats"))
    double_tap(key(page, "Revoke").first)
    expect(page.locator("#seats li b")).to_have_text(["Brin"])
    assert game.service.get(f"/api/tables/{game.table}/seats").json()["seats"] == ["Brin"]


def test_a_button_that_another_consoles_press_moves_under_the_finger_is_not_pressed(game):
    page = game.console()
    page.clock.install()
    game.do("clock Alarm 4", "clock Watch 4")
    key(panel(page, "Alarm"), "Great").hover()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))  # However slow this machine is, no time passes.
    game.do("clear Alarm")
    expect(panel(page, "Alarm")).to_have_count(0)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("alert")).to_contain_text("nothing was pressed")
    page.keyboard.type("uu")  # Nor has the GM yet read what Undo would take back.
    page.clock.resume()
    tap(key(page, "Limited"))
    expect(reading(page, "Ticks")).to_have_text("1")


def test_a_digit_does_not_clear_the_countdown_that_it_has_ended(game):
    page = game.console("clock Alarm 1", "clock Watch 4")
    page.keyboard.type("j1")
    expect(key(page, "Clear")).to_be_visible()
    page.keyboard.type("1j2")
    expect(reading(panel(page, "Watch"), "Ticks")).to_have_text("2")
    assert [verb for verb, *_ in game.played()[2:]] == ["tick", "tick"]


def test_typed_words_and_pasted_lines_play_nothing(game):
    page = game.console(*EVENT, "gain doom")
    bar = page.get_by_label("Command", exact=True)
    page.keyboard.type("acreate opportunity")
    expect(page.get_by_label("Find a command")).to_have_value("create opportunity")
    expect(page.locator(".catalogue b").first).to_have_text("Create opportunity")
    page.keyboard.press("Escape")
    for words in ("undo that", "note the duke lies", "run 2", "tick Alarm 2"):
        key(page, "Gain Doom").focus()
        page.keyboard.type(words)
        expect(bar).to_have_value(words)
        bar.fill("")

    page.evaluate("""addEventListener("copy", (event) => {
        event.clipboardData.setData("text/plain", "gain doom 1\\nclock Mutiny 6 hidden");
        event.preventDefault();
    })""")
    for chord in ("ControlOrMeta+c", "ControlOrMeta+v"):
        page.keyboard.press(chord)
    expect(page.get_by_role("alert")).to_contain_text("several lines")
    expect(bar).to_have_value("")
    assert game.board()["seq"] == 4


@pytest.mark.parametrize("seed", range(2))
def test_random_presses_through_outages_land_as_they_were_meant(game, seed):
    page = game.console(*EVENT, "clock Alarm 99", "clock Watch 99")
    page.set_viewport_size({"width": 1500, "height": 900})
    chance, meant = random.Random(seed), []

    def button(press):
        name, by = chance.choice(["Alarm", "Watch"]), chance.choice(["Ash", "Brin", None])
        if by:
            tap(key(page.locator("#who"), by))
        press(key(panel(page, name), "Limited"))
        meant.append(("tick", name, by))

    def form():
        tap(key(page, "Trait…"))
        page.keyboard.type(name := f"T{chance.randrange(10**6)}")
        tap(page.get_by_role("radio", name="Doom"))
        double_tap(page.locator("dialog [type=submit]"))
        expect(page.get_by_role("dialog")).to_have_count(0)
        meant.append(("trait", name, None))

    def line():
        page.get_by_label("Command", exact=True).fill("gain doom")
        page.keyboard.press("Enter")
        meant.append(("gain", None, None))

    def undo():
        if meant:
            tap(page.locator("#undo"))
            meant.pop()

    def play(count):
        moves = [lambda: button(tap), lambda: button(double_tap), form, line, undo]
        for move in chance.choices(moves, [3, 2, 1, 1, 2], k=count):
            move()

    for outage in chance.sample([game.paused, game.stopped], 2):
        play(3)
        expect(waiting(page)).to_have_count(0)
        with outage():
            play(6)
            for _ in range(2):
                button(tap)
            tap(key(page, "Show every press that waits"))
            drops = waiting(page).filter(has_text="Limited").get_by_role("button")
            expect(drops.last).to_be_visible()
            page.wait_for_timeout(200)  # The last press is listed only once it has waited for a moment.
            tap(drops.nth(-2))
            del meant[-2]
        if chance.random() < 0.5:
            page.reload()
            expect(page.locator("#undo small")).not_to_be_empty()
    page.get_by_label("Command", exact=True).fill("note the end")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("the end")
    assert game.played()[5:-1] == meant
