"""Recaps and the other exports of a log, made in this process."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.exports.formats import Export, write_recap
from doomclock.adapters.outbound.stores.memory import MemoryStore


def with_history(lines, work):
    """The result of `await work(history)`."""

    async def run():
        store = MemoryStore()
        await store.append("main", 0, lines)
        return await work(await History.of(store, "main"))

    with ThreadPoolExecutor(1) as elsewhere:  # Playwright may have a loop running on this thread.
        return elsewhere.submit(asyncio.run, run()).result()


def exported(lines, format, recordings=(), **options):
    """The file's `data` and `text`, with the export's `warnings`."""
    out = io.BytesIO()
    done = with_history(lines, lambda log: write_recap(Export(format, **options), log, out, recordings=recordings))
    return SimpleNamespace(data=out.getvalue(), text=out.getvalue().decode(errors="replace"), warnings=done.warnings)


def recap(lines, format, **options):
    return exported(lines, format, **options).text
