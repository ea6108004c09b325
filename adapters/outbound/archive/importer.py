"""Brings an exported log into a store, once all of it has passed the audit.

SQLite takes all of it or none. On JetStream an outage leaves a prefix, which the next import completes.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from doomclock.adapters.application.history import History
from doomclock.adapters.application.ports import Conflict, Store
from doomclock.adapters.outbound.archive import source
from doomclock.adapters.outbound.archive.auditor import Audit
from doomclock.adapters.outbound.archive.source import PAGE, Page, Progress, quietly
from doomclock.domain.kernel.refusal import Refused

_STRIDE = 16 * PAGE
_AT_ONCE = 64  # Snapshots that share a commit.


class Imported(NamedTuple):
    records: int
    added: int
    head: str | None


async def bring_in(audit: Audit, store: Store, table: str, progress: Progress = quietly) -> Imported:
    """Add what the table lacks of an audited log. Doing it twice adds nothing more."""
    if audit.faults:
        more = f" `doomclock audit` finds {audit.fault_count - 1:,} more." if audit.fault_count > 1 else ""
        raise Refused("bad_command", f"{audit.faults[0].message}{more} Nothing was imported.")
    if not audit.records:
        raise Refused("bad_command", "The file ends after line 1, which only opens a table. Was it cut short?")
    held = await _shared(audit, source.stored(store, table, progress), table)
    added = audit.records - max(held - 1, 0)

    def rest() -> Iterator[bytes]:
        for seq, line in enumerate(audit.scratch.lines(audit.history.log.table, held), held):
            yield line
            if not seq % PAGE:
                progress("Importing", seq, audit.records)

    if added:
        await _leave_snapshots(audit.scratch, store, table, progress)
        try:
            await store.extend(table, held, rest())
        except Conflict:
            cause = f'Someone else wrote to "{table}" during the import.'
            raise Refused("conflict", f"{cause} Look at it, and try again.") from None
    return Imported(audit.records, added, audit.chain.head)


async def _leave_snapshots(scratch: Store, store: Store, table: str, progress: Progress) -> None:
    """They go in before the records, or a service would stop to fold the whole log as soon as it heard of them.

    Each names the record that it was made from, so those of an import that then fails are never used.
    """
    history = await History.of(scratch, table)
    for seq in (*range(_STRIDE, history.log.seq, _STRIDE), history.log.seq):
        await history.state(seq)
        progress("Indexing", seq, history.log.seq)

    async def copy(key: str) -> None:
        await store.put(key, await scratch.get(key) or b"")

    keys = await scratch.keys(f"snapshot.{table}.")
    for start in range(0, len(keys), _AT_ONCE):
        await asyncio.gather(*map(copy, keys[start : start + _AT_ONCE]))


async def _shared(audit: Audit, pages: AsyncIterator[Page], table: str) -> int:
    """How many lines the table holds. Refused unless they are, byte for byte, how the file begins."""
    held, lines = 0, audit.scratch.lines(audit.history.log.table, 0)
    async for page in pages:
        for _, stored in page:
            if stored != (line := next(lines, None)):
                if line is None:
                    problem = f"already holds this log, and has been played on past its last record, {held - 1}"
                else:
                    problem = f"differs from this log at record {held}" if held else "holds another log"
                way = "Nothing was imported: choose an empty table with --table."
                raise Refused("conflict", f'The table "{table}" {problem}. {way}')
            held += 1
    return held
