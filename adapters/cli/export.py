"""`doomclock export`: the log itself, a recap of it, the files for a video, or a table's preparation."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import click

from doomclock.adapters.cli import logs
from doomclock.adapters.cli.export_file import destination
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.rescue import rescue
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.cli.video_options import recordings_for, video_options
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.archive.span import Wanted
from doomclock.adapters.outbound.exports.formats import FORMATS, Export, write_log, write_prep, write_recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed
from doomclock.projections.audit.chain import time_of

# A text file could be several things, so its suffix chooses none.
_BY_SUFFIX = {each.suffix: name for name, each in FORMATS.items() if name != "chapters"}
_OTHER_SPELLINGS = {".htm": "html", ".markdown": "markdown"}


@click.command()
@logs.file_argument
@click.option(
    "--format",
    "chosen",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="[default: by the suffix of --output; with no --output, jsonl]",
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), help="Write here.")
@click.option("--secrets", is_flag=True, help="Put the GM's secrets in a recap.")
@click.option("--public", "in_public", is_flag=True, help="Keep them out, as is the default.")
@logs.night_option
@video_options
@subcommand
async def export(
    common: Common,
    file: logs.File | None,
    chosen: str | None,
    output: Path | None,
    secrets: bool,
    in_public: bool,
    night: Wanted,
    timing: Timing,
) -> int:
    """Write a recap, the files for a video, a table's preparation, or the log.

    Reads the stored table, or an exported FILE. html, markdown and csv are recaps, and are public unless --secrets
    is given. The formats for a video are always public: chapters (for YouTube) and ffmetadata, subtitles in vtt and
    srt, an editor's markers in edl, and all of those in a zip. prep is a script that sets up another table as this
    one stands, and jsonl is the whole log. Both hold every secret.
    """
    if secrets and in_public:
        raise click.UsageError("--secrets and --public say opposite things: give one of them.")
    output = None if output == Path("-") else output
    wanted = Export(chosen or _format_of(output), False if secrets else in_public or None, night, timing)
    if secrets and not wanted.holds_secrets:
        raise Refused("bad_command", f"{wanted.format} is for a video, and is always public: leave out --secrets.")
    if wanted.format == "zip" and not output and sys.stdout.isatty():
        raise click.UsageError("A zip cannot be shown in a terminal: name a file, as in -o video.zip.")
    if wanted.is_the_log and not file and (code := await rescue(common, output, wanted)) is not None:
        return code
    with Bar(bool(output) or not sys.stdout.isatty()) as bar, destination(output, wanted) as out:
        warnings = await _write(common, file, wanted, out, bar)
    if wanted.holds_secrets:
        warnings.append("This export holds the GM's secrets: keep it from the players.")
    for warning in warnings:
        say(f"Warning: {safe(warning)}", err=True)
    if output and common.as_json:
        print_json({"ok": True, "file": safe(output), "format": wanted.format, "warnings": warnings})
    return 0


def _format_of(output: Path | None) -> str:
    if not output:
        return "jsonl"
    if found := (_BY_SUFFIX | _OTHER_SPELLINGS).get(output.suffix.lower()):
        return found
    raise Refused(
        "bad_command",
        f"The name {safe(output.name)} does not say what to write. End it in {listed(_BY_SUFFIX, 'or')}, "
        f"or give --format with {listed(FORMATS, 'or')}.",
    )


async def _write(common: Common, file: logs.File | None, wanted: Export, out: IO[bytes], bar: Bar) -> list[str]:
    if wanted.is_the_log and not file:
        async with open_store(common.location, create=False) as store:
            await write_log(store, common.table, out, bar)
        return []
    async with logs.history(common, file, bar) as history:
        if wanted.is_the_log:
            await write_log(history.log.store, common.table, out, bar)
            return []
        if wanted.format == "prep":  # A file's timers stand as they did at its last record.
            now = time_of(await history.log.record(history.log.seq)) if file else datetime.now(UTC)
            return await write_prep(history, now, spell, out)
        recordings = await recordings_for(common, bool(file), wanted.timing)
        return (await write_recap(wanted, history, out, bar, recordings)).warnings
