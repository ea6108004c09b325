"""The console's table switcher."""

import pytest
from playwright.sync_api import expect

from tests.support.console import game, panel, service
from tests.support.taps import tap

__all__ = ["game", "service"]


@pytest.mark.slow
def test_a_table_is_carried_over_renamed_and_deleted_and_two_names_never_share_one(game):
    page = game.console("clock Alarm 4 hidden", "tick Alarm")
    second, third, dialog = f"{game.table}-2", f"{game.table}-3", page.get_by_role("dialog")

    def submit(label, text):
        dialog.get_by_label(label).fill(text)
        page.keyboard.press("End")  # Two Enters with no key between are a double tap.
        page.keyboard.press("Enter")

    tap(page.locator("#tables"))
    for typed, refusal in (("Пятница 2", "a to z"), (game.table.upper(), "already a table")):
        submit("New table", typed)
        expect(dialog.get_by_role("alert")).to_contain_text(refusal)
    tap(dialog.get_by_label("Start it with the preparation"))
    submit("New table", f"{game.table} 2")
    expect(page.locator("#tables")).to_have_text(second)
    expect(panel(page, "Alarm")).to_be_visible()
    (alarm,) = game.service.board(second)["countdowns"]
    assert (alarm["ticks"], alarm["visibility"]) == (1, "hidden")

    tap(page.locator("#tables"))
    tap(dialog.get_by_role("button", name="Rename"))
    submit("New name", third)
    expect(page.locator("#tables")).to_have_text(third)
    expect(panel(page, "Alarm")).to_be_visible()

    tap(page.locator("#tables"))
    tap(dialog.get_by_role("button", name="Delete"))
    submit("The table's name", "yes")
    expect(dialog.get_by_role("alert")).to_contain_text(third)
    submit("The table's name", third)
    expect(page.locator("#tables")).to_have_text(game.table)

    tap(page.locator("#tables"))
    submit("New table", second)
    expect(page.locator("#tables")).to_have_text(second)
    tap(page.locator("#tables"))
    tap(dialog.get_by_role("link", name=game.table, exact=True))
    expect(panel(page, "Alarm")).to_be_visible()
    tap(page.locator("#tables"))
    expect(dialog.get_by_role("link")).to_have_text([game.table, second])
