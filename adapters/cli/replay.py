"""`doomclock replay`: a night again, in the terminal or on the overlay."""

import asyncio
import math
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

import click

from doomclock.adapters.application.history import History
from doomclock.adapters.application.retraction import retraction_point
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.cli import logs
from doomclock.adapters.cli.hosting import hosting_options
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.replay_screen import Keys, Screen
from doomclock.adapters.cli.terminal import say
from doomclock.adapters.inbound.serve_options import ServeOptions
from doomclock.adapters.outbound.archive.source import PAGE
from doomclock.adapters.outbound.archive.span import Wanted, survey
from doomclock.adapters.outbound.exports.playback import Pace, public_log
from doomclock.adapters.outbound.exports.time_order import in_order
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
@click.option("--public", "in_public", is_flag=True, help="The public story, without slips or secrets.")
@click.option("--as-aired", is_flag=True, help="Every public move and slip, even one that a grace kept off the air.")
@logs.night_option
@click.option("--serve", is_flag=True, help="Play the public story on the overlay and NATS, as the table `replay`.")
@click.option("--as", "alias", metavar="NAME", help="As --serve, under this table name.")
@hosting_options
async def replay(
    common: Common,
    settings: ServeOptions,
    file: logs.File | None,
    speed: float | None,
    max_pause: float,
    in_public: bool,
    as_aired: bool,
    night: Wanted,
    serve: bool,
    alias: str | None,
) -> None:
    """Play a log again. Nothing stored is changed.

    Reads the stored table, or an exported FILE. The GM's own replay shows every record, undos and all.
    In a terminal, Enter steps to the next moment.
    With --json and no --speed, prints only the final board.
    """
    if math.isnan(speed or 0) or math.isnan(max_pause):
        raise click.UsageError("--speed and --max-pause take a number.")
    served_as = table_name(alias or "replay") if serve or alias else None
    screen = Screen(served_as or common.table, in_public or as_aired or bool(served_as), common.as_json)
    keys = Keys(listening=file is not sys.stdin.buffer and (bool(served_as) or (screen.live and sys.stdin.isatty())))
    async with AsyncExitStack() as stack:
        bar = stack.enter_context(Bar())
        history = await stack.enter_async_context(logs.history(common, file, bar))
        if served_as in (common.table, *await history.log.store.tables()):
            taken = f'"{served_as}" is a real table, whose viewers would see the replay. Choose another --as.'
            raise Refused("name_taken", taken)
        if screen.in_public and not as_aired:
            history = await stack.enter_async_context(public_log(history, bar))
        records = (await survey(history, night, bar)).records if night else range(1, history.log.seq + 1)
        bar.clear()
        play_to = None
        if served_as:
            from doomclock.adapters.cli.replay_service import served  # The web server is slow to import.

            hosting = served(history, records.start - 1, served_as, settings, common.as_json)
            play_to = await stack.enter_async_context(hosting)
            say("Open the overlay, then press Enter to begin.", err=True)
            if speed and not await keys.go_on():
                return None
        if common.as_json and not (speed or play_to):
            if not file:  # A file has been read through already.
                await _read_through(history, records, bar)
            return await screen.close(history, records.stop - 1)
        pace = Pace(speed, max_pause) if speed else None
        if await _play(history, records, screen, pace, keys, play_to) and play_to:
            say("That is the end. The last board stays up until Ctrl-C.", err=True)
            await asyncio.Event().wait()
    return None


async def _read_through(history: History, records: range, bar: Bar) -> None:
    """Read every record, so that one that is damaged or too new is refused and not passed over."""
    async for transition in history.replay(records.start, records.stop - 1):
        if not transition.record.seq % PAGE:
            bar("Replaying", transition.record.seq - records.start, len(records))
    bar.clear()


async def _play(
    history: History,
    records: range,
    screen: Screen,
    pace: Pace | None,
    keys: Keys,
    play_to: Callable[[int], Awaitable[None]] | None,
) -> bool:
    """False if the viewer left early."""
    first = not play_to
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
        if play_to:
            await play_to(transition.record.seq)
    if not screen.as_json:
        await screen.close(history, records.stop - 1)
    return True
