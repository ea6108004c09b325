"""Boards and replies, drawn for a terminal. Click drops the colour when the output is not one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime

import click
import msgspec
from click import style

from doomclock.domain.kernel.details import COLOURS
from doomclock.domain.kernel.values import CONTROLS
from doomclock.projections.boards.board import meters_of, parts_on
from doomclock.projections.boards.gm import Board
from doomclock.projections.boards.replies import Refusal, Reply
from doomclock.projections.mechanics import VIEWS
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.presentation.view import Shown

Colour = int | tuple[int, int, int]

_PIPS = 12
_NAME_COLUMN = 28
_COLOURS = {label: colour for view in VIEWS for label, colour in view.colours.items()}
_PALETTE = dict(zip(COLOURS, (203, 208, 214, 220, 148, 41, 37, 45, 69, 141, 205, 247), strict=True))  # Of xterm's 256.
_STATUSES = {"victory": "green", "complete": "green", "stabilised": "green", "catastrophe": "red", "expired": "red"}
# Commands cannot carry these, but a log or a message from elsewhere might.
_CONTROLS = re.compile(f"[{CONTROLS}]")


def safe(text: object) -> str:
    """Text that cannot act on a terminal."""
    return _CONTROLS.sub("\ufffd", str(text))


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def print_refusal(reply: Refusal, place: str = "") -> None:
    error = reply["error"]
    say(f"{place}{style(error['code'], fg='red', bold=True)}: {safe(error['message'])}", err=True)


def print_reply(reply: Reply, place: str = "") -> None:
    if reply["ok"] is False:
        return print_refusal(reply, place)
    say(f"{style(format(reply['seq'], '>4'), dim=True)}  {safe(reply['text'])}")
    if "notice" in reply:
        say(f"      {style(safe(reply['notice']), fg='yellow')}")
    if "head" in reply:
        say(f"      Post this head where the players can see it: {style(reply['head'], bold=True)}")
    return None


def draw(board: Board, now: datetime | None = None) -> str:
    """Timers are read as of `now`, or of the present."""
    place = f"record {board['seq']}" if "seq" in board else f"public, version {board['version']}"
    heading = f"{style(safe(board['table']), bold=True)} {style(f'· {place}', dim=True)}"
    rows = [*_parts(board), *_countdowns(board["countdowns"], now or datetime.now(UTC))]
    return "\n".join([heading, *(f"  {row}" for row in rows or [style("Nothing is on the board.", dim=True)])])


def gauge(meter: Meter, colour: Colour | None = None) -> str:
    """`Hope ●●●●○○ 4/6`. A long one is scaled, and the numerals are always there."""
    if meter.text:
        return f"{safe(meter.label)} {style(safe(meter.text), bold=True)}"
    value, most = max(meter.value, 0), meter.most and max(meter.most, 0)
    pips = min(value if most is None else most, _PIPS)
    filled = min(value, pips) if (most or 0) <= _PIPS else round(value * pips / (most or 1))
    bar = style("●" * filled, fg=colour or _COLOURS.get(meter.label, "blue")) + style("○" * (pips - filled), dim=True)
    numerals = style(f"{meter.value:,}", bold=True) + ("" if meter.most is None else f"/{meter.most:,}")
    return " ".join(filter(click.unstyle, (safe(meter.label), bar, numerals)))


def _parts(board: Board) -> Iterator[str]:
    shown = list(parts_on(board))
    for view, part in reversed(shown):
        yield from (style(safe(line), dim=True) for line in view.lines(part))
    if meters := [meter for view, part in shown for meter in view.meters(part)]:
        yield "   ".join(map(gauge, meters))


def _countdowns(countdowns: list[Shown], now: datetime) -> Iterator[str]:
    """Those with no group come first, since they have no heading to stand under."""
    column = min(max((_width(countdown["name"]) for countdown in countdowns), default=0), _NAME_COLUMN)
    groups: dict[str | None, list[Shown]] = {None: []}
    for countdown in countdowns:
        groups.setdefault(countdown.get("group"), []).append(countdown)
    for group, members in groups.items():
        if group:
            yield style(safe(group), underline=True)
        yield from ("  " * bool(group) + _row(each, column, now) for each in members)


def _row(countdown: Shown, column: int, now: datetime) -> str:
    name, status, visibility = safe(countdown["name"]), safe(countdown["status"]), safe(countdown["visibility"])
    colour = _colour(countdown.get("colour") or "")
    cells = [style(name, fg=colour, bold=True) + " " * (column - _width(name))]
    cells += (gauge(meter, colour) for meter in meters_of(countdown, now))
    cells += [style(status.upper(), fg=_STATUSES.get(status, "yellow"), bold=True)] if status != "running" else []
    cells += [style(f"[{visibility}]", fg="magenta")] if visibility != "public" else []
    cells += [style(safe(countdown["about"]), dim=True)] if countdown.get("about") and status == "running" else []
    cells += [style(f"Memo: {safe(countdown['memo'])}", fg="magenta")] if countdown.get("memo") else []
    return "  ".join(cells)


def _colour(chosen: str) -> Colour | None:
    if re.fullmatch("#[0-9a-f]{6}", chosen):
        red, green, blue = bytes.fromhex(chosen[1:])
        return red, green, blue
    return _PALETTE.get(chosen)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
