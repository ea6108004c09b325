"""The subcommands that look after a store, run in this process."""

import asyncio
import json

from click.testing import CliRunner

from doomclock.adapters.application.seats import Seat, Seats
from doomclock.adapters.cli.main import doomclock
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store


def run(store, *words, input=None):
    return CliRunner().invoke(doomclock, [*map(str, words), "--store", str(store)], input, catch_exceptions=False)


def run_json(store, *words):
    return json.loads(run(store, *words, "--json").stdout)


def in_store(store, action):
    async def opened():
        async with open_store(Location(str(store))) as found:
            return await action(found)

    return asyncio.run(opened())


def logs_of(store):
    async def read(found):
        return {table: await found.read(table, 0, 10**9) for table in await found.tables()}

    return in_store(store, read)


def give_seat(store, name, table="main"):
    """Gives its token."""
    return in_store(store, lambda found: Seats(found, table).grant(Seat(name)))[1]


def revoke_seat(store, name, table="main"):
    in_store(store, lambda found: Seats(found, table).revoke(name))


def seated(store, table="main"):
    return list(in_store(store, lambda found: Seats(found, table).roles()))
