"""Logs as lists of lines: played, saved, audited, exported and forged."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from types import SimpleNamespace

from doomclock.adapters.inbound.language.parse import unparsed
from doomclock.adapters.outbound.archive.auditor import audited
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import digest, encode
from tests.support.games import seeded_service


def _wait(work):
    with ThreadPoolExecutor(1) as elsewhere:  # Playwright may have a loop running on this thread.
        return elsewhere.submit(asyncio.run, work).result()


def played(commands, seed=0, seconds_apart=20, path=None, strict=True):
    """The log of some commands. One given as (player, line) comes from that player's seat."""

    async def run():
        store = await SqliteStore.open(path) if path else MemoryStore()
        service = seeded_service(store, seed, seconds_apart)
        for command in commands:
            player, line = command if isinstance(command, tuple) else (None, command)
            sender = Principal("player", player) if player else GM
            with nullcontext() if strict else suppress(Refused):
                await service.commands.submit("main", unparsed(line, sender), sender)
        lines = await store.read("main", 0, 10**9)
        await store.close()
        return lines

    return _wait(run())


def saved(path, lines):
    path.write_bytes(b"".join(line + b"\n" for line in lines))
    return path


def audit(lines, head=None, night=None):
    async def pages():
        yield list(enumerate(lines, 1))

    async def run():
        async with audited(pages(), "main", head=head, report=True, night=night) as done:
            return SimpleNamespace(
                **{section: list(entries) for section, entries in done.findings.items()},
                faults=done.faults,
                undecided=done.undecided,
                vouched=done.chain.vouched,
                ledger=done.report.ledger.lines(),
                dice=done.report.tally.spreads(),
            )

    return _wait(run())


def forged(lines, change):
    """The log after `change` has had its way with the list of records, and the chain has been made whole again."""
    records = [json.loads(line) for line in lines]
    change(records)
    chained = []
    for record in records:
        chained.append(encode(record | ({"prev": digest(chained[-1])} if chained else {})))
    return chained
