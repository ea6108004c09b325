"""The public board as small files, one value each, for OBS's text sources."""

import asyncio
import logging
from datetime import datetime
from pathlib import Path

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.outbound.board_in_text import BoardInText
from doomclock.projections.boards.values import POOLS, board_text, countdown_values, pool_values

log = logging.getLogger("doomclock.text")
RETRY_SECONDS = 0.25


class TextFiles:
    """What has left the board is emptied and not deleted, because OBS keeps showing a file that has gone."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._display = BoardInText(self._draw)
        left_over = (path.stem for path in folder.glob("countdown-*.txt"))
        self._wanted = dict.fromkeys([*POOLS, *left_over], "")
        self._written: dict[str, str] = {}
        self._failing = False
        self._retry: asyncio.TimerHandle | None = None

    def air(self, airing: Airing) -> None:
        if not airing.cues_only:
            self._display.show(airing)

    def close(self) -> None:
        self._display.close()
        if self._retry:
            self._retry.cancel()

    def _draw(self, airing: Airing, now: datetime, caption: str) -> None:
        countdowns = countdown_values(airing.board, now, airing.renamed)
        self._wanted = {
            **dict.fromkeys(self._wanted, ""),
            **{key: str(value) for key, value in pool_values(airing.board).items()},
            **{f"countdown-{key}": str(value) for key, value in countdowns.items()},
            "board": board_text(airing.board, now),
            "caption": caption,
        }
        self._flush()

    def _flush(self) -> None:
        """Windows will not replace a file while a reader has it open, so each one is tried until it is right."""
        stale = {stem: text for stem, text in self._wanted.items() if self._written.get(stem) != text}
        self._failing = False in [self._write(stem, text) for stem, text in stale.items()]
        if self._retry:
            self._retry.cancel()
        if self._failing:
            self._retry = asyncio.get_running_loop().call_later(RETRY_SECONDS, self._flush)

    def _write(self, stem: str, text: str) -> bool:
        draft = self._folder / ".draft"
        try:
            draft.write_text(text, "utf-8")
            draft.replace(self._folder / f"{stem}.txt")
        except OSError as error:
            if not self._failing:  # Once for each spell of trouble. A file's name may be a secret, and is left out.
                log.warning("a text file cannot be written yet", extra={"cause": error.strerror})
            return False
        self._written[stem] = text
        return True
