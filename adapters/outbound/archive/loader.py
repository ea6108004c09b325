"""Opens an exported log for reading. It checks the chain and the values, and leaves the rules to the audit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.states import EMPTY
from doomclock.adapters.application.table_log import TableLog, trim
from doomclock.adapters.outbound.archive.scratch import Scratch
from doomclock.adapters.outbound.archive.source import Page
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log import validation
from doomclock.domain.log.record import Record
from doomclock.projections.audit.chain import Chain


@asynccontextmanager
async def loaded(pages: AsyncIterator[Page], table: str) -> AsyncIterator[History]:
    """The log in a scratch store. It is folded on the way in, so a damaged one is refused before any of it is shown."""
    async with Scratch.made() as scratch:
        history, chain, state, pacer = History(TableLog(scratch, table)), Chain(), EMPTY, Pacer()
        states = history.states.cached()
        async for page in pages:
            records = [_checked(chain, line, number) for number, line in page]
            await scratch.append(table, records[0].seq, [line for _, line in page])
            await history.log.refresh()
            for record in records:
                if record.is_correction:
                    state = await history.state(record.tip)
                else:
                    states[record.seq] = state = history.log.apply(state, record)
            trim(states)
            await pacer.pause()
        for fault in chain.close():
            raise _unused(fault.message)
        yield history


def _checked(chain: Chain, line: bytes, number: int | None) -> Record:
    if fault := chain.add(line, number):
        raise _unused(fault.message)
    assert chain.last
    for cause in validation.faults(record := chain.last.record):
        raise _unused(f"Record {record.seq} {cause}.")
    return record


def _unused(cause: str) -> Refused:
    return Refused("bad_command", f"{cause} The file was not used.")
