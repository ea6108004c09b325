"""The crew's console, a second GM's, and the panel that gives them out."""

import pytest
from playwright.sync_api import expect

from tests.support.console import EVENT, game, key, panel, reading, send_form, service
from tests.support.processes import cli
from tests.support.serving import TOKEN
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]


def give(console, name, role):
    console.get_by_label("Whose seat").fill(name)
    console.get_by_label("Role").select_option(label=role)
    console.keyboard.press("Enter")
    link = console.get_by_label("Seat link").input_value()
    tap(key(console, "Close"))
    return link


def revoke(game, name):
    cli("seat", name, "--revoke", "--store", game.service.store, "--table", game.table)


def test_the_crew_plays_what_is_public_hears_no_secret_and_is_shut_out_when_revoked(game):
    console = game.console(*EVENT, "clock Alarm 4", "stage Alarm 3 Betrayal", "clock Traitor 4 hidden")
    tap(key(console, "Seats"))
    link = give(console, "Booth", "Crew")
    expect(console.locator("#seats li").last).to_have_text("BoothCrewNew linkRevoke")
    expect(console.get_by_label("Role")).to_have_value("player")

    crew, frames, responses = game.device(1600, 900), [], []
    crew.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    crew.on("requestfinished", lambda request: "/api/" in request.url and responses.append(request.response()))
    crew.goto(link)
    tap(key(crew.locator("#who"), "Ash"))
    tap(key(panel(crew, "Alarm"), "Limited"))
    expect(reading(panel(crew, "Alarm"), "Ticks")).to_have_text("1")
    tap(key(crew, "All commands"))
    tap(key(crew.get_by_role("dialog"), "Note"))
    crew.locator("dialog form.command input[type=text]").fill("Act two")
    send_form(crew)
    expect(crew.locator("#timeline li").first).to_have_text("Act two.")
    assert game.played()[-2] == ("tick", "Alarm", "Ash")
    game.do("undo", "tick Traitor")
    expect(crew.locator("#timeline")).not_to_contain_text("Act two")

    tap(key(crew, "Export"))
    expect(crew.get_by_text("Holds your secrets")).to_have_count(0)
    heard = "".join([*frames, *(response.text() for response in responses)])
    assert [word for word in ("Alarm", "Traitor", "Betrayal", '"seq"') if word in heard] == ["Alarm"]
    with crew.expect_download():
        tap(crew.get_by_role("button", name="Recap page"))
    revoke(game, "Booth")
    expect(crew.get_by_text("The GM has revoked it")).to_be_visible()


def test_a_second_gm_has_the_console_of_one_table_and_spoils_no_other_token(game):
    page = game.console("clock Traitor 4 hidden")
    tap(key(page, "Seats"))
    with page.expect_event("load"):
        page.goto(give(page, "Brin", "GM"))
    tap(key(panel(page, "Traitor"), "Limited"))
    expect(page.locator("#undo")).to_contain_text("Traitor fills to 1")
    page.reload()
    tap(page.locator("#tables"))
    expect(page.get_by_role("alert")).to_contain_text("A seat opens only its one table")
    tap(key(page, "Seats"))
    expect(page.locator("#seats li")).to_have_text(["BrinGM"])
    expect(page.get_by_label("Whose seat")).to_be_hidden()

    revoke(game, "Brin")
    expect(page.get_by_text("It may have been revoked")).to_be_visible()
    expect(page.get_by_text("Traitor").first).to_be_hidden()
    assert page.evaluate("localStorage['doomclock.gm']") == TOKEN


def test_a_crew_token_leads_to_the_crews_page_from_any_other(game):
    token = game.service.seat("Booth", game.table, role="crew")["token"]
    for other in ("console", "seat"):
        page = game.open(f"/{other}/{game.table}#token={token}")
        expect(page.locator("#holder b")).to_have_text("Booth")
        assert page.url == f"{game.service.url}/crew/{game.table}"
