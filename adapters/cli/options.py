"""The options that subcommands share, and the step from Click into the event loop."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.terminal import print_json, print_refusal
from doomclock.adapters.outbound.files.location import Location, NatsAccess
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import table_name
from doomclock.projections.boards import replies


class _Advanced(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        return super().get_help_record(ctx) if ctx.meta.get("doomclock.help_all") else None


def _help_all(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        ctx.meta["doomclock.help_all"] = True
        click.echo(ctx.get_help())
        ctx.exit()


advanced = functools.partial(click.option, cls=_Advanced)
"""As `click.option`, for an option that only `--help-all` lists."""

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option(
        "--store", metavar="PATH|URL", help="A SQLite file or nats://… [DOOMCLOCK_STORE; default: in your data folder]"
    ),
    click.option(
        "--table",
        default="main",
        metavar="NAME",
        envvar="DOOMCLOCK_TABLE",
        help="One group's campaign. [default: main]",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    advanced("--replicas", type=click.IntRange(1, 5), help="JetStream: copies of a new stream. [default: 1]"),
    advanced("--creds", type=_FILE, envvar="DOOMCLOCK_CREDS", help="NATS: a credentials file."),
    advanced("--tls-ca", type=_FILE, envvar="DOOMCLOCK_TLS_CA", help="NATS: the certificate authority to trust."),
    advanced("--tls-cert", type=_FILE, envvar="DOOMCLOCK_TLS_CERT", help="NATS: a client certificate."),
    advanced("--tls-key", type=_FILE, envvar="DOOMCLOCK_TLS_KEY", help="NATS: that certificate's key."),
    click.option(
        "--help-all",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_help_all,
        help="Also show the options for clusters, proxies and TLS.",
    ),
)


class Common(Struct, frozen=True):
    location: Location
    table: str
    as_json: bool

    @asynccontextmanager
    async def service(self, *, create: bool = False) -> AsyncIterator[Service]:
        async with open_store(self.location, create=create) as store:
            yield Service(store)


def subcommand(
    run: Callable[..., Coroutine[Any, Any, int | None]], runner: Callable[[Any], int | None] = asyncio.run
) -> Callable[..., None]:
    """Give an async function the shared options, as a first argument `Common`. It returns the exit code, or None."""

    @functools.wraps(run)
    def command(store: str | None, table: str, as_json: bool, replicas: int | None, **others: Any) -> None:
        access = NatsAccess(*(others.pop(name) for name in ("creds", "tls_ca", "tls_cert", "tls_key")))
        try:
            code = runner(run(Common(Location(store, replicas, access), table_name(table), as_json), **others))
        except Refused as refusal:
            (print_json if as_json else print_refusal)(replies.refused(refusal))
            code = 1
        except KeyboardInterrupt:
            code = 130
        raise click.exceptions.Exit(code or 0)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)
