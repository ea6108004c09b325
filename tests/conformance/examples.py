"""The examples that each mechanic carries, as games to play and as words for random ones."""

from datetime import timedelta
from typing import NamedTuple

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import MECHANICS, fold
from doomclock.domain.kernel.context import EPOCH, Context
from doomclock.domain.kernel.countdown import AboutCountdown, Elapse, Start
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.durations import seconds_in
from doomclock.domain.kernel.mechanic import CountdownMechanic, members
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play
from doomclock.domain.shared.interval import INTERVALS

WITH_EVENTS = [mechanic for mechanic in MECHANICS if members(mechanic.events) and mechanic is not INTERVALS]
KINDS = [mechanic for mechanic in MECHANICS if isinstance(mechanic, CountdownMechanic)]
SECRET = "ab" * 32


class Line(NamedTuple):
    text: str
    leads_to: str


def games_of(mechanic, waiting=False):
    """Its examples. Only `walk` can play those that `wait`, since it alone moves the time and speaks for the clock."""

    def line(written):
        text, _, leads_to = written.partition(" -> ")
        return Line(text.strip(), leads_to.strip())

    games = [[line(each) for each in example.splitlines() if each.strip()] for example in mechanic.examples]
    games = [game for game in games if waiting or not any(each.text.startswith("wait ") for each in game)]
    if isinstance(mechanic, CountdownMechanic):  # Every kind has these rows, so none need spell them out.
        opening, name = opening_of(mechanic, games[0])
        rows = [("pause", "paused"), ("resume", "running"), ("halt", "halted")]
        games.append([*opening, *(Line(f'{verb} "{name}"', status) for verb, status in rows)])
    return games


def opening_of(kind, game):
    """The lines up to the first start, and the name that it gives."""
    place = next(n for n, line in enumerate(game) if isinstance(parse(line.text).command, kind.start_command))
    return game[: place + 1], parse(game[place].text).command.name


def walk(mechanic, game):
    """Each line, with its events and the state that it leads to."""
    table, name, now = TableState(secret=SECRET), None, EPOCH
    for origin, line in enumerate(game):
        verb, _, rest = line.text.partition(" ")
        if verb == "wait":
            now += timedelta(seconds=seconds_in(rest))
            continue
        request = Request(Elapse(rest)) if verb == Elapse.verb() else parse(line.text)
        events = play(table, request.command, Context(Dice(SECRET, origin), now), GM, request.by)
        table = fold(table, events)
        name = request.command.name if isinstance(request.command, Start | AboutCountdown) else name
        if isinstance(mechanic, CountdownMechanic):
            countdown = table.look_for(name or "")
            yield line, events, countdown and countdown.status
        else:
            yield line, events, table.part(mechanic.part).phase


def strays(mechanic):
    """The lines that do not lead where they say."""
    steps = (step for game in games_of(mechanic, waiting=True) for step in walk(mechanic, game))
    return [(line, state) for line, _, state in steps if line.leads_to and state != line.leads_to]
