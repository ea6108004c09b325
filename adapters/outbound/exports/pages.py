"""A recap to read: one self-contained web page, or Markdown."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from doomclock.adapters.outbound.archive.scratch import Spool
from doomclock.adapters.outbound.exports.grids import grids
from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.season import season
from doomclock.adapters.outbound.exports.text import day, elapsed
from doomclock.projections.presentation.phrases import count
from doomclock.projections.recap.cards import grouped, pools
from doomclock.projections.recap.courses import Courses
from doomclock.projections.recap.frames import Cards, Frames, Standings
from doomclock.projections.recap.narrator import Moment
from doomclock.projections.recap.totals import Totals

if TYPE_CHECKING:
    from jinja2 import Template


def html(recap: Recap) -> AsyncIterator[str]:
    return _render("recap.html", recap)


def markdown(recap: Recap) -> AsyncIterator[str]:
    return _render("recap.md", recap)


async def _render(template: str, recap: Recap) -> AsyncIterator[str]:
    """A page opens with what only the end of the story tells, so its long lists wait on disk."""
    compiled = await asyncio.to_thread(_compiled, template)
    with Spool() as lines, Spool() as turns, Spool() as frames:
        contents = _Contents(lines, turns, frames, one_night=bool(recap.span.night))
        async for moment in recap.moments(silent=True):
            contents.see(moment)
        about = {"title": recap.title, "night": recap.span.night, "table": recap.history.log.table}
        page = contents.finish() | about | {"in_public": recap.in_public, "head": await recap.head()}
        for chunk in compiled.generate(page):
            yield chunk


def _compiled(template: str) -> "Template":
    """Slow the first time, so only a page pays for it, and not on the event loop."""
    from doomclock.adapters.outbound.exports.templating import TEMPLATES

    return {name: TEMPLATES.get_template(name) for name in TEMPLATES.list_templates()}[template]


class _Contents:
    """Gathers all that a page shows. Each line has a frame, and the last frame also takes in what followed silently."""

    def __init__(self, lines: Spool, turns: Spool, frames: Spool, one_night: bool) -> None:
        self._lines, self._turns, self._frames = lines, turns, frames
        self._one_night = one_night
        self._standings, self._changes, self._totals, self._courses = Standings(), Frames(), Totals(), Courses()
        self._first: Moment | None = None
        self._last: Moment | None = None
        self._line_board: tuple[Moment, Cards] | None = None
        self._closing_board: tuple[Moment, Cards] | None = None
        self._heading: str | None = None
        self._sittings = 0
        self._seconds_played = 0.0

    def see(self, moment: Moment) -> None:
        self._standings.see(moment)
        self._courses.see(moment, len(self._lines), self._standings.cards)
        ending = moment.ends_night or not moment.text
        self._closing_board = moment, self._standings.with_outcomes() if ending else self._standings.cards
        if not moment.text:
            return
        if self._line_board:
            self._frames.append(self._changes.after(*self._line_board))
        self._line_board = self._closing_board
        self._add_line(moment)
        self._totals.see(moment)
        self._sittings += moment.opens_sitting
        if self._last and not moment.opens_sitting:
            self._seconds_played += (moment.at - self._last.at).total_seconds()
        self._first, self._last = self._first or moment, moment

    def finish(self) -> dict[str, Any]:
        board = None
        if self._last and self._closing_board:
            moment, cards = self._closing_board
            self._frames.append(self._changes.after(moment, cards))
            board = {"pools": pools(moment.board), "groups": grouped(cards.values(), lambda card: card["group"])}
        counts = [count(len(self._lines), "moment"), count(len(self._turns), "turning point")]
        several = self._sittings > 1 and not self._one_night
        return {
            "moments": self._lines,
            "turns": self._turns,
            "frames": self._frames,
            "days": " to ".join(dict.fromkeys(_days(self._first, self._last))),
            "facts": [*counts, *_length(self._seconds_played)],
            "grids": list(grids(self._totals.shown())),
            "board": board,
            "sittings": self._sittings,
            "season": season(self._courses) if several else None,
            "periods": len(self._courses.periods),
        }

    def _add_line(self, moment: Moment) -> None:
        place, mark = len(self._lines), moment.mark
        heading = None
        if moment.opens_sitting and (place or not self._one_night):
            heading = f"{mark.title}, {day(moment.at)}" if mark and mark.kind == "night" else day(moment.at)
        line = {"place": place, "clock": elapsed(moment.seconds), "text": moment.text}
        self._lines.append(line | {"secret": moment.secret, "mark": mark, "sitting": heading})
        self._heading = heading or self._heading
        for mark, secret in moment.marks:
            if mark.kind == "turn":  # The first of each sitting carries its heading.
                self._turns.append(line | {"secret": secret, "mark": mark, "sitting": self._heading})
                self._heading = None


def _days(first: Moment | None, last: Moment | None) -> list[str]:
    """A night that runs past midnight is still one night."""
    if not (first and last):
        return []
    return [day(first.at)] if (last.at - first.at).total_seconds() == last.seconds else [day(first.at), day(last.at)]


def _length(seconds: float) -> list[str]:
    hours, minutes = divmod(round(seconds / 60), 60)
    return [f"{hours} h {minutes:02} min of play" if hours else f"{minutes} min of play"] if hours or minutes else []
