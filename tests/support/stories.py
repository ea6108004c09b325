"""Recaps and the other exports of a log, made in this process."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

from doomclock.adapters.application.history import History
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.exports.formats import Export, write_recap
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from tests.support.games import EVENING


def with_history(lines, work):
    """The result of `await work(history)`."""

    async def run():
        store = MemoryStore()
        await store.append("main", 0, lines)
        return await work(await History.of(store, "main"))

    return _wait(run())


def exported(lines, format, recordings=(), **options):
    """The file's `data` and `text`, with the export's `warnings`."""
    out = io.BytesIO()
    done = with_history(lines, lambda log: write_recap(Export(format, **options), log, out, recordings=recordings))
    return SimpleNamespace(data=out.getvalue(), text=out.getvalue().decode(errors="replace"), warnings=done.warnings)


def recap(lines, format, **options):
    return exported(lines, format, **options).text


def timed(commands):
    """The log of commands that were played at the given seconds, by a service whose clock said so."""

    async def run():
        store, now = MemoryStore(), [EVENING]
        service = Service(store, clock=lambda: now[0], secrets=lambda: "00" * 32)
        for second, line in commands.items() if isinstance(commands, dict) else commands:
            now[0] = EVENING + timedelta(seconds=second)
            reply = await reply_to(service, "main", line, GM)
            assert reply["ok"], (line, reply)
        return await store.read("main", 0, 10**9)

    return _wait(run())


def _wait(work):
    with ThreadPoolExecutor(1) as elsewhere:  # Playwright may have a loop running on this thread.
        return elsewhere.submit(asyncio.run, work).result()
