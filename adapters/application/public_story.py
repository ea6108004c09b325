"""The one query behind all that is made afterwards for others to see: recaps, videos, replays and catching up."""

from collections.abc import AsyncIterator

from doomclock.adapters.application.history import History
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record
from doomclock.projections.story.concealment import Concealment, Limits, VisibilityScan
from doomclock.projections.story.timeline import InForce
from doomclock.projections.transition import Transition


async def public_story(history: History, start: int = 1, stop: int | None = None) -> AsyncIterator[Transition]:
    """The commands in force from record `start` to `stop`, concealed by what the whole log says of each countdown.

    `public.events` and `public.board` tell each one. Those with nothing public in them are given too.
    """
    scan = VisibilityScan(reveals_restore=True)
    async for transition in _concealed(history, start, history.log.seq, scan):
        if stop is not None and transition.record.seq > stop:
            return
        yield transition


async def public_state(history: History, seq: int) -> TableState:
    """The table as the public story has it just after the record `seq`."""
    latest = history.log.seq
    async for transition in public_story(history, seq + 1):
        return transition.before
    return await history.state(latest)


def story_for_feeds(history: History, start: int, at: int, limits: Limits) -> AsyncIterator[Transition]:
    """The public story as of the record `at`, in which a reveal restores nothing. `limits` come from later records."""
    return _concealed(history, start, at, VisibilityScan(reveals_restore=False, limits=limits))


async def in_force_backward(history: History, start: int, at: int) -> AsyncIterator[Record]:
    """The commands in force just after the record `at`, as they are mended, from the newest back to `start`."""
    in_force = InForce((await history.log.record(at)).tip if at else 0)
    async for record in history.log.backward(max(start, 1), at):
        if not in_force.undone(record) and not record.is_correction:
            yield record.as_revised(in_force.revisions.get(record.seq))


async def _concealed(history: History, start: int, at: int, scan: VisibilityScan) -> AsyncIterator[Transition]:
    async for record in in_force_backward(history, start, at):
        scan.add(record)
    concealment = Concealment(scan)
    async for transition in history.story(start, at):
        yield concealment.apply(transition)
