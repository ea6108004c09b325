"""Real NATS servers for the tests, and a look into them that does not go through doomclock."""

import asyncio
from contextlib import asynccontextmanager

import nats
import pytest

from benchmarks.cluster import TOOLS, Cluster, Server, running

OLD = "nats-server-old"
needs_old = pytest.mark.skipif(not (TOOLS / OLD).exists(), reason="only Debian still has an old nats-server to fetch")


def server(folder, config="", **options):
    """A context manager for one server with JetStream."""
    return running(Server(folder / "nats", config, **options))


def cluster(folder, **options):
    """A context manager for three."""
    return running(Cluster(folder, **options))


@asynccontextmanager
async def client(url, **options):
    connection = await nats.connect(url.split(","), **options)
    try:
        yield connection
    finally:
        await connection.close()


def with_jetstream(url, action):
    """The result of `action(jetstream)`, with nats-py's own JetStream client."""

    async def run():
        async with client(url) as connection:
            return await action(connection.jetstream())

    return asyncio.run(run())
