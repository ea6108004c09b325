"""The text files for OBS, over time, and when a reader is in the way."""

import asyncio
from pathlib import Path

import pytest

from doomclock.adapters.outbound import text_files
from doomclock.adapters.outbound.text_files import TextFiles
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards import public

EMPTY = public.board("main", 0, TableState())
VEILED = {**EMPTY, "countdowns": [{"name": "Betrayal", "visibility": "veiled", "status": "running"}]}


async def emptied(file):
    async with asyncio.timeout(30):
        while file.read_text("utf-8"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def test_a_file_that_a_reader_holds_open_is_put_right_once_it_lets_go(tmp_path, monkeypatch, caplog):
    file, replace, refusals = tmp_path / "countdown-betrayal.txt", Path.replace, [PermissionError(13, "In use")] * 3

    def as_on_windows(draft, target):
        if target == file and refusals:
            raise refusals.pop()
        return replace(draft, target)

    async def play():
        files = TextFiles(tmp_path, "main")
        files.write(VEILED)
        monkeypatch.setattr(Path, "replace", as_on_windows)
        files.write(EMPTY)
        assert (file.read_text(), (tmp_path / "board.txt").read_text()) == ("Betrayal", "")
        await emptied(file)

    monkeypatch.setattr(text_files, "RETRY_SECONDS", 0.01)
    asyncio.run(play())
    assert len(caplog.records) == 1


@pytest.mark.parametrize("stopping", [False, True])
def test_the_caption_clears_after_a_while_or_when_the_service_stops(tmp_path, monkeypatch, stopping):
    async def play():
        files = TextFiles(tmp_path, "main")
        files.write(VEILED, "Go.")
        assert (tmp_path / "caption.txt").read_text() == "Go."
        if stopping:
            files.close()
        await emptied(tmp_path / "caption.txt")

    monkeypatch.setattr(text_files, "CAPTION_SECONDS", 600 if stopping else 0)
    asyncio.run(play())
    assert (tmp_path / "board.txt").read_text() == "Betrayal"
