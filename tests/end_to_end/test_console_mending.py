"""Correcting and striking from the console, with what would change shown first."""

import pytest
from playwright.sync_api import expect

from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.log.record import written
from doomclock.domain.shared.corrections import Amendment
from tests.support.console import game, key, service
from tests.support.taps import tap

pytestmark = pytest.mark.slow
__all__ = ["game", "service"]

BRIDGE = ("cohort Ash Brin", "scene Bridge d6", "test Bridge failure by=Ash", "test Bridge success by=Brin")
READ_BACK = """async ([catalogue, commands]) => {
    const { commandPicker } = await import("/static/shared/form.js");
    return commands.map((command) => commandPicker(catalogue, command, { commands: catalogue }).read());
}"""


def timeline(game, *lines):
    page = game.console(*lines)
    page.set_viewport_size({"width": 390, "height": 844})
    tap(key(page, "Timeline"))
    return page, lambda label: tap(key(page, label))


def part(page, title):
    return page.get_by_role("dialog").get_by_role("region", name=title).locator("li")


def test_a_line_is_corrected_in_its_own_form_after_a_look_at_what_changes(game):
    page, press = timeline(game, *BRIDGE)
    press("Correct #3")
    expect(page.get_by_role("radio", name="Failure")).to_be_checked()
    expect(page.get_by_label("Who did it")).to_have_value("Ash")
    tap(page.get_by_role("radio", name="Success"))
    tap(page.get_by_role("dialog").get_by_role("button", name="Brin"))
    press("See what changes")
    expect(part(page, "On your board")).to_have_text(["Bridge: Hope 5 → 4, Dread 5 → 6"])
    expect(part(page, "On air").last).to_contain_text("corrected")
    assert game.board()["seq"] == 4
    press("Correct it")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator('[data-seq="3"] span')).to_contain_text("Brin succeeds")
    expect(page.locator('[data-seq="3"] em')).to_have_text(["corrected"])
    expect(page.locator('[data-seq="4"] em')).to_have_text(["follows a correction"])
    expect(page.locator('[data-seq="5"] .mends button')).to_have_count(0)


def test_a_strike_drops_only_what_the_gm_was_shown(game):
    page, press = timeline(game, *BRIDGE)
    press("Strike #2")
    expect(part(page, "dropped")).to_contain_text(["test Bridge failure", "test Bridge success"])
    page.route("**/commands", lambda route: (game.do("test Bridge mixed"), route.continue_()), times=1)
    press("Strike and drop 2")
    expect(part(page, "dropped")).to_have_count(3)
    assert game.board()["seq"] == 5
    press("Strike and drop 3")
    expect(page.locator("#timeline em", has_text="struck")).to_have_count(4)
    expect(page.locator("#timeline .mends button")).to_have_text(["Correct", "Strike"])


def test_a_press_of_its_own_that_waits_does_not_slip_in_under_a_review(game):
    page, held = game.console("clock Alarm 8"), []
    page.route("**/commands", lambda route: held.append(route), times=1)
    for label in ("Limited", "Timeline", "Correct #1"):
        tap(key(page, label))
    page.get_by_label("Segments").fill("1")
    for label in ("See what changes", "Correct it"):
        tap(key(page, label))
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("The table is at record 2, not 1")
    assert game.board()["seq"] == 2


def test_a_typed_amendment_and_all_commands_are_reviewed_too_and_show_no_roll(game):
    page, press = timeline(game, "fudge Venom Fair hidden", "note Later")
    page.get_by_label("Command", exact=True).fill("strike 2")
    page.keyboard.press("Enter")
    expect(part(page, "On air")).to_have_text(["The audience is told nothing."])
    for label in ("Back", "All commands", "Amend"):
        press(label)
    page.keyboard.type("9\n")
    expect(page.get_by_role("alert")).to_have_text("There is no record 9.")
    page.get_by_label("Record", exact=True).clear()
    page.keyboard.type("#2\n")  # With no key between them, two quick Enters would be a double tap.
    page.get_by_label("Command to play").select_option("Roll")
    press("Venom")
    press("See what changes")
    expect(part(page, "What happens")).to_contain_text("The dice decide")
    assert game.board()["seq"] == 2
    press("Correct it")
    expect(page.locator('[data-seq="2"] span')).to_contain_text("The dice fall")


def test_a_form_that_is_left_alone_gives_back_the_command_that_filled_it(game):
    lines = [help_for(each).example for each in VERBS.values() if not issubclass(each, Amendment)]
    lines += ['cohort "Lady Brin"', "roll Fuse 6", "roll Venom +2", "tick Bridge -1 dread", "scene Keep d12 veiled"]
    commands = [parse(line).command for line in lines]
    catalogue = game.service.get(f"/api/tables/{game.table}/catalogue").json()["commands"]
    read = game.console().evaluate(READ_BACK, [catalogue, [written(each) for each in commands]])
    assert [parse(given(each)).command for each in read] == commands


def given(fields):
    """As JSON sends them, without those that were left empty."""
    return {name: given(each) if isinstance(each, dict) else each for name, each in fields.items() if each is not None}
