"""The options that say which video a story's times count in, for `export` and `render`."""

import functools
from collections.abc import Callable
from datetime import datetime
from typing import Any

import click

from doomclock.adapters.cli.logs import read_by
from doomclock.adapters.cli.options import Common
from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.exports.timing import Interval, Timing
from doomclock.adapters.outbound.obs.recordings import Recording, load_recordings
from doomclock.adapters.outbound.stores.opening import open_store

_OPTIONS = (
    click.option(
        "--recording", metavar="N|last|FILE", help="The video that times count in. [default: the night's own]"
    ),
    click.option(
        "--start",
        "--recording-start",
        metavar="TIME",
        callback=read_by(typed_times.instant),
        help="When the recording started, by hand: 2026-12-25T20:00, or the file as OBS named it.",
    ),
    click.option(
        "--pause",
        "pauses",
        metavar="FROM/TO",
        multiple=True,
        callback=read_by(typed_times.pause),
        help="When it was paused, in the forms of --start. May be repeated.",
    ),
    click.option("--end", metavar="TIME", callback=read_by(typed_times.instant), help="When it was stopped."),
    click.option(
        "--offset",
        metavar="SECONDS",
        callback=read_by(typed_times.offset),
        help="Added to every time in the video: 30 for an intro put in, -30 for a start cut off.",
    ),
    click.option(
        "--fps",
        metavar="RATE",
        callback=read_by(typed_times.frame_rate),
        help="The frame rate of the editor's timeline. [default: the recording's, else 30]",
    ),
    click.option(
        "--timeline-start",
        metavar="TIMECODE",
        callback=read_by(typed_times.timecode),
        help="The first timecode of the editor's timeline: 01:00:00:00 in DaVinci Resolve. [default: 00:00:00:00]",
    ),
)


def video_options(run: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options to a command, which is given them as one argument, `timing`. Put it above `subcommand`."""

    @functools.wraps(run)
    def command(
        *,
        recording: str | None,
        start: datetime | None,
        pauses: list[Interval],
        end: datetime | None,
        offset: float | None,
        fps: float | None,
        timeline_start: int | None,
        **others: Any,
    ) -> Any:
        return run(timing=Timing(start, offset or 0, pauses, end, fps, recording, timeline_start or 0), **others)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)


async def recordings_for(common: Common, from_a_file: bool, timing: Timing) -> list[Recording] | None:
    """An exported log carries no recordings, so one that is named is looked for in the store."""
    if not (from_a_file and timing.recording):
        return None
    async with open_store(common.location, create=False) as store:
        return await load_recordings(store)
