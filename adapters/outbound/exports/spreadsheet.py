"""A recap as CSV: a row for each moment, and a column for each pool and for each countdown's meters."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable
from datetime import datetime
from typing import Literal

from doomclock.adapters.outbound.archive.scratch import Spool
from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.text import one_line
from doomclock.projections.recap.cards import Card, gauge, pools
from doomclock.projections.recap.frames import Standings
from doomclock.projections.recap.narrator import Moment

MOST_METERS = 200
_HEADING = ("at", "seconds", "by", "events", "countdowns", "meters", "text")

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT = re.compile(rf"\s*([-+=@＝＋－＠]|[.($€£]?\d|(true|false|{_MONTH}[-/ ]?\d+)\s*$)", re.IGNORECASE)
# Opened with `;` as the separator, as is usual in much of Europe, a quoted cell is cut into several.
_FORMULA_AFTER_SEMICOLON = re.compile(r'(?<=;)(?=[\s"]*[-+=@＝＋－＠])')


async def write(recap: Recap) -> AsyncIterator[str]:
    """Columns that depend on the story come last, so that the others keep their places."""
    labels: set[str] = set()
    gauges: dict[tuple[str, str], None] = {}
    first, last, standings, cards = None, None, Standings(), dict[str, Card]()
    with Spool() as rows:
        async for moment in recap.moments(numbered=True):
            first, last = first or moment.at, moment.at
            standings.see(moment)
            points = {meter.label: meter.value for meter in pools(moment.board)}
            was, cards = cards, {each["name"]: each for each in standings.cards.values()}
            moved: dict[str, dict[str, int]] = {name: {} for name in was if name not in cards}
            changed = (each for name, each in cards.items() if each is not was.get(name))
            moved |= {each["name"]: {meter.label: meter.value for meter in each["meters"]} for each in changed}
            labels |= points.keys()
            gauges |= dict.fromkeys((name, label) for name, meters in moved.items() for label in meters)
            rows.append((_cells(recap, moment, cards), points, moment.night and moment.night.number, moved))
        if len(gauges) > MOST_METERS:
            recap.warn(f"Only the last {MOST_METERS} meters have columns. Choose a game night for the others.")
        parts, meters = sorted(labels), list(gauges)[-MOST_METERS:]
        heading = ["version" if recap.in_public else "seq", *_HEADING, *["secret"] * (not recap.in_public), *parts]
        heading += ["night", *(as_text(f"{name}: {label}") for name, label in meters)]
        yield "\ufeff" + _row(heading, csv.QUOTE_MINIMAL)  # Without the mark, Excel reads UTF-8 as the local code page.
        if not (first and last):
            return
        video, standing = recap.video(first, last), dict[str, dict[str, int]]()
        for (number, at, *cells), points, night, moved in rows:
            standing |= moved
            seconds = round(video.place(datetime.fromisoformat(at)), 3)
            readings = (standing.get(name, {}).get(label) for name, label in meters)
            yield _row([number, at, seconds, *cells, *map(points.get, parts), night, *readings])


def as_text(cell: str) -> str:
    cell = _FORMULA_AFTER_SEMICOLON.sub("'", one_line(cell))
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def _cells(recap: Recap, moment: Moment, cards: dict[str, Card]) -> list[object]:
    names = dict.fromkeys(event["name"] for event in moment.events if "name" in event)
    meters = (", ".join(map(gauge, cards[name]["meters"])) if name in cards else "" for name in names)
    return [
        moment.number,
        moment.at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        as_text(moment.by or ""),
        " ".join(event["type"] for event in moment.events),
        as_text(" | ".join(names)),
        as_text(" | ".join(meters)),
        as_text(moment.text),
        *["yes" if moment.secret else "no"] * (not recap.in_public),
    ]


def _row(cells: Iterable[object], quoting: Literal[0, 2] = csv.QUOTE_NONNUMERIC) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=quoting).writerow(cells)
    return line.getvalue()
