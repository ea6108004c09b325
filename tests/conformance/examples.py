"""The examples that each mechanic carries, as games to play and as words for random ones."""

from typing import NamedTuple

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import MECHANICS, fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import AboutCountdown, Start
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.mechanic import CountdownMechanic, members
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play

WITH_EVENTS = [mechanic for mechanic in MECHANICS if members(mechanic.events)]
KINDS = [mechanic for mechanic in MECHANICS if isinstance(mechanic, CountdownMechanic)]
SECRET = "ab" * 32


class Line(NamedTuple):
    text: str
    leads_to: str


def games_of(mechanic):
    def line(written):
        text, _, leads_to = written.partition(" -> ")
        return Line(text.strip(), leads_to.strip())

    games = [[line(each) for each in example.splitlines() if each.strip()] for example in mechanic.examples]
    if isinstance(mechanic, CountdownMechanic):  # Every kind has these rows, so none need spell them out.
        opening, name = opening_of(mechanic, games[0])
        rows = [("pause", "paused"), ("resume", "running"), ("halt", "halted")]
        games.append([*opening, *(Line(f'{verb} "{name}"', status) for verb, status in rows)])
    return games


def opening_of(kind, game):
    """The lines up to the first start, and the name that it gives."""
    place = next(n for n, line in enumerate(game) if isinstance(parse(line.text).command, kind.starter))
    return game[: place + 1], parse(game[place].text).command.name


def walk(mechanic, game):
    """Each line, with its events and the state that it leads to."""
    table, name = TableState(secret=SECRET), None
    for origin, line in enumerate(game):
        request = parse(line.text)
        events = play(table, request.command, Context(Dice(SECRET, origin)), GM, request.by)
        table = fold(table, events)
        name = request.command.name if isinstance(request.command, Start | AboutCountdown) else name
        if isinstance(mechanic, CountdownMechanic):
            countdown = table.look_for(name or "")
            yield line, events, countdown and countdown.status
        else:
            yield line, events, table.part(mechanic.part).phase


def strays(mechanic):
    """The lines that do not lead where they say."""
    steps = (step for game in games_of(mechanic) for step in walk(mechanic, game))
    return [(line, state) for line, _, state in steps if line.leads_to and state != line.leads_to]
