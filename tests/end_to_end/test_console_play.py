"""Each rule set, played from the console while the overlay follows."""

import pytest
from playwright.sync_api import expect

from tests.support.console import game, key, panel, reading, send_form, service, start
from tests.support.taps import tap

__all__ = ["game", "service"]


def on_air(overlay, name):
    return overlay.locator(f'[data-name="{name}"]')


def numeral(within, field):
    return within.locator(f'[data-value="{field}"]')


def test_a_scene_is_won_and_the_victory_undone(game):
    console, overlay = game.console("cohort Ash Brin"), game.overlay()
    bridge = start(console, "Scene", "Bridge", d4=True)
    tap(console.locator("#who").get_by_text("Ash"))
    tap(bridge.get_by_role("button", name="Success: Hope 4 → 3"))
    expect(numeral(on_air(overlay, "Bridge"), "hope")).to_have_text("3")
    expect(overlay.locator("#caption")).to_contain_text("Ash succeeds")
    tap(bridge.get_by_role("button", name="Success: Hope 3 → 2"))
    expect(overlay.locator("#caption")).to_contain_text("The party succeeds")
    tap(bridge.get_by_role("button", name="Success: Hope 2 → 1, victory"))
    expect(on_air(overlay, "Bridge")).to_have_attribute("data-status", "victory")
    expect(console.locator("#undo")).to_contain_text("Victory!")
    tap(console.locator("#undo"))
    expect(on_air(overlay, "Bridge")).to_have_attribute("data-status", "running")
    expect(reading(bridge, "Hope")).to_have_text("2")


@pytest.mark.slow
def test_a_goal_a_sequence_and_a_clock(game):
    console, overlay = game.console(), game.overlay()
    tap(key(start(console, "Goal", "Vault"), "Crit"))
    expect(numeral(on_air(overlay, "Vault"), "value")).to_have_text("7")
    tap(key(start(console, "Sequence", "Ward", Owner="Ash"), "Use for 1"))
    expect(numeral(on_air(overlay, "Ward"), "value")).to_have_text("2")
    tap(key(start(console, "Clock", "Alarm", Segments="3"), "Great"))
    expect(on_air(overlay, "Alarm")).to_have_attribute("data-status", "complete")
    tap(key(panel(console, "Alarm"), "Clear"))
    expect(on_air(overlay, "Alarm")).to_have_count(0)


@pytest.mark.slow
def test_a_death_by_fudge_dice_is_undone_and_a_pool_is_rolled(game):
    console, overlay = game.console(), game.overlay()
    dying = start(console, "Fudge", "Dying", Limit="Poor", Threshold="-4")
    tap(key(dying, "Roll 4dF"))
    expect(numeral(on_air(overlay, "Dying"), "ticks")).to_have_text("1")
    tap(key(dying, "Physical dice"))
    tap(dying.get_by_role("button", name="+2: Ticks 1 → 2, expired"))
    expect(on_air(overlay, "Dying")).to_have_attribute("data-status", "expired")
    expect(console.locator("#undo")).to_contain_text("run its course")
    tap(console.locator("#undo"))
    expect(on_air(overlay, "Dying")).to_have_attribute("data-status", "running")

    fuse = start(console, "Pool", "Fuse", Dice="3", Every="minute")
    tap(key(fuse, "More"))
    tap(key(fuse, "Roll…"))
    send_form(console, Dice="6 6 1")
    expect(numeral(on_air(overlay, "Fuse"), "dice")).to_have_text("1")
    tap(key(console, "Next minute"))
    expect(overlay.locator("#caption")).to_contain_text("Fuse rolls")
    expect(console.locator("#timeline li")).to_have_count(7)


@pytest.mark.slow
def test_destiny_and_doom_from_the_cohort_to_the_hand_of_doom(game):
    console, overlay = game.console(), game.overlay()
    tides = panel(console, "Destiny and Doom")
    expect(tides).to_have_count(0)
    tap(key(console, "+ Track Destiny and Doom"))
    send_form(console, Names="Ash, Lady Brin")
    tap(key(tides, "Start Scenario"))
    expect(numeral(overlay, "doom")).to_have_text("2")
    expect(console.locator("#undo")).to_contain_text("Scenario")
    tap(console.locator("#undo"))
    expect(numeral(overlay, "doom")).to_have_count(0)
    tap(console.locator("#redo"))
    tap(key(tides, "Start Event"))
    expect(key(tides, "Hand of Doom")).to_contain_text("costs 5 Doom, and the pool has 2")
    expect(key(tides, "Hand of Doom")).to_be_disabled()
    for label in ("Add a die", "Create an Opportunity", "Botch", "Report it", "End turn", "Hand of Doom"):
        tap(key(tides, label))
    expect(overlay.locator("#caption")).to_contain_text("Hand of Doom")
    expect(numeral(overlay, "doom")).to_have_text("0")
    assert game.board()["tides"]["stress"] == {"Ash": 2, "Lady Brin": 2}


@pytest.mark.slow
def test_an_action_roll_moves_a_countdown_and_fear(game):
    console, overlay = game.console(), game.overlay()
    tap(key(console, "+ Track Fear"))
    send_form(console, PCs="3")
    start(console, "Countdown", "Siege", Consequence=True)
    tap(console.get_by_role("button", name="Failure with Fear: Fear 3 → 4, Siege 8 → 5"))
    expect(numeral(on_air(overlay, "Siege"), "value")).to_have_text("5")
    expect(numeral(overlay, "fear")).to_have_text("4")
    tap(key(console, "Spend Fear"))
    expect(numeral(overlay, "fear")).to_have_text("3")


def test_a_secret_stays_off_the_air_until_it_is_revealed(game):
    console, overlay, heard = game.console(), game.device(480, 360), []
    overlay.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    overlay.goto(f"{game.service.url}/overlay/{game.table}")
    tap(console.locator("#new"))
    console.get_by_label("Name", exact=True).fill("Traitor")
    tap(console.get_by_role("radio", name="Hidden"))
    tap(console.get_by_role("radio", name="Clock"))  # Changing the kind keeps the name and the secrecy.
    tap(console.get_by_role("button", name="Start it, hidden"))
    traitor = panel(console, "Traitor")
    expect(traitor.locator(".badge")).to_have_text("Hidden")
    tap(key(traitor, "Great"))
    expect(console.locator("#undo")).to_contain_text("Great effect")
    tap(console.locator("#undo"))
    expect(console.locator("#redo")).to_contain_text("Great effect")
    console.reload()
    expect(traitor).to_be_visible()
    tap(console.locator("#new"))
    expect(console.get_by_role("radio", name="Hidden")).to_be_checked()
    tap(key(console, "Close"))
    tap(key(start(console, "Clock", "Watch", Segments="987", Veiled=True), "Limited"))
    expect(reading(panel(console, "Watch"), "Ticks")).to_have_text("1")
    expect(on_air(overlay, "Watch")).to_be_visible()
    said = "".join(heard).replace(game.table, "")
    assert "Watch" in said
    assert "Traitor" not in said
    assert "987" not in said

    tap(key(traitor, "Visibility"))
    tap(key(traitor, "Reveal"))
    expect(numeral(on_air(overlay, "Traitor"), "ticks")).to_have_text("0")
