"""How much of what a reader holds still stands after a correction."""

from typing import NamedTuple

from doomclock.adapters.application.history import History
from doomclock.domain.log.record import Record

FURTHEST = 20_000  # A rewind over more records than this keeps nothing, which is never wrong.


class RetractionPoint(NamedTuple):
    """The last record, and the last public version, whose events all still stand."""

    seq: int
    version: int


async def retraction_point(history: History, correction: Record) -> RetractionPoint | None:
    """Just before the first record that has left the story, joined it or changed. None for any other record."""
    if not correction.corrects:
        return None
    previous = await history.log.record(correction.seq - 1)
    seq, version, steps = previous.seq, previous.version, 0
    async for record in history.log.between(previous.tip, correction.tip):
        if (steps := steps + 1) > FURTHEST:
            return RetractionPoint(0, 0)
        amended = record.amendment
        seq = min(seq, (amended.record if amended else record.seq) - 1)
        if await history.log.was_heard(record):
            version = min(version, (amended.heard_until or 0) if amended else record.version - 1)
    return RetractionPoint(seq, version)
