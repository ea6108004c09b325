import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

import doomclock


def test_the_public_api_is_three_names():
    assert [getattr(doomclock, name).__name__ for name in doomclock.__all__] == ["Refused", "Reply", "Table"]


def test_a_table_plays_commands_and_shows_boards(store_path):
    with doomclock.Table(store_path, "Friday") as table:
        table.play("scene Bridge d6\ngoal Plot d4 hidden")
        reply = table.do({"do": "test", "name": "Bridge", "result": "success", "by": "Ash"})
        assert (reply.seq, reply.events[0]["type"], reply.board) == (3, "scene_tested", table.board())
    with doomclock.Table(store_path, "friday") as table:
        assert table.board(at=1)["countdowns"][0]["hope"] == 6
        assert [countdown["name"] for countdown in table.board(public=True)["countdowns"]] == ["Bridge"]
        assert [(line["seq"], line["by"]) for line in table.log(after=1)] == [(2, None), (3, "Ash")]
        assert table.tables() == ["friday"]
    with pytest.raises(doomclock.Refused, match="closed"):
        table.board()


@pytest.mark.parametrize(
    "command",
    [
        "tick Nope",
        {"do": "note", "text": "\ud800"},
        {"do": "note", "text": object()},
        {1: 2},
        {"do": "cohort", "names": {"a\x1b", "b"}},
    ],
)
def test_a_refusal_is_raised_and_nothing_is_appended(store_path, command):
    with doomclock.Table(store_path) as table:
        with pytest.raises(doomclock.Refused):
            table.do(command)
        assert table.board()["seq"] == 0


def test_a_script_is_checked_before_it_is_played(store_path):
    with doomclock.Table(store_path) as table:
        with pytest.raises(doomclock.Refused, match="Line 2: "):
            table.play("note fine\ndance")
        assert list(table.log()) == []


def test_threads_and_async_programs_can_share_a_table(store_path):
    async def from_a_loop():
        return table.do("note last").seq

    with doomclock.Table(store_path) as table, ThreadPoolExecutor(4) as threads:
        assert sorted(reply.seq for reply in threads.map(table.do, ["note x"] * 300)) == list(range(1, 301))
        assert asyncio.run(from_a_loop()) == len(list(table.log())) == 301
