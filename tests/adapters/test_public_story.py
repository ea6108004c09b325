"""What the public story tells of a countdown that the GM made more secret later."""

import pytest

from doomclock.adapters.application.public_story import public_state, public_story
from doomclock.projections.boards import public


def story(table, start=1, stop=None):
    async def gather(history):
        return [transition async for transition in public_story(history, start, stop)]

    return table.run(gather(table.history))


@pytest.mark.parametrize(
    ("since", "told"),
    [
        (["hide Plot"], []),
        (["rename Plot Plan", "hide Plan", "clear Plan"], []),
        (["hide Plot", "undo"], ["clock_started", "clock_ticked"]),
        (["hide Plot", "tick Plot", "reveal Plot"], ["clock_started", "clock_ticked", "vanished", "appeared"]),
        (["halt Plot", "veil Plot"], ["appeared", "status_changed"]),
        (["clear Plot", "clock Plot 4", "hide Plot"], ["clock_started", "clock_ticked", "vanished"]),
        (["hide Plot", "clear Plot", "clock Plot 6"], ["clock_started"]),
        (["tick Plot", "strike 2"], ["clock_started", "clock_ticked"]),
    ],
)
def test_a_countdown_is_told_as_it_was_left(table_after, since, told):
    transitions = story(table_after("clock Plot 4", "tick Plot", *since))
    assert [event["type"] for each in transitions for event in public.events(each)] == told


def test_a_stretch_is_concealed_by_what_came_after_it(table_after):
    table = table_after("clock Plot 4", "clock Alarm 4", "tick Plot", "rename Plot Plan", "hide Plan")
    (only,) = story(table, 3, 3)
    for state in (only.before, only.after, table.run(public_state(table.history, 2))):
        assert [each["name"] for each in public.board("main", 0, state)["countdowns"]] == ["Alarm"]
