"""`doomclock serve`, and the links that a running service prints."""

import asyncio
import dataclasses
import os
import sys
import threading
import webbrowser
from urllib.parse import quote

import click
from click import style

from doomclock.adapters.bootstrap import Hosted, host
from doomclock.adapters.cli.hosting import hosting_options
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.terminal import print_json, say
from doomclock.adapters.inbound.serve_options import ServeOptions
from doomclock.adapters.outbound.files import discovery
from doomclock.adapters.outbound.files.gm_token import gm_token
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.nats_client.connection import shown
from doomclock.adapters.outbound.obs import target
from doomclock.adapters.outbound.stores.opening import open_store


def links(hosted: Hosted, table: str) -> dict[str, str]:
    # Output that is not a terminal may be a log, and whoever set the token has no need to be told it.
    withheld = os.environ.get("DOOMCLOCK_TOKEN") and not sys.stdout.isatty()
    console = _console_link(hosted.http, table, None if withheld else hosted.token)
    return {"overlay": f"{hosted.http}/overlay/{table}", "console": console}


def _console_link(address: str, table: str, token: str | None) -> str:
    return f"{address}/console/{table}" + (f"#token={quote(token, safe='')}" if token else "")


def announce(hosted: Hosted, table: str, as_json: bool = False) -> None:
    found = links(hosted, table)
    for notice in hosted.notices:
        say(style(notice, fg="yellow"), err=True)
    if as_json:
        return print_json({"http": hosted.http, "share": hosted.share, "nats": hosted.nats, **found})
    rows = [
        ("Overlay", found["overlay"], "add it to OBS as a browser source"),
        ("Console", found["console"], "for the GM alone: keep this link off the stream"),
        ("Phones", hosted.share if hosted.share != hosted.http else None, "hand out seats from the console"),
        ("NATS", hosted.nats, "try `doomclock watch`"),
    ]
    for label, link, hint in rows:
        if link:
            say(f"{style(label.ljust(8), bold=True)} {style(link, fg='cyan')}\n{' ' * 9}{style(hint, dim=True)}")
    return say("Ctrl-C stops it.")


@click.command()
@click.option("--obs", metavar="ws://HOST:PORT", help="Link to OBS, with its password in DOOMCLOCK_OBS_PASSWORD.")
@click.option(
    "--open", "open_console", is_flag=True, help="Open the console, of the service that is running if one is."
)
@hosting_options
async def serve(common: Common, settings: ServeOptions, obs: str | None, open_console: bool) -> None:
    """Run the service: the overlay, the console, HTTP and NATS.

    DOOMCLOCK_TOKEN sets the GM's token. Without it, one is made and kept in your data folder.
    """
    location = common.location
    if open_console and (running := discovery.service_of(store_name(location))):
        say(f"doomclock is already running, at {running.http}. Opening its console.")
        return _open(_console_link(running.http, common.table, gm_token()))
    nats = settings.nats or (str(location) if location.on_nats else None)
    settings = dataclasses.replace(
        settings, nats=nats, obs=obs and target.address(obs), store_name=store_name(location), location=location
    )
    async with open_store(location) as store, host(store, settings) as hosted:
        announce(hosted, common.table, common.as_json)
        if open_console:  # A browser in a terminal holds its caller until it is closed.
            link = _console_link(hosted.http, common.table, hosted.token)
            threading.Thread(target=_open, args=[link], daemon=True).start()
        await asyncio.Event().wait()
    return None


def _open(link: str) -> None:
    if not webbrowser.open(link):
        say(f"No browser could be opened. Open this link yourself, and keep it off the stream: {link}", err=True)


def store_name(location: Location) -> str:
    return shown(str(location)) if location.on_nats else str(location.path.resolve())
