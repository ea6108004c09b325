"""The options and the clean stop that `serve`, `demo` and `replay` share."""

import asyncio
import contextlib
import functools
import signal
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click

from doomclock.adapters.application import share_address
from doomclock.adapters.cli.options import Common, advanced, subcommand
from doomclock.adapters.inbound import service_log
from doomclock.adapters.inbound.nats import local_server
from doomclock.adapters.inbound.serve_options import USUAL_PORT, ServeOptions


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
