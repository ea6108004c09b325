"""`doomclock recordings`: what OBS made while it was linked."""

from datetime import datetime

import click
from click import style
from msgspec import to_builtins

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.exports.text import elapsed
from doomclock.adapters.outbound.obs.recordings import Recording, load_recordings
from doomclock.adapters.outbound.stores.opening import open_store


@click.command()
@subcommand
async def recordings(common: Common) -> None:
    """List the recordings and streams that OBS made, for `export --recording`."""
    async with open_store(common.location, create=False) as store:
        found = await load_recordings(store)
    if common.as_json:
        return print_json({"recordings": to_builtins(found)})
    if not found:
        return say("No recording is known. They are noted while the service is linked to OBS: see `serve --obs`.")
    return say("\n".join(map(_described, found)))


def _described(recording: Recording) -> str:
    last = recording.end or recording.seen
    until = f"to {_time(last)}" if recording.end else f"and last seen running at {_time(last)}"
    when = f"{recording.start.astimezone():%Y-%m-%d} {_time(recording.start)} {until}"
    lines = [
        f"{style(f'{recording.number:>3}', bold=True)}  {safe(recording.file or recording.kind.title())}",
        f"{when}, {elapsed(recording.length(last))} long",
        *(
            f"paused from {_time(each.start)}" + (f" to {_time(each.end)}" if each.end else "")
            for each in recording.pauses
        ),
    ]
    return "\n     ".join([*lines, *["partly unseen, so its times are a guess"] * bool(recording.guessed_until)])


def _time(at: datetime) -> str:
    return f"{at.astimezone():%H:%M:%S}"
