"""A recap to read: one self-contained web page, or Markdown."""

import re
from collections.abc import AsyncIterator
from functools import cache
from typing import TYPE_CHECKING, Any

from doomclock.adapters.outbound.archive.scratch import Spool
from doomclock.adapters.outbound.exports.grids import grids
from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.text import day, elapsed, one_line
from doomclock.projections.boards.gm import Board
from doomclock.projections.presentation.phrases import count
from doomclock.projections.recap.cards import Frames, card, gauge, pools
from doomclock.projections.recap.narrator import Moment
from doomclock.projections.recap.outcomes import Outcomes
from doomclock.projections.recap.totals import Totals

if TYPE_CHECKING:
    from jinja2 import Environment

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def html(story: Recap) -> AsyncIterator[str]:
    return _render("recap.html", story)


def markdown(story: Recap) -> AsyncIterator[str]:
    return _render("recap.md", story)


async def _render(template: str, story: Recap) -> AsyncIterator[str]:
    """A page opens with what only the end of the story tells, so the story waits on disk."""
    with Spool() as moments, Spool() as turns, Spool() as frames:
        changes, first, last, played = Frames(), None, None, 0.0
        totals, outcomes, sitting = Totals(), Outcomes(), None
        async for beat in story.moments():
            transition = _moment(beat, len(moments), bool(story.span.night))
            moments.append(transition)
            totals.see(beat)
            frames.append(changes.after(board := outcomes.board(beat)))
            sitting = transition["sitting"] or sitting
            for mark, secret in beat.marks:
                if mark.kind == "turn":  # The first of each sitting carries its heading.
                    turns.append({**transition, "mark": mark, "secret": secret, "sitting": sitting})
                    sitting = None
            played += (beat.at - last.at).total_seconds() if last and not beat.opens_sitting else 0
            first, last = first or beat, beat
        page = {
            "title": story.title,
            "night": story.span.night,
            "table": story.history.log.table,
            "in_public": story.in_public,
            "days": " to ".join(dict.fromkeys(_days(first, last))),
            "facts": [count(len(moments), "moment"), count(len(turns), "turning point"), *_length(played)],
            "grids": list(grids(totals.shown())),
            "head": await story.head(),
            "board": last and _closing(board),
        }
        for chunk in _templates().get_template(template).generate(page, moments=moments, turns=turns, frames=frames):
            yield chunk


def _moment(beat: Moment, place: int, one_night: bool) -> dict[str, Any]:
    mark = beat.mark
    night = mark.title if mark and mark.kind == "night" else None
    sitting = ", ".join(filter(None, (night, day(beat.at)))) if beat.opens_sitting else None
    return {
        "place": place,
        "clock": elapsed(beat.seconds),
        "text": beat.text,
        "secret": beat.secret,
        "mark": mark,
        "sitting": None if one_night and not place else sitting,
    }


def _days(first: Moment | None, last: Moment | None) -> list[str]:
    """A night that runs past midnight is still one night."""
    if not (first and last):
        return []
    return [day(first.at)] if (last.at - first.at).total_seconds() == last.seconds else [day(first.at), day(last.at)]


def _length(seconds: float) -> list[str]:
    hours, minutes = divmod(round(seconds / 60), 60)
    return [f"{hours} h {minutes:02} min of play" if hours else f"{minutes} min of play"] if hours or minutes else []


def _closing(board: Board) -> dict[str, Any]:
    cards = [card(countdown) for countdown in board["countdowns"]]
    return {"pools": pools(board), "cards": cards}


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Only a page pays for the import.

    templates = Environment(
        loader=PackageLoader("doomclock.adapters.outbound.exports"),
        autoescape=lambda name: bool(name and name.endswith(".html")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters["as_text"] = lambda text: _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    templates.filters["gauge"] = gauge
    return templates
