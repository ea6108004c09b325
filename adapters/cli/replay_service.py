"""The service that `doomclock replay --serve` runs, on a scratch copy of the log."""

import dataclasses
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from doomclock.adapters.application.history import History
from doomclock.adapters.bootstrap import host
from doomclock.adapters.cli.serve import announce
from doomclock.adapters.inbound.serve_options import ServeOptions
from doomclock.adapters.outbound.exports.playback import ReplayClock, ReplayStore
from doomclock.projections.audit.chain import time_of


@asynccontextmanager
async def served(
    history: History, opening: int, table: str, settings: ServeOptions, as_json: bool
) -> AsyncIterator[Callable[[int], Awaitable[None]]]:
    """Hosts the log up to the record `opening`, as `table`. Gives a function that plays it on to a later record."""
    clock, copied = ReplayClock(), -1

    async def play_to(seq: int) -> None:
        nonlocal copied
        clock.set(time_of(await history.log.record(seq)))
        await store.copy(table, history, copied + 1, seq)
        copied = seq

    async with ReplayStore.made() as store:
        await play_to(opening)
        async with host(store, dataclasses.replace(settings, table=table, only_table=table), clock=clock) as hosted:
            announce(hosted, table, as_json)
            yield play_to
