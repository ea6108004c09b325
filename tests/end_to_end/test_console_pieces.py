"""Set pieces, made and edited on the console without the command bar."""

import pytest
from playwright.sync_api import expect

from tests.support.console import game, key, panel, reading, send_form, service
from tests.support.taps import double_tap, tap

pytestmark = pytest.mark.slow

__all__ = ["game", "service"]

AMBUSH = ("clock Alarm 2", "prepare Ambush clock Guards 4", "prepare Ambush tick Guards", "when Alarm ends Ambush")


def steps(page):
    return page.locator("#pieces code")


def test_a_piece_is_made_linked_and_set_off(game):
    page = game.console("clock Alarm 2")
    for label in ("Pieces", "+ New set piece"):
        tap(key(page, label))
    page.get_by_label("Command to play").select_option("Clock")
    send_form(page, **{"Set piece": "Ambush"}, Name="Guards", Segments="4", Veiled=True)
    expect(steps(page)).to_have_text(["clock Guards 4 veiled"])
    tap(key(page, "Link Ambush to a countdown"))
    send_form(page, Complete=True)
    tap(key(page.locator("nav"), "Table"))
    expect(panel(page, "Alarm").get_by_role("region", name="Sets off")).to_contain_text("Ambush")
    expect(key(panel(page, "Set pieces"), "Ambush")).to_contain_text("Guards starts")
    expect(key(page, "Limited")).not_to_contain_text("Ambush")
    tap(page.get_by_role("button", name="Standard: Ticks 0 → 2, complete, sets off Ambush"))
    expect(panel(page, "Guards").locator(".badge")).to_have_text("Veiled")


def test_each_edit_is_one_command(game):
    page = game.console(*AMBUSH, "prepare Ambush cue Drums by=Ash")
    for label in ("Pieces", "Change command 1 of Ambush"):
        tap(key(page, label))
    send_form(page, Segments="6")
    expect(steps(page).first).to_have_text("clock Guards 6")
    double_tap(key(page, "Move up command 3 of Ambush"))
    expect(steps(page)).to_contain_text(["clock", "cue", "tick"])
    double_tap(key(page, "Remove command 1 of Ambush"))
    expect(steps(page)).to_contain_text(["cue", "tick"])
    expect(page.locator("#pieces")).to_contain_text("it would be refused. Command 2")
    tap(key(page, "Unlink Ambush from when Alarm ends"))
    expect(page.locator("#pieces .link")).to_have_count(0)
    assert game.board()["prepared"][0]["commands"][0] == {"do": "cue", "label": "Drums", "by": "Ash"}
    tap(key(page, "Discard Ambush"))
    expect(steps(page)).to_have_count(0)
    assert [verb for verb, *_ in game.played()[5:]] == ["prepare", "arrange", "arrange", "unlink", "discard"]


def test_a_refused_piece_is_told_until_it_is_dismissed(game):
    page = game.console(*AMBUSH, "clock Guards 8")
    expect(key(panel(page, "Alarm"), "Great")).to_contain_text("✕ Ambush")
    game.do("tick Alarm 2", "tick Guards")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Alarm sets off Ambush, which could not be played. Command 1")
    tap(key(page, "Dismiss"))
    page.reload()
    expect(reading(panel(page, "Guards"), "Ticks")).to_have_text("1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_prepare_has_a_form_under_all_commands(game):
    page = game.console("cohort Ash Brin")
    page.keyboard.type("aprepare\n")
    page.get_by_label("Command to play").select_option("Stress")
    tap(key(page.get_by_role("dialog"), "Brin"))
    send_form(page, Piece="Dread", Points="3")
    expect(page.get_by_role("status")).to_contain_text("stress Brin 3")
