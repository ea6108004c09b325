"""`doomclock render`: the overlay as transparent video, or as a picture."""

import asyncio
import contextlib
import os
import signal
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

import click

from doomclock.adapters.cli import logs
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.cli.video_options import recordings_for, video_options
from doomclock.adapters.outbound.archive.span import Wanted, survey
from doomclock.adapters.outbound.exports.recap import open_recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.render import renderer, script, timelines
from doomclock.adapters.outbound.render.destination import drafted
from doomclock.adapters.outbound.render.spec import Size, Spec, read_options, read_size


@click.command()
@logs.file_argument
@click.option(
    "--output", "-o", required=True, type=click.Path(path_type=Path), help="A folder, or a .mov or .png file."
)
@click.option(
    "--size",
    default="1920x1080",
    metavar="WxH",
    callback=logs.read_by(read_size),
    help="In pixels. [default: 1920x1080]",
)
@click.option(
    "--options",
    default="",
    metavar="QUERY",
    callback=logs.read_by(read_options),
    help='The options of the overlay\'s link, such as "theme=neon&corner=top-right".',
)
@click.option("--at", "seq", type=int, metavar="SEQ", help="For .png: the board just after this record.")
@click.option("--supervised", is_flag=True, hidden=True)
@logs.night_option
@video_options
@subcommand
async def render(
    common: Common,
    file: logs.File | None,
    output: Path,
    size: Size,
    options: str,
    seq: int | None,
    supervised: bool,
    night: Wanted,
    timing: Timing,
) -> int:
    """Draw the overlay as transparent video, for a show that is edited.

    Reads the stored table, or an exported FILE, and leaves out the secrets and whatever was undone. A folder gets
    clips, stills and timelines that lay them out in an editor. A .mov is one video, and a .png is the board as it is.
    """
    spec, warnings = Spec(output, size, options), list[str]()
    if seq is not None and (spec.format != "png" or night):
        raise click.UsageError("--at chooses the board for a .png, and takes no --session.")
    renderer.require_programs(spec)
    try:
        _cancel_when_told(supervised)
        with Bar() as bar, drafted(spec) as draft:
            async with logs.history(common, file, bar) as history:
                updates = draft.with_name("script")
                if spec.format == "png":
                    seq = (await survey(history, night)).records[-1] if night else seq
                    played = await script.of_a_board(history, seq, datetime.now(UTC), updates)
                else:
                    recordings = await recordings_for(common, bool(file), timing)
                    recap = await open_recap(history, night=night, timing=timing, recordings=recordings, progress=bar)
                    played, warnings = await script.of_a_video(recap, updates), recap.warnings
            bar.clear()
            for warning in warnings:
                say(f"Warning: {safe(warning)}", err=True)
            await renderer.draw(played, spec, draft, _report if supervised else bar)
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    if common.as_json:
        print_json({"ok": True, "file": safe(output), "format": spec.format, "warnings": warnings})
    elif spec.format == "folder":
        say(f"Rendered to {safe(output)}. Import one of its timelines into your editor: {', '.join(timelines.NAMES)}.")
    else:
        say(f"Rendered to {safe(output)}.")
    return 0


def _cancel_when_told(supervised: bool) -> None:
    """As on Ctrl-C, so that nothing is left behind. The service says so by closing standard input, or by dying."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def cancel(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # The render has ended meanwhile.
            loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())

    for number in (signal.SIGINT, signal.SIGTERM, *([] if sys.platform == "win32" else [signal.SIGHUP])):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, cancel)
    if supervised:
        threading.Thread(target=lambda: cancel(os.read(0, 1)), daemon=True).start()


def _report(_: str, done: int, total: int) -> None:
    with contextlib.suppress(OSError):
        os.write(1, b'{"progress":%.4f}\n' % (done / total))
