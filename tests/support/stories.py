"""A recap together with what its export warned of."""

import asyncio
import io
from types import SimpleNamespace

from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.exports.formats import Order, write_recap
from doomclock.adapters.outbound.stores.sqlite import SqliteStore


def story(lines, format, recordings=(), **order):
    async def run():
        store, out = await SqliteStore.open(None), io.BytesIO()
        try:
            await store.append("main", 0, lines)
            history = await History.of(store, "main")
            told = await write_recap(Order(format, **order), history, out, recordings=recordings)
        finally:
            await store.close()
        return SimpleNamespace(
            data=(data := out.getvalue()), text=data.decode(errors="replace"), warnings=told.warnings, slips=told.slips
        )

    return asyncio.run(run())
