"""`doomclock board` and `doomclock log`: a table as it stands, and how it came to."""

from collections import deque
from typing import Any

import click
from click import style

from doomclock.adapters.application.countdown_history import countdown_story, countdowns_called
from doomclock.adapters.application.history import History
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.tables import local_time
from doomclock.adapters.cli.terminal import draw, print_json, safe, say
from doomclock.domain.kernel.values import listed
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards import gm, public
from doomclock.projections.presentation.phrases import count
from doomclock.projections.transition import Transition

_OTHERS_LISTED = 5


@click.command()
@click.option("--at", type=click.IntRange(0), metavar="SEQ", help="The board just after this record.")
@click.option("--public", "in_public", is_flag=True, help="Only what is public.")
@subcommand
async def board(common: Common, at: int | None, in_public: bool) -> None:
    """Draw the dice and pools."""
    async with common.service() as service:
        shown = await service.queries.board(common.table, at=at, in_public=in_public)
        then = time_of(await (await service.queries.history(common.table)).log.record(at)) if at else None
    print_json(shown) if common.as_json else say(draw(shown, then))


@click.command()
@click.option("--last", "-n", type=click.IntRange(1), metavar="N", help="Only the latest N records.")
@click.option(
    "--public", "in_public", is_flag=True, help="Only public moves and slips, even those that a grace kept off the air."
)
@click.option("--countdown", metavar="NAME", help="One countdown's story as it is mended, under any of its names.")
@click.option("--started", type=click.IntRange(1), metavar="SEQ", help="Of several with that name, this record's.")
@subcommand
async def log(common: Common, last: int | None, in_public: bool, countdown: str | None, started: int | None) -> None:
    """List who did what, and mark what was undone or amended."""
    if started and countdown is None:
        raise click.UsageError("--started chooses among countdowns of one name: give --countdown too.")
    async with common.service() as service:
        history = await service.queries.history(common.table)
        if countdown is not None:
            return await _countdown(history, countdown, started, last, in_public, common.as_json)
        if not history.log.seq and not common.as_json:
            say(f'The table "{common.table}" is empty.')
        start = max(1, history.log.seq + 1 - (last or history.log.seq))
        publicly = (_public_line(transition) async for transition in history.replay(start))
        async for line in publicly if in_public else service.queries.timeline(common.table, start):
            if line["events"] and common.as_json:
                print_json(line)
            elif line["events"] and (line["text"] or not in_public):  # The audience is told nothing of a hide.
                say(_row(line))
    return None


async def _countdown(
    history: History, name: str, started: int | None, last: int | None, in_public: bool, as_json: bool
) -> None:
    entry, *others = await countdowns_called(history, name, started, in_public)
    night = None
    for step in deque([step async for step in countdown_story(history, entry, in_public)], last):
        if as_json:
            print_json(step)
            continue
        if step["night"] != night:
            say(style(f"Game night {night}" if (night := step["night"]) else "Between nights", bold=True))
        say(_row(dict(step)))
    if others:
        ways = listed((f"--started {each.started}" for each in others[:_OTHERS_LISTED]), "or")
        say(f"{count(len(others), 'other countdown')} had this name. For one of them, add {ways}.", err=True)


def _public_line(transition: Transition) -> dict[str, Any]:
    record, events = transition.record, public.events(transition)
    return {
        "version": record.version,
        "at": record.at,
        "by": record.by,
        "text": gm.joined(events),
        "events": events,
    }


def _row(line: dict[str, Any]) -> str:
    now = line.get("now", line)
    marks = [f"by {safe(now['by'])}"] if now["by"] else []
    marks += [f"from the seat {safe(line['seat'])}"] if "seat" in line else []
    marks += ["secret"] * (line.get("public") is False)
    marks += ["struck" if "struck" in line else "undone"] * line.get("undone", False)
    marks += ["amended" if line["amended"] else "decided again"] if "now" in line else []
    place = style(f"{line.get('seq') or line['version']:>4}  {local_time(line['at'])}", dim=True)
    text = style(safe(now["text"]), strikethrough=line.get("undone") or None)
    return f"{place}  {text}" + (style(f"  [{', '.join(marks)}]", dim=True) if marks else "")
