"""What `export`, `import`, `replay` and `audit` share: a stored table or an exported file, whole or for one night."""

import io
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import click

from doomclock.adapters.application.history import History
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.outbound.archive import source, span
from doomclock.adapters.outbound.archive.loader import loaded
from doomclock.adapters.outbound.exports.recap import empty
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused

File = io.BufferedReader


def read_by(read: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, str | None], object]:
    """An option's callback, for which a value that `read` refuses is wrong usage."""

    def callback(ctx: click.Context, param: click.Parameter, typed: str | tuple[str, ...] | None) -> object:
        try:
            if isinstance(typed, tuple):
                return [read(each) for each in typed]
            return None if typed is None else read(typed)
        except Refused as refused:
            raise click.BadParameter(refused.message) from None

    return callback


file_argument = click.argument("file", type=click.File("rb"), required=False)
night_option = click.option(
    "--session", "--night", "night", metavar="N|last", callback=read_by(span.wanted), help="Only this game night."
)
public_option = click.option("--public", "in_public", is_flag=True, help="Only what is in the public story.")


@asynccontextmanager
async def pages(common: Common, file: File | None, bar: Bar) -> AsyncIterator[AsyncIterator[source.Page]]:
    if file:
        yield source.saved(file, bar)
        return
    async with open_store(common.location, create=False) as store:
        yield source.stored(store, common.table, bar)


@asynccontextmanager
async def history(common: Common, file: File | None, bar: Bar) -> AsyncIterator[History]:
    """A file is refused if it is damaged, but not for breaking a rule, which only the audit looks for."""
    if not file:
        async with common.service() as service:
            if not (stored := await service.queries.history(common.table)).log.seq:
                raise await empty(stored.log.store, common.table)
            yield stored
        return
    async with loaded(source.saved(file, bar), common.table) as read:
        bar.clear()
        yield read
