"""`doomclock export`: the log itself, or a recap of it."""

import sys
from datetime import datetime
from pathlib import Path
from typing import IO

import click

from doomclock.adapters.cli import logs
from doomclock.adapters.cli.export_file import destination
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.rescue import rescue
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.archive.span import Wanted
from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.exports.formats import FORMATS, Order, write_log, write_recap
from doomclock.adapters.outbound.exports.timing import Interval, Timing
from doomclock.adapters.outbound.obs.recordings import kept
from doomclock.adapters.outbound.stores.opening import open_store

_BY_SUFFIX = {each.suffix: name for name, each in FORMATS.items() if name != "chapters"} | {".htm": "html"}


@click.command()
@logs.file_argument
@click.option(
    "--format",
    "chosen",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="[default: by the suffix of --output, else jsonl]",
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), help="Write here.")
@logs.public_option
@logs.night_option
@click.option("--recording", metavar="N|last|FILE", help="The video that times count in. [default: the night's own]")
@click.option(
    "--start",
    "--recording-start",
    metavar="TIME",
    callback=logs.read_by(typed_times.instant),
    help="When the recording started, by hand: 2026-12-25T20:00, or the file as OBS named it.",
)
@click.option(
    "--pause",
    "pauses",
    metavar="FROM/TO",
    multiple=True,
    callback=logs.read_by(typed_times.pause),
    help="When it was paused, in the forms of --start. May be repeated.",
)
@click.option("--end", metavar="TIME", callback=logs.read_by(typed_times.instant), help="When it was stopped.")
@click.option(
    "--offset",
    metavar="SECONDS",
    callback=logs.read_by(typed_times.offset),
    help="Added to every time in the video: 30 for an intro put in, -30 for a start cut off.",
)
@click.option(
    "--fps",
    metavar="RATE",
    callback=logs.read_by(typed_times.frame_rate),
    help="For edl: the timeline's frame rate. [default: the recording's, else 30]",
)
@subcommand
async def export(
    common: Common,
    file: logs.File | None,
    chosen: str | None,
    output: Path | None,
    in_public: bool,
    night: Wanted,
    start: datetime | None,
    pauses: list[Interval],
    end: datetime | None,
    offset: float | None,
    fps: float | None,
    recording: str | None,
) -> int:
    """Write the log, or a recap of it, to standard output.

    Reads the stored table, or an exported FILE. jsonl is the whole log, with every secret. html, markdown and csv
    tell the story without what was undone. The others are for a video, and always public: chapters (for YouTube)
    and ffmetadata, subtitles in vtt and srt, an editor's markers in edl, and all of those in a zip.
    """
    output = None if output == Path("-") else output
    chosen = chosen or _BY_SUFFIX.get(output.suffix.lower() if output else "", "jsonl")
    order = Order(chosen, in_public, night, Timing(start, offset or 0, pauses, end, fps, recording))
    if chosen == "zip" and not output and sys.stdout.isatty():
        raise click.UsageError("A zip cannot be shown in a terminal: name a file, as in -o video.zip.")
    if order.is_the_log and not file and (code := await rescue(common, output, order)) is not None:
        return code
    with Bar(bool(output) or not sys.stdout.isatty()) as bar, destination(output, order) as out:
        warnings = await _write(common, file, order, out, bar)
    if order.holds_secrets:
        way = "keep it from the players" if order.is_the_log else "add --public for one to share"
        warnings.append(f"This export holds the GM's secrets: {way}.")
    for warning in warnings:
        say(f"Warning: {safe(warning)}", err=True)
    if output and common.as_json:
        print_json({"ok": True, "file": safe(output), "format": chosen, "warnings": warnings})
    return 0


async def _write(common: Common, file: logs.File | None, order: Order, out: IO[bytes], bar: Bar) -> list[str]:
    if order.is_the_log and not file:
        async with open_store(common.location, create=False) as store:
            await write_log(store, common.table, out, bar)
        return []
    async with logs.history(common, file, bar) as history:
        if not order.is_the_log:
            recordings = None
            if file and order.timing.recording:  # An exported log does not carry them.
                async with open_store(common.location, create=False) as store:
                    recordings = await kept(store)
            story = await write_recap(order, history, out, bar, recordings)
            return [*story.slips, *story.warnings]
        await write_log(history.log.store, common.table, out, bar)
        return []
