"""The public board as flat values by name, for text files, stream controllers and whatever shows one number."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from hashlib import sha256

from doomclock.domain.kernel.values import name_key
from doomclock.projections.boards.board import VIEWS_KEPT, Board, meters_of, parts_on
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.presentation.view import Shown

Values = dict[str, int | str]
POOLS = ("destiny", "doom", "fear")
_SHORTEST_WAIT = 0.1  # Between two redraws, however many timers there are.


def values_of(board: Board, now: datetime, renamed: Mapping[str, str]) -> Values:
    """A countdown that is called Doom has `doom.ticks` and the like, but `doom` alone is the pool's."""
    found = countdown_values(board, now, renamed)
    for pool in POOLS:
        found.pop(pool, None)
    return pool_values(board) | found


def pool_values(board: Board) -> Values:
    return {meter.label.lower(): meter.text or meter.value for meter in _pools(board)}


def countdown_values(board: Board, now: datetime, renamed: Mapping[str, str]) -> Values:
    """Each is given under its earlier names too, so that whatever was set up to show it survives a rename."""
    countdowns = {countdown["name"]: countdown for countdown in board["countdowns"]}
    found: Values = {}
    for known_as, name in (*((name, name) for name in countdowns), *renamed.items()):
        key, countdown = slug(known_as), countdowns[name]
        meters = meters_of(countdown, now)
        found[key] = _line(countdown, meters)
        for meter in meters:
            found[f"{key}.{slug(meter.label, 60)}"] = meter.text or meter.value
        found[f"{key}.status"] = countdown["status"]
    return found


def board_text(board: Board, now: datetime) -> str:
    lines = (_line(countdown, meters_of(countdown, now)) for countdown in board["countdowns"])
    return "\n".join([*map(_reading, _pools(board)), *lines])


def has_running_timer(board: Board) -> bool:
    return any(countdown.get("until") for countdown in board["countdowns"])


def next_change(board: Board, now: datetime) -> float | None:
    """The seconds until a running timer shows another reading. None if none will."""
    ends = (datetime.fromisoformat(each["until"]) for each in board["countdowns"] if each.get("until"))
    waits = [(end - now).total_seconds() % 1 or 1 for end in ends if end > now]
    return max(min(waits), _SHORTEST_WAIT) if waits else None


@lru_cache(maxsize=VIEWS_KEPT)
def slug(name: str, most_bytes: int = 160) -> str:
    """Letters, digits and hyphens. Where that loses part of the name, a hash keeps two names apart."""
    key = name_key(name)
    plain = "-".join(re.findall(r"[^\W_]+", key))[:40].encode()[:most_bytes].decode(errors="ignore")
    return plain if plain.replace("-", " ") == key else f"{plain}_{sha256(key.encode()).hexdigest()[:8]}"


def _pools(board: Board) -> list[Meter]:
    return [meter for view, part in parts_on(board) for meter in view.meters(part)]


def _line(countdown: Shown, meters: tuple[Meter, ...]) -> str:
    status = [] if countdown["status"] == "running" else [countdown["status"]]
    return "  ".join([countdown["name"], *map(_reading, meters), *status])


def _reading(meter: Meter) -> str:
    if meter.text or meter.most is None:
        return f"{meter.label} {meter.text or meter.value}"
    return f"{meter.label} {meter.value}/{meter.most}"
