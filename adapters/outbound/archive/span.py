"""The stretch of a log that is wanted: all of it, or one game night."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.archive.source import PAGE, Progress, quietly
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.shared.night import SessionEnded, SessionStarted
from doomclock.projections.story.timeline import InForce

Wanted = int | Literal["last"] | None


@dataclass(frozen=True)
class Span:
    """`marks` has a byte for each record from the first of the span on, which is 1 if it is undone."""

    records: range
    marks: bytearray
    night: SessionStarted | None = None

    def undone(self, seq: int) -> bool:
        return 0 <= seq - self.records.start < len(self.marks) and bool(self.marks[seq - self.records.start])


def wanted(typed: str) -> Wanted:
    if (word := typed.strip().lower()) in ("last", "all"):
        return "last" if word == "last" else None
    if not (word.isascii() and word.isdigit() and len(word) < 10 and int(word)):
        raise Refused("bad_command", f"A game night is a number from 1, `last` or `all`, not {typed[:40]!r}.")
    return int(word)


async def survey(history: History, night: Wanted = None, progress: Progress = quietly) -> Span:
    """Read back from the end, since only later records say which are in force, and stop where the night starts."""
    end = stop = history.log.seq + 1
    in_force, marks, latest = InForce(history.log.latest.record.tip if history.log.latest else 0), bytearray(), 0
    async for record in history.log.backward():
        marks.append(in_force.undone(record))
        if not len(marks) % PAGE:
            progress("Surveying", len(marks), end)
            await asyncio.sleep(0)  # A service has commands to answer meanwhile.
        if marks[-1] or night is None:
            continue
        revision = in_force.revisions.get(record.seq)  # A night's title can be amended.
        for told in reversed(revision.events if revision else record.events):
            event = record.events[told] if isinstance(told, int) else told
            if isinstance(event, SessionStarted):
                if night in ("last", event.number):
                    return Span(range(record.seq, stop), marks[::-1], event)
                latest, stop = latest or event.number, record.seq
            elif isinstance(event, SessionEnded) and record.seq < stop:  # Else the next night's start ended it.
                stop = record.seq + 1
    if night is None:
        return Span(range(1, end), marks[::-1])
    if not latest:
        raise Refused("unknown_name", "No game night was started with `session start`: ask for the whole log instead.")
    raise Refused("unknown_name", f"There is no game night {night}: the last is number {latest}.")
