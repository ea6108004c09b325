"""The text files and the values, over time, and when a reader is in the way."""

import asyncio
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.outbound import board_in_text, text_files
from doomclock.adapters.outbound.text_files import TextFiles
from doomclock.domain.kernel.state import TableState
from tests.support.games import EVENING

EMPTY = Airing("main", 0, TableState(), lambda: EVENING)


def airing_of(table):
    return table.change().airing(lambda: EVENING)


async def until(file, is_right):
    async with asyncio.timeout(30):
        while not is_right(file.read_text("utf-8")):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def test_a_file_that_a_reader_holds_open_is_put_right_once_it_lets_go(table_after, tmp_path, monkeypatch, caplog):
    file, replace, refusals = tmp_path / "countdown-betrayal.txt", Path.replace, [PermissionError(13, "In use")] * 3
    veiled = airing_of(table_after("clock Betrayal 4 veiled"))

    def as_on_windows(draft, target):
        if target == file and refusals:
            raise refusals.pop()
        return replace(draft, target)

    async def play():
        files = TextFiles(tmp_path)
        files.air(veiled)
        monkeypatch.setattr(Path, "replace", as_on_windows)
        files.air(EMPTY)
        assert (file.read_text(), (tmp_path / "board.txt").read_text()) == ("Betrayal", "")
        await until(file, "".__eq__)

    monkeypatch.setattr(text_files, "RETRY_SECONDS", 0.01)
    asyncio.run(play())
    assert len(caplog.records) == 1


@pytest.mark.parametrize("stopping", [False, True])
def test_the_caption_clears_after_a_while_or_when_the_service_stops(table_after, tmp_path, monkeypatch, stopping):
    noted = airing_of(table_after("clock Betrayal 4 veiled", 'note "Go." public'))

    async def play():
        files = TextFiles(tmp_path)
        files.air(noted)
        assert (tmp_path / "caption.txt").read_text() == "Go."
        if stopping:
            files.close()
        await until(tmp_path / "caption.txt", "".__eq__)

    monkeypatch.setattr(board_in_text, "CAPTION_SECONDS", 600 if stopping else 0)
    asyncio.run(play())
    assert (tmp_path / "board.txt").read_text() == "Betrayal"


def test_a_timer_counts_down_with_no_new_record(table_after, tmp_path):
    change = table_after("timer Fuse 90s").change()
    ends = change.transition.after.countdowns["Fuse"].until
    now = [datetime.fromisoformat(ends) - timedelta(seconds=61.05)]

    async def play():
        TextFiles(tmp_path).air(change.airing(lambda: now[0]))
        assert (tmp_path / "countdown-fuse.txt").read_text().endswith(" 1:02")
        now[0] += timedelta(seconds=2)
        await until(tmp_path / "countdown-fuse.txt", lambda text: text.endswith(" 1:00"))

    asyncio.run(play())


@pytest.mark.parametrize(
    ("since", "keys"),
    [
        (["rename Alarm Sirens"], {"alarm": 1, "sirens": 1}),
        (["rename Alarm Sirens", "clock Alarm 6"], {"alarm": 0, "sirens": 1}),
        (["rename Alarm Sirens", "undo"], {"alarm": 1}),
        (["rename Alarm Sirens", "clock Alarm 6 hidden", "tick Sirens"], {"alarm": 2, "sirens": 2}),
        (["hide Alarm", "rename Alarm Traitor", "rename Traitor Sirens", "reveal Sirens"], {"sirens": 1}),
    ],
)
def test_a_countdowns_values_follow_a_rename_and_hold_no_hidden_name(table_after, since, keys):
    values = airing_of(table_after("clock Alarm 4", "tick Alarm", *since)).values()
    assert {key.removesuffix(".ticks"): value for key, value in values.items() if key.endswith(".ticks")} == keys


def test_a_countdown_that_is_named_as_a_pool_is_never_taken_for_it(table_after):
    values = airing_of(table_after("clock Doom 4", "clock Fear 4", "fear start 3")).values()
    assert (values["fear"], values["fear.ticks"], "doom" in values, values["doom.status"]) == (3, 0, False, "running")
