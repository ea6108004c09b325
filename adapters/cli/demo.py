"""`doomclock demo`: the service on a scratch store, playing an episode."""

import asyncio
import dataclasses
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

import click

from doomclock.adapters.application.settings import MAX_GRACE, SettingsChange, update
from doomclock.adapters.bootstrap import host
from doomclock.adapters.cli.hosting import hosting_options
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.serve import announce, links
from doomclock.adapters.cli.terminal import draw, print_json, print_reply, say
from doomclock.adapters.inbound.language import script
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.serve_options import ServeOptions
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM

EPISODE = Path(__file__).with_name("episode.doom")
SECONDS_A_LINE = 2.0
GRACE = 3.0  # Long enough for the next line to undo a slip unseen.


@click.command()
@click.option("--speed", type=click.FloatRange(0.01), default=1.0, help="2 plays twice as fast.")
@click.option("--browser/--no-browser", default=None, help="Open the overlay and the console. [default: on a desktop]")
@click.option("--exit", "leave", is_flag=True, help="Stop when the episode ends.")
@hosting_options
async def demo(common: Common, settings: ServeOptions, speed: float, browser: bool | None, leave: bool) -> None:
    """Play a short episode on the overlay, the console and NATS. Your own tables are not touched."""
    lines = [line for _, line in script.commands(await asyncio.to_thread(EPISODE.read_bytes))]
    grace = min(GRACE / speed, MAX_GRACE)
    with tempfile.TemporaryDirectory(prefix="doomclock-demo-") as folder:
        path = Path(folder, "demo.db")
        settings = dataclasses.replace(settings, only_table=common.table, location=(location := Location(str(path))))
        async with open_store(location) as store, host(store, settings) as hosted:
            await update(store, common.table, SettingsChange(grace=grace), hosted.service.clock())
            announce(hosted, common.table, common.as_json)
            if not common.as_json:
                say(f'The demo has a scratch store. To type along: doomclock do --store "{path}" gain doom')
                say(f"The overlay runs {grace:.2g} seconds behind, so it never shows the slips that are undone.\n")
            if _on_a_desktop() if browser is None else browser:
                for link in links(hosted, common.table).values():
                    await asyncio.to_thread(webbrowser.open, link)
            for line in lines:
                await asyncio.sleep(SECONDS_A_LINE / speed)
                (print_json if common.as_json else print_reply)(await reply_to(hosted.service, common.table, line, GM))
            await asyncio.sleep(grace + SECONDS_A_LINE / speed)
            if not common.as_json:
                say(f"\n{draw(await hosted.service.queries.board(common.table))}\n")
                say("That is the episode." + ("" if leave else " Take over from the console, or press Ctrl-C."))
            if not leave:
                await asyncio.Event().wait()


def _on_a_desktop() -> bool:
    has_screen = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_screen) and sys.stdout.isatty()
