"""The public board as small files, one value each, for OBS's text sources."""

import asyncio
import logging
import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from doomclock.adapters.application.subscription import Change
from doomclock.domain.kernel.values import name_key
from doomclock.projections.boards.gm import Board
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.recap import cards

log = logging.getLogger("doomclock.text")
_ALWAYS = ("destiny.txt", "doom.txt", "fear.txt", "caption.txt", "board.txt")
CAPTION_SECONDS = 8.0  # Beyond the time that it takes to read, as on the overlay.
LETTERS_A_SECOND = 16
RETRY_SECONDS = 0.25


class TextFiles:
    """It keeps time by the running event loop."""

    def __init__(self, folder: Path, table: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._table = table
        left_over = (path.name for path in folder.glob("countdown-*.txt"))
        self._wanted = dict.fromkeys([*_ALWAYS, *left_over], "")
        self._written: dict[str, str] = {}
        self._failing: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def show(self, change: Change) -> None:
        if change.table == self._table and change.airs:
            self.write(change.public_board, " ".join(filter(None, (each["text"] for each in change.public_events))))

    def write(self, board: Board, caption: str = "") -> None:
        """What has left the board is emptied and not deleted, because OBS keeps showing a file that has gone."""
        self._wanted = {**dict.fromkeys(self._wanted, ""), **values(board), "caption.txt": caption}
        self._later(CAPTION_SECONDS + len(caption) / LETTERS_A_SECOND, self._end_caption)
        self._flush()

    def close(self) -> None:
        """The board stays, as it does on the overlay, but nothing would be left to take the caption down."""
        self._end_caption()
        for timer in self._timers.values():
            timer.cancel()

    def _end_caption(self) -> None:
        self._wanted["caption.txt"] = ""
        self._flush()

    def _flush(self) -> None:
        """Windows will not replace a file while a reader has it open, so each one is tried until it is right."""
        stale = {name: text for name, text in self._wanted.items() if self._written.get(name) != text}
        self._failing = {name for name, text in stale.items() if not self._write(name, text)}
        if self._failing:
            self._later(RETRY_SECONDS, self._flush)

    def _write(self, name: str, text: str) -> bool:
        draft = self._folder / ".draft"
        try:
            draft.write_text(text, "utf-8")
            draft.replace(self._folder / name)
        except OSError as error:
            if not self._failing:  # Once for each spell of trouble. A file's name may be a secret, and is left out.
                log.warning("a text file cannot be written yet", extra={"cause": error.strerror})
            return False
        self._written[name] = text
        return True

    def _later(self, seconds: float, job: Callable[[], None]) -> None:
        """In place of any earlier appointment for the same job."""
        if earlier := self._timers.get(job.__name__):
            earlier.cancel()
        self._timers[job.__name__] = asyncio.get_running_loop().call_later(seconds, job)


def values(board: Board) -> dict[str, str]:
    pools = cards.pools(board)
    files = {f"{meter.label.lower()}.txt": _value(meter) for meter in pools}
    lines = [_reading(meter) for meter in pools]
    for countdown in board["countdowns"]:
        stem = f"countdown-{_slug(countdown['name'])}"
        meters = cards.card(countdown)["meters"]
        status = [] if countdown["status"] == "running" else [countdown["status"]]
        lines.append("  ".join([countdown["name"], *map(_reading, meters), *status]))
        files |= {f"{stem}.{_slug(meter.label, 60)}.txt": _value(meter) for meter in meters}
        files |= {f"{stem}.txt": lines[-1], f"{stem}.status.txt": countdown["status"]}
    return {**files, "board.txt": "\n".join(lines)}


def _value(meter: Meter) -> str:
    return meter.text or str(meter.value)


def _reading(meter: Meter) -> str:
    return f"{meter.label} {_value(meter)}" + ("" if meter.text or meter.most is None else f"/{meter.most}")


def _slug(name: str, most_bytes: int = 160) -> str:
    """Letters, digits and hyphens. Where that loses part of the name, a hash keeps two names apart."""
    folded = name_key(name)
    slug = "-".join(re.findall(r"[^\W_]+", folded))[:40].encode()[:most_bytes].decode(errors="ignore")
    return slug if slug.replace("-", " ") == folded else f"{slug}_{sha256(folded.encode()).hexdigest()[:8]}"
