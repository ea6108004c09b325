"""`doomclock replay`: a night again, in the terminal or on the overlay."""

import asyncio
import dataclasses
import math
import sys
from contextlib import AsyncExitStack

import click

from doomclock.adapters.application.history import History
from doomclock.adapters.application.retraction import retraction_point
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.bootstrap import ServeOptions, host
from doomclock.adapters.cli import logs
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.replay_screen import Keys, Screen
from doomclock.adapters.cli.serve import announce, hosting_options
from doomclock.adapters.cli.terminal import say
from doomclock.adapters.outbound.archive.source import PAGE
from doomclock.adapters.outbound.archive.span import Wanted, survey
from doomclock.adapters.outbound.exports.playback import Pace, Stage
from doomclock.adapters.outbound.exports.timekeeping import in_order
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import table_name
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards import public


@click.command()
@logs.file_argument
@click.option("--speed", type=click.FloatRange(0, min_open=True), help="Play by itself: 1 is as it happened.")
@click.option(
    "--max-pause",
    type=click.FloatRange(0),
    default=3.0,
    metavar="SECONDS",
    help="With --speed, the longest wait; inf keeps every pause. [default: 3]",
)
@logs.public_option
@logs.night_option
@click.option("--serve", is_flag=True, help="Also drive the overlay and NATS, as the table `replay`.")
@click.option("--as", "alias", metavar="NAME", help="As --serve, under this table name.")
@hosting_options
async def replay(
    common: Common,
    settings: ServeOptions,
    file: logs.File | None,
    speed: float | None,
    max_pause: float,
    in_public: bool,
    night: Wanted,
    serve: bool,
    alias: str | None,
) -> None:
    """Play a log again, undos and all. Nothing stored is changed.

    Reads the stored table, or an exported FILE. In a terminal, Enter steps to the next moment.
    With --json and no --speed, prints only the final board.
    """
    if math.isnan(speed or 0) or math.isnan(max_pause):
        raise click.UsageError("--speed and --max-pause take a number.")
    served_as = table_name(alias or "replay") if serve or alias else None
    screen = Screen(served_as or common.table, in_public, common.as_json)
    keys = Keys(listening=file is not sys.stdin.buffer and (bool(served_as) or (screen.live and sys.stdin.isatty())))
    async with AsyncExitStack() as stack:
        bar = stack.enter_context(Bar())
        history = await stack.enter_async_context(logs.history(common, file, bar))
        records = (await survey(history, night, bar)).records if night else range(1, history.log.seq + 1)
        bar.clear()
        stage = None
        if served_as:
            stage = await _raise_stage(stack, common, settings, served_as, history, records.start - 1)
            say("Open the overlay, then press Enter to begin.", err=True)
            if speed and not await keys.go_on():
                return None
        if common.as_json and not (speed or stage):
            return await screen.close(history, await _fold(history, records, bar))
        pace = Pace(speed, max_pause) if speed else None
        if await _play(history, records, screen, pace, keys, stage) and stage:
            say("That is the end. The last board stays up until Ctrl-C.", err=True)
            await asyncio.Event().wait()
    return None


async def _fold(history: History, records: range, bar: Bar) -> int:
    """Read every record, so that one that is damaged or too new is refused and not passed over."""
    async for transition in history.replay(records.start, records.stop - 1):
        if not transition.record.seq % PAGE:
            bar("Replaying", transition.record.seq - records.start, len(records))
            await asyncio.sleep(0)  # Lets Ctrl-C in.
    bar.clear()
    return records.stop - 1


async def _play(
    history: History, records: range, screen: Screen, pace: Pace | None, keys: Keys, stage: Stage | None
) -> bool:
    """False if the viewer left early."""
    first = not stage
    staged = records.start
    shown = (
        (time_of(transition.record), transition)
        async for transition in history.replay(records.start, records.stop - 1)
        if not screen.in_public or public.events(transition)  # Even a pause for it would betray a secret.
    )
    async for at, transition in in_order(shown):
        if pace:
            await pace.wait_for(at)
        elif not first and not await keys.go_on():
            return False
        change = Change(screen.table, transition, await retraction_point(history, transition.record), replayed=True)
        screen.show(change, stepping=not pace and keys.listening)
        first = False
        if stage:
            await stage.catch_up(screen.table, history, staged, transition.record.seq)
            staged = transition.record.seq + 1
    if stage:
        await stage.catch_up(screen.table, history, staged, records.stop - 1)
    if not screen.as_json:
        await screen.close(history, records.stop - 1)
    return True


async def _raise_stage(
    stack: AsyncExitStack, common: Common, settings: ServeOptions, name: str, history: History, opening: int
) -> Stage:
    """Host a scratch store that holds the log up to record `opening`."""
    if name in (common.table, *await history.log.store.tables()):
        raise Refused(
            "name_taken", f'"{name}" is a real table, whose viewers would see the replay. Choose another --as.'
        )
    stage = await stack.enter_async_context(Stage.made())
    await stage.catch_up(name, history, 0, opening)
    hosted = await stack.enter_async_context(host(stage, dataclasses.replace(settings, table=name, only_table=name)))
    announce(hosted, name, common.as_json)
    return stage
