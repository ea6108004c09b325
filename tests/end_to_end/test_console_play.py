"""Each rule set, played from the console while the overlay follows."""

import pytest
from playwright.sync_api import expect

from tests.support.console import Finger, game, key, panel, reading, send_form, service, start

__all__ = ["game", "service"]


def on_air(overlay, name):
    return overlay.locator(f'[data-name="{name}"]')


def numeral(within, field):
    return within.locator(f'[data-value="{field}"]')


def test_a_scene_is_won_and_the_victory_undone(game):
    console, overlay = game.console("cohort Ash Brin"), game.overlay()
    bridge = start(console, "Scene", "Bridge", d4=True)
    console.locator("#who").get_by_text("Ash").click()
    finger = Finger(console)
    finger.tap(bridge.get_by_role("button", name="Success: Hope 4 → 3"))
    expect(numeral(on_air(overlay, "Bridge"), "hope")).to_have_text("3")
    expect(overlay.locator("#caption")).to_contain_text("Ash succeeds")
    finger.tap(bridge.get_by_role("button", name="Success: Hope 3 → 2"))
    expect(overlay.locator("#caption")).to_contain_text("The party succeeds")
    finger.tap(bridge.get_by_role("button", name="Success: Hope 2 → 1, victory"))
    expect(on_air(overlay, "Bridge")).to_have_attribute("data-status", "victory")
    expect(console.locator("#undo")).to_contain_text("Victory!")
    console.locator("#undo").click()
    expect(on_air(overlay, "Bridge")).to_have_attribute("data-status", "running")
    expect(reading(bridge, "Hope")).to_have_text("2")


@pytest.mark.slow
def test_a_goal_a_sequence_and_a_clock(game):
    console, overlay = game.console(), game.overlay()
    key(start(console, "Goal", "Vault"), "Crit").click()
    expect(numeral(on_air(overlay, "Vault"), "value")).to_have_text("7")
    key(start(console, "Sequence", "Ward", Owner="Ash"), "Use for 1").click()
    expect(numeral(on_air(overlay, "Ward"), "value")).to_have_text("2")
    key(start(console, "Clock", "Alarm", Segments="3"), "Great").click()
    expect(on_air(overlay, "Alarm")).to_have_attribute("data-status", "complete")
    key(panel(console, "Alarm"), "Clear").click()
    expect(on_air(overlay, "Alarm")).to_have_count(0)


@pytest.mark.slow
def test_a_death_by_fudge_dice_is_undone_and_a_pool_is_rolled(game):
    console, overlay = game.console(), game.overlay()
    dying = start(console, "Fudge", "Dying", Limit="Poor", Threshold="-4")
    finger = Finger(console)
    finger.tap(key(dying, "Roll 4dF"))
    expect(numeral(on_air(overlay, "Dying"), "ticks")).to_have_text("1")
    finger.tap(key(dying, "Physical dice"))
    finger.tap(dying.get_by_role("button", name="+2: Ticks 1 → 2, expired"))
    expect(on_air(overlay, "Dying")).to_have_attribute("data-status", "expired")
    expect(console.locator("#undo")).to_contain_text("run its course")
    console.locator("#undo").click()
    expect(on_air(overlay, "Dying")).to_have_attribute("data-status", "running")

    fuse = start(console, "Pool", "Fuse", Dice="3", Every="minute")
    finger.tap(key(fuse, "More"))
    finger.tap(key(fuse, "Roll…"))
    send_form(console, Dice="6 6 1")
    expect(numeral(on_air(overlay, "Fuse"), "dice")).to_have_text("1")
    key(console, "Next minute").click()
    expect(overlay.locator("#caption")).to_contain_text("Fuse rolls")
    expect(console.locator("#timeline li")).to_have_count(7)


@pytest.mark.slow
def test_destiny_and_doom_from_the_cohort_to_the_hand_of_doom(game):
    console, overlay = game.console(), game.overlay()
    tides = panel(console, "Destiny and Doom")
    expect(tides).to_have_count(0)
    key(console, "+ Track Destiny and Doom").click()
    send_form(console, Names="Ash, Lady Brin")
    key(tides, "Start Scenario").click()
    expect(numeral(overlay, "doom")).to_have_text("2")
    expect(console.locator("#undo")).to_contain_text("Scenario")
    console.locator("#undo").click()
    expect(numeral(overlay, "doom")).to_have_count(0)
    console.locator("#redo").click()
    key(tides, "Start Event").click()
    expect(key(tides, "Hand of Doom")).to_contain_text("costs 5 Doom, and the pool has 2")
    expect(key(tides, "Hand of Doom")).to_be_disabled()
    for label in ("Add a die", "Create an Opportunity", "Botch", "Report it", "End turn", "Hand of Doom"):
        key(tides, label).click()
    expect(overlay.locator("#caption")).to_contain_text("Hand of Doom")
    expect(numeral(overlay, "doom")).to_have_text("0")
    assert game.board()["tides"]["stress"] == {"Ash": 2, "Lady Brin": 2}


@pytest.mark.slow
def test_an_action_roll_moves_a_countdown_and_fear(game):
    console, overlay = game.console(), game.overlay()
    key(console, "+ Track Fear").click()
    send_form(console, PCs="3")
    start(console, "Countdown", "Siege", Consequence=True)
    console.get_by_role("button", name="Failure with Fear: Fear 3 → 4, Siege 8 → 5").click()
    expect(numeral(on_air(overlay, "Siege"), "value")).to_have_text("5")
    expect(numeral(overlay, "fear")).to_have_text("4")
    key(console, "Spend Fear").click()
    expect(numeral(overlay, "fear")).to_have_text("3")


def test_a_secret_stays_off_the_air_until_it_is_revealed(game):
    console, overlay, heard = game.console(), game.device(480, 360), []
    overlay.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    overlay.goto(f"{game.service.url}/overlay/{game.table}")
    console.locator("#new").click()
    console.get_by_label("Name", exact=True).fill("Traitor")
    console.get_by_role("radio", name="Hidden").check()
    console.get_by_role("radio", name="Clock").check()  # Changing the kind keeps the name and the secrecy.
    console.get_by_role("button", name="Start it, hidden").click()
    traitor = panel(console, "Traitor")
    expect(traitor.locator(".badge")).to_have_text("Hidden")
    key(traitor, "Great").click()
    expect(console.locator("#undo")).to_contain_text("Great effect")
    console.locator("#undo").click()
    expect(console.locator("#redo")).to_contain_text("Great effect")
    console.reload()
    expect(traitor).to_be_visible()
    console.locator("#new").click()
    expect(console.get_by_role("radio", name="Hidden")).to_be_checked()
    key(console, "Close").click()
    key(start(console, "Clock", "Watch", Segments="987", Veiled=True), "Limited").click()
    expect(reading(panel(console, "Watch"), "Ticks")).to_have_text("1")
    expect(on_air(overlay, "Watch")).to_be_visible()
    said = "".join(heard).replace(game.table, "")
    assert "Watch" in said
    assert "Traitor" not in said
    assert "987" not in said

    key(traitor, "Visibility").click()
    key(traitor, "Reveal").click()
    expect(numeral(on_air(overlay, "Traitor"), "ticks")).to_have_text("0")
