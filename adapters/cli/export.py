"""`doomclock export`: the log itself, or a recap of it."""

import sys

import click

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.terminal import say
from doomclock.adapters.formats import source
from doomclock.adapters.stores.location import open_store


@click.command()
@subcommand
async def export(common: Common) -> None:
    """Write a table's log to standard output."""
    with Bar(not sys.stdout.isatty()) as bar:
        async with open_store(common.location, create=False) as store:
            async for page in source.stored(store, common.table, bar):
                sys.stdout.buffer.writelines(line + b"\n" for _, line in page)
    say("This export holds the GM's secrets: keep it from the players.", err=True)
