"""A script that sets another table up as this one stands. It holds the GM's secrets."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Raw

from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.preview import Spell
from doomclock.adapters.outbound.exports.text import day, one_line
from doomclock.domain.aggregate.set_pieces import SetPieces
from doomclock.domain.aggregate.set_pieces.commands import Prepare, When
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import Pause
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import PAUSED, TableState
from doomclock.domain.log.record import encode, read_command, written
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.mechanics.preparation import Source, parts, restated

Credited = tuple[Command, str | None]


async def prep_script(history: History, now: datetime, spell: Spell) -> tuple[list[str], list[str]]:
    """The script's lines, comments among them, and a warning for each command that another table would refuse.

    Each command is tried on a scratch table, so that the script plays whole. Timers are read as of `now`.
    """
    table, scratch, pacer = await history.state(history.log.seq), TableState(), Pacer()
    lines = [f'# The table "{history.log.table}" as it stood on {day(now)}. This file holds the GM\'s secrets.']
    warnings = []
    for heading, commands in _sections(table, now):
        lines += ["", f"# {heading}"] if commands else []
        for command, by in commands:
            line = encode(written(command) | {"by": by}).decode() if by else spell(command)
            try:
                scratch = fold(scratch, decide(scratch, read_command(written(command)), PREVIEW))
                lines.append(line)
            except Refused as refusal:
                warnings.append(one_line(f"Left out: `{line}`. {refusal}"))
                lines.append(f"# {warnings[-1]}")
            await pacer.pause()
    return lines, warnings


async def prep_lines(history: History, now: datetime, spell: Spell) -> list[str]:
    """The script's commands alone."""
    lines, _ = await prep_script(history, now, spell)
    return [line for line in lines if line and not line.startswith("#")]


def _sections(table: TableState, now: datetime) -> Iterator[tuple[str, list[Credited]]]:
    """The links come last, so that nothing in the script sets one off."""
    stored = table.part(SetPieces)
    yield "Trackers, Cohort and Fear", [(command, None) for command in parts(table)]
    yield "Countdowns", [(command, None) for command in _countdowns(table, now)]
    prepared = ((piece, each) for piece, commands in stored.pieces.items() for each in commands)
    yield "Set pieces", [(Prepare(piece, Raw(encode(each.command))), each.credit) for piece, each in prepared]
    yield "Links", [(When(link.countdown, link.what, link.piece), None) for link in stored.links]


def _countdowns(table: TableState, now: datetime) -> Iterator[Command]:
    source = Source(table, now, lambda countdown: KIND_VIEWS[countdown.kind()].meters(countdown))
    for countdown in table.countdowns.values():
        if not countdown.ended:
            yield from restated(countdown, source)
            yield from (Pause(countdown.name),) if countdown.status in PAUSED else ()
