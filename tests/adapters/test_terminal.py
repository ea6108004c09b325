"""The board as the terminal draws it."""

from datetime import datetime, timedelta

import click

from doomclock.adapters.cli.terminal import draw


def test_countdowns_stand_under_their_groups_in_their_colours(table_after):
    table = table_after(
        "clock A 2 group=Cult colour=#102030", "clock B 2", "clock C 2 group=Cult", "clock D 2 group=X hidden"
    )
    drawn = draw(table.board(public=True))
    assert [line.split()[0] for line in click.unstyle(drawn).splitlines()[1:]] == ["B", "Cult", "A", "C"]
    assert click.style("A", fg=(16, 32, 48), bold=True) in drawn


def test_a_timer_is_read_as_of_the_time_that_is_given(table_after):
    board = table_after("timer Fuse 10m").board()
    assert "1:30" in draw(board, datetime.fromisoformat(board["countdowns"][0]["until"]) - timedelta(seconds=90))
