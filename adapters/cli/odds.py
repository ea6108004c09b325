"""`doomclock odds`: for the GM's eyes only."""

from typing import Any

import click
from click import style

from doomclock.adapters.application.odds import recent_events
from doomclock.adapters.cli import odds_chart
from doomclock.adapters.cli.do import WithNegatives, as_line
from doomclock.adapters.cli.odds_chances import read_chances
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, say
from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.inbound.language.words import split
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import MAX_DICE
from doomclock.projections.odds import telling
from doomclock.projections.odds.chances import RESULTS, Estimates
from doomclock.projections.odds.countdown import Openings, before_play, chance_of, odds, reads_table, running_by_chance
from doomclock.projections.odds.lasting import MAX_LASTING, lasting
from doomclock.projections.odds.parts import of_parts

Answer = tuple[dict[str, Any], list[str]]
"""As JSON, and as lines for a terminal."""


@click.command("odds", cls=WithNegatives)
@click.argument("words", nargs=-1, metavar="[NAME | STARTING COMMAND]")
@click.option("--chances", metavar="LIST", help="Of each result, as in crit=10%,success=30%,… or five numbers.")
@click.option(
    "--lasting", "rolls", type=click.IntRange(1, MAX_LASTING), metavar="N", help="Settings that last about N rolls."
)
@click.option(
    "--dice", type=click.IntRange(0, MAX_DICE), metavar="N", help="The Hand of Doom's chance after a roll of Nd6."
)
@subcommand
async def show_odds(
    common: Common, words: tuple[str, ...], chances: str | None, rolls: int | None, dice: int | None
) -> None:
    """Say how long a countdown will last, and how it will end.

    \b
    doomclock odds                    everything that is running
    doomclock odds Dying              one countdown, with a chart
    doomclock odds fudge Dying Fair   any starting command, before play
    doomclock odds --lasting 10       settings that last about ten rolls
    doomclock odds --dice 4           the Hand of Doom, after a roll of 4d6
    """
    if sum((bool(words), rolls is not None, dice is not None)) > 1:
        raise click.UsageError("Ask one thing at a time: a countdown, --lasting or --dice.")
    if words:
        shown, lines = _one(*await _subject(common, as_line(words)), chances)
    elif rolls:
        shown, lines = _lasting(rolls, _estimates([], chances))
    else:
        seq, table, events = await _read(common)
        shown, lines = _all(seq, table, _estimates(events, chances), dice)
    print_json(shown) if common.as_json else say("\n".join(lines))


async def _read(common: Common) -> tuple[int, TableState, list[Event]]:
    async with common.service() as service:
        history = await service.queries.history(common.table)
        return history.log.seq, await history.state(history.log.seq), await recent_events(history, history.log.seq)


async def _subject(common: Common, line: str) -> tuple[Openings, list[Event]]:
    """A starting command seldom needs the store. Anything else is a name, even one that begins like a command."""
    words, misread = [word.text for word in split(line)], None
    if len(words) > 1 and issubclass(VERBS.get(words[0].lower(), object), Start):
        try:
            if isinstance(start := parse(line).command, Start):
                return before_play(start, (await _read(common))[1] if reads_table(start) else None), []
        except Refused as refusal:
            misread = refusal
    _, table, events = await _read(common)
    countdown = table.look_for(line) or table.look_for(" ".join(words))
    if misread and not countdown:
        raise misread
    return [(1.0, countdown or table.find(" ".join(words)))], events


def _estimates(events: list[Event], chances: str | None) -> Estimates:
    return Estimates(events, None if chances is None else read_chances(chances, list(RESULTS.values())))


def _one(openings: Openings, events: list[Event], chances: str | None) -> Answer:
    countdown = openings[0][1]
    chance = chance_of(countdown)
    given = None if chances is None else read_chances(chances, [chance.results] if chance.results else [])
    estimates = Estimates(events, given)
    found = odds(openings, estimates.of(chance))
    if found.refusal:
        raise Refused("too_large", f'"{countdown.name}": {found.refusal}')
    lines = [odds_chart.heading(countdown.name, found), *odds_chart.chart(found)]
    lines += odds_chart.chances_used(chance, estimates) if found.by_roll else ()
    return {"name": countdown.name, **telling.show(found), "chances": estimates.of(chance) or None}, lines


def _all(seq: int, table: TableState, estimates: Estimates, dice: int | None) -> Answer:
    shown, lines = {}, []
    for countdown, chance in running_by_chance(table):
        found = odds([(1.0, countdown)], estimates.of(chance))
        shown[countdown.name] = {**telling.show(found), "chances": estimates.of(chance) or None}
        lines.append(odds_chart.heading(countdown.name, found))
    parts = of_parts(table, dice)
    if dice is not None and not (lines := [answer["summary"] for answer in parts.values() if answer]):
        raise Refused("wrong_state", "The Hand of Doom needs a Scenario: `cohort Ash Brin`, then `scenario start`.")
    nothing = "Nothing is running that ends by chance. To plan one, try: doomclock odds fudge Dying Fair"
    return {"seq": seq, "countdowns": shown, **parts}, lines or [nothing]


def _lasting(rolls: int, estimates: Estimates) -> Answer:
    found = {spell(start): each for start, each in lasting(rolls, estimates)}
    width = max(map(len, found), default=0)
    lines = [f"{style(line.ljust(width), bold=True)}  {telling.span(each)}" for line, each in found.items()]
    settings = [{"command": line, **telling.show(each)} for line, each in found.items()]
    return {"lasting": rolls, "settings": settings}, lines
