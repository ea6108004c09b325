"""A player's phone."""

import pytest
from playwright.sync_api import expect

from tests.support import season
from tests.support.console import EVENT, game, key, panel, reading, service, waiting
from tests.support.taps import double_tap, tap

__all__ = ["game", "service"]


def sit(game, link):
    phone = game.open(link, 390, 844)
    expect(phone.get_by_role("heading", name="Ash", exact=True)).to_be_visible()
    return phone


def test_a_seat_is_handed_out_played_and_revoked(game):
    console = game.console(*EVENT)
    tap(key(console, "Seats"))
    expect(console.locator("#loopback")).to_contain_text("--host 0.0.0.0", use_inner_text=True)
    expect(console.locator("#loopback")).to_be_visible()
    tap(console.get_by_role("button", name="Give a seat: Ash"))
    expect(console.get_by_alt_text("QR code of Ash's link")).to_be_visible()
    phone = sit(game, console.get_by_label("Seat link").input_value())
    assert "token" not in phone.url

    phone.reload()
    tap(phone.get_by_role("button", name="Add a die: Destiny 2 → 1"))
    expect(console.locator("#undo")).to_contain_text("Ash")
    tap(key(console, "Close"))
    tap(console.get_by_role("button", name="Revoke: Ash"))
    expect(console.get_by_role("button", name="Give a seat: Ash")).to_be_visible()
    expect(phone.get_by_text("The GM has revoked it")).to_be_visible()
    assert game.board()["tides"]["destiny"] == 1


def test_a_trait_is_paid_by_destiny_or_by_doom(game):
    game.do(*EVENT, "set destiny 1")
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    tap(key(phone, "Pay Destiny"))
    expect(phone.get_by_role("alert")).to_have_text("Type its name first.")
    phone.keyboard.type("Keen ")
    game.do("gain doom")
    expect(reading(phone, "Doom")).to_have_text("3")
    phone.keyboard.type("Eye")
    tap(key(phone, "Pay Destiny"))
    expect(key(phone, "Pay Destiny")).to_be_disabled()
    phone.get_by_label("Trait's name").fill("Keen Eye")
    tap(phone.get_by_role("button", name="Add to Doom: Doom 3 → 4"))
    expect(reading(phone, "Doom")).to_have_text("4")
    assert [trait["name"] for trait in game.board()["tides"]["traits"]] == ["Keen Eye"] * 2


def test_a_player_presses_only_their_own_sequences_and_cards(game):
    game.do("sequence Ward owner=Ash card=Aegis", "sequence Hex owner=Brin")
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    tap(key(phone, "Use for 1"))
    expect(phone.get_by_role("status")).to_contain_text("Ash uses Ward for 1")
    expect(panel(phone, "Hex").get_by_role("button")).to_have_count(0)
    expect(key(panel(phone, "Ward"), "Flipside")).to_be_disabled()
    phone.get_by_label("Action Card's name").fill("Cleave")
    tap(key(panel(phone, "Action Card"), "Flipside"))
    expect(phone.get_by_role("status")).to_have_text("Ash plays the flipside of Cleave.")


def test_no_byte_that_reaches_a_late_joiner_holds_a_secret(game):
    game.do("sequence Traitor owner=Ash hidden", "use Traitor", "clock Watch 987 veiled")
    phone, frames, responses = game.device(390, 844), [], []
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    phone.on("requestfinished", lambda request: "/api/" in request.url and responses.append(request.response()))
    phone.goto(game.service.seat("Ash", game.table)["link"])
    expect(panel(phone, "Watch")).to_have_text("WatchVeiled")
    game.do("use Traitor", "undo", "rewind 3", "clock Alarm 4")
    expect(panel(phone, "Alarm")).to_be_visible()
    heard = "".join([*frames, *(response.text() for response in responses)]).replace(game.table, "")
    assert [word in heard for word in ("Watch", "player", "Traitor", "987", '"seq"')] == [True, True, *[False] * 3]


def test_a_page_without_a_link_says_what_to_do(game):
    expect(game.open(f"/seat/{game.table}").get_by_role("alert")).to_contain_text("Ask the GM for a link")


def test_a_double_tap_pays_once_and_presses_wait_for_a_paused_service(game):
    game.do(*EVENT)
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    with game.paused():
        for trait in ("Keen", "Bold", "Slip"):
            phone.get_by_label("Trait's name").fill(trait)
            double_tap(key(phone, "Add to Doom"))
        tap(key(phone, "Show every press that waits"))
        tap(key(phone, "Drop: Slip"))
        expect(waiting(phone)).to_have_count(2)
    expect(waiting(phone)).to_have_count(0)
    assert game.played()[3:] == [("trait", "Keen", "Ash"), ("trait", "Bold", "Ash")]


def test_a_sentence_about_what_was_hidden_meanwhile_goes_on_reconnecting(game):
    game.do("clock Betrayal 4")
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    game.do("tick Betrayal")
    expect(phone.get_by_role("status")).to_contain_text("Betrayal")
    with game.cut_off(phone):
        game.do("hide Betrayal")
    expect(phone.get_by_role("status")).to_contain_text("Live")
    expect(phone.locator("body")).not_to_contain_text("Betrayal")


def test_an_old_link_spoils_no_good_one_and_each_tab_keeps_its_seat(game):
    old, good, brins = (game.service.seat(name, game.table)["link"] for name in ("Ash", "Ash", "Brin"))
    phone = sit(game, good)
    phone.goto(old)
    expect(phone.get_by_text("This link no longer opens a seat")).to_be_visible()
    tap(key(phone, "Use this browser's other link"))
    expect(phone.locator("#player")).to_have_text("Ash")

    with phone.expect_popup() as opened:
        phone.evaluate("(link) => open(link, '_blank', 'noopener')", brins)
    expect(opened.value.locator("#player")).to_have_text("Brin")
    phone.reload()
    expect(phone.locator("#player")).to_have_text("Ash")


def test_a_player_is_refused_and_helped_in_a_players_words(game):
    game.do("cohort Ash", "scenario start")
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    key(phone, "Add a die").click(force=True)
    expect(phone.get_by_role("alert")).to_be_visible()
    expect(phone.get_by_role("alert")).not_to_contain_text("Legal now")
    expect(phone.locator("code")).to_have_count(0)


@pytest.mark.slow
def test_a_seat_opens_on_the_board_with_its_groups_and_colours_and_asks_how_a_trait_shows(game):
    game.do(*season.clocks())
    phone = sit(game, game.service.seat("Ash", game.table)["link"])
    expect(phone.locator("main h2 bdi")).to_have_text([*season.GROUPS, "Veiled"])
    expect(panel(phone, "Red Sashes").locator(".gauges")).to_be_in_viewport()
    expect(panel(phone, "Red Sashes")).to_have_css("--colour", "#f5524f")
    expect(phone.locator("main input")).to_have_count(0)

    game.do(*EVENT)
    phone.get_by_label("Trait's name").fill("Keen Eye")
    panel(phone, "Trait").get_by_label("How does it show").fill("a glint in the reeds")
    tap(key(phone, "Pay Destiny"))
    expect(phone.get_by_role("status")).to_contain_text("a glint in the reeds")
    panel(phone, "Destiny and Doom").get_by_label("How does it show").fill("one last push")
    tap(key(phone, "Add a die"))
    expect(phone.get_by_role("status")).to_contain_text("one last push")
