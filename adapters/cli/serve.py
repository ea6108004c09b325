"""`doomclock serve`, and what `demo` and `replay` share with it."""

import asyncio
import contextlib
import dataclasses
import functools
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
from click import style

from doomclock.adapters.application import share_address
from doomclock.adapters.bootstrap import USUAL_PORT, Hosted, ServeOptions, host
from doomclock.adapters.cli.options import Common, advanced, subcommand
from doomclock.adapters.cli.terminal import print_json, say
from doomclock.adapters.inbound import service_log
from doomclock.adapters.inbound.nats import local_server
from doomclock.adapters.outbound.files import discovery
from doomclock.adapters.outbound.files.gm_token import gm_token
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.nats_client.connection import shown
from doomclock.adapters.outbound.obs import target
from doomclock.adapters.outbound.stores.opening import open_store


def checked_address(_: click.Context, __: click.Parameter, typed: str | None) -> str | None:
    return share_address.checked(typed) if typed else None


_PORT = click.IntRange(0, 65535)
_OPTIONS = (
    click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones on your network in."),
    click.option("--port", type=_PORT, help=f"For the pages and HTTP; 0 for any. [default: {USUAL_PORT}]"),
    advanced("--nats", metavar="URL", envvar="DOOMCLOCK_NATS", help="Use this NATS server, and start none."),
    advanced(
        "--nats-port",
        type=_PORT,
        default=local_server.USUAL_PORT,
        help="For the NATS server that is started; 0 for any.",
    ),
    click.option(
        "--text-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write --table's public values here, for OBS.",
    ),
    advanced(
        "--share-url",
        metavar="URL",
        callback=checked_address,
        help="The address in players' links, if behind a proxy or tunnel.",
    ),
    advanced("--allow-host", "allow_hosts", multiple=True, metavar="NAME", help="Also answer to this host name."),
    advanced(
        "--allow-origin", "allow_origins", multiple=True, metavar="URL", help="Let this site watch the public board."
    ),
    advanced(
        "--log-level", type=click.Choice(["debug", "info", "warning"]), help="debug logs every command's outcome."
    ),
)
_SETTINGS = ("host", "port", "nats", "nats_port", "text_dir", "share_url", "allow_hosts", "allow_origins")

Run = Callable[..., Coroutine[Any, Any, int | None]]


def hosting_options(run: Run) -> Callable[..., None]:
    """In place of `subcommand`: also gives the function `settings`, and makes SIGINT and SIGTERM a clean stop."""

    @functools.wraps(run)
    async def with_settings(common: Common, log_level: str | None, **others: Any) -> int | None:
        service_log.configure(log_level or ("warning" if sys.stderr.isatty() else "info"))
        settings = ServeOptions(
            common.table, access=common.location.access, **{name: others.pop(name) for name in _SETTINGS}
        )
        return await run(common, settings=settings, **others)

    command = subcommand(with_settings, until_stopped)
    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)


def until_stopped(work: Coroutine[Any, Any, int | None]) -> int | None:
    async def run() -> int | None:
        task = asyncio.ensure_future(work)
        with contextlib.suppress(NotImplementedError):  # On Windows, Ctrl-C cancels the runner's task by itself.
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            return await task
        return 0

    if sys.platform == "win32":
        return asyncio.run(run())
    import uvloop

    return uvloop.run(run())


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
