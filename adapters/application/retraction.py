"""Retraction: after an undo or an amendment, a consumer drops every event past some position."""

from typing import NamedTuple

from doomclock.adapters.application.history import History
from doomclock.adapters.application.public_story import in_force_backward
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy.audience import SECRECY
from doomclock.projections.story.concealment import VisibilityScan

# A rewind over more records than this keeps nothing, which is never wrong. Other tables' feeds wait for the walk.
FURTHEST = 2_500


class RetractionPoint(NamedTuple):
    """The last record, and the last public version, whose events all still stand."""

    seq: int
    version: int


async def retraction_point(history: History, correction: Record) -> RetractionPoint | None:
    """None for a record that is no correction."""
    if not correction.is_correction:
        return None
    return await retraction_between(history, await history.log.record(correction.seq - 1), correction)


async def retraction_between(history: History, earlier: Record, later: Record) -> RetractionPoint:
    """Just before the first record that has left the story, joined it or changed, from one record to another."""
    seq, version, steps = earlier.seq, earlier.version, 0
    async for record in history.log.between(earlier.tip, later.tip):
        if (steps := steps + 1) > FURTHEST:
            return RetractionPoint(0, 0)
        amended = record.amendment
        seq = min(seq, (amended.record if amended else record.seq) - 1)
        if await history.log.was_public(record):
            version = min(version, (amended.heard_until or 0) if amended else record.version - 1)
    return RetractionPoint(seq, version)


async def before_what_was_withheld(history: History, correction: Record, point: RetractionPoint, reach: int) -> int:
    """The version to keep, for a consumer that catches up. It looks at most `reach` records back.

    A correction that takes back a hide must also bring the countdown's earlier events, which were being left out.
    """
    was = await _scan(history, point.seq + 1, correction.seq - 1)
    if not (was.limits and point.version):
        return point.version
    now, version = await _scan(history, point.seq + 1, correction.seq), point.version
    async for record in in_force_backward(history, 1, correction.seq):
        if record.seq > point.seq:
            continue
        if all(SECRECY[limit] <= SECRECY[now.limits.get(name, "public")] for name, limit in was.limits.items()):
            break
        if correction.seq - record.seq >= reach:
            return min(version, record.version)
        was.add(record)
        now.add(record)
        for place in ((record.seq, index) for index in range(len(record.events))):
            if SECRECY[was.downgrades.get(place, "public")] > SECRECY[now.downgrades.get(place, "public")]:
                version = min(version, max(record.version - 1, 0))
    return version


async def _scan(history: History, start: int, at: int) -> VisibilityScan:
    scan = VisibilityScan(reveals_restore=False)
    async for record in in_force_backward(history, start, at):
        scan.add(record)
    return scan
