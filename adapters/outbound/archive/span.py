"""The stretch of a log that is wanted: all of it, or one game night."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.archive.source import PAGE, Progress, quietly
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import Record, Revision
from doomclock.domain.shared.night import SessionEnded, SessionStarted
from doomclock.projections.story.timeline import InForce

Wanted = int | Literal["last"] | None


@dataclass(frozen=True)
class Span:
    """`marks` has a byte for each record from `latest` backward, which is 1 if that record is undone.

    `amendments` are those in force that change one of the `records`, the latest first.
    """

    records: range
    marks: bytearray
    latest: int = 0
    night: SessionStarted | None = None
    ended: bool = False
    amendments: tuple[int, ...] = ()

    def undone(self, seq: int) -> bool:
        return 0 <= self.latest - seq < len(self.marks) and bool(self.marks[self.latest - seq])

    async def head(self, history: History, last: int, in_public: bool) -> str:
        """The hash that vouches for the span up to the record `last`, and for what has been amended in it since.

        In public it passes over an amendment that did not air, which it would otherwise give away.
        """
        for seq in self.amendments:
            if seq > last and (not in_public or await _aired(history, seq)):
                last = seq
        return (await history.log.entry(last)).hash


def wanted(typed: str) -> Wanted:
    if (word := typed.strip().lower()) in ("last", "all"):
        return "last" if word == "last" else None
    if not (word.isascii() and word.isdigit() and len(word) < 10 and int(word)):
        raise Refused("bad_command", f"A game night is a number from 1, `last` or `all`, not {typed[:40]!r}.")
    return int(word)


async def survey(history: History, night: Wanted = None, progress: Progress = quietly) -> Span:
    """One game night or, with none, the whole log."""
    latest = 0
    async for span in spans(history, progress):
        if night in ("last", span.night.number) if span.night else night is None:
            return span
        latest = latest or (span.night.number if span.night else 0)
    if not latest:
        raise Refused("unknown_name", "No game night was started with `session start`: ask for the whole log instead.")
    raise Refused("unknown_name", f"There is no game night {night}: the last is number {latest}.")


async def spans(history: History, progress: Progress = quietly) -> AsyncIterator[Span]:
    """Each game night, the latest first, and then the whole log. Only later records say which are in force."""
    latest, marks = history.log.seq, bytearray()
    stop, ended = latest + 1, False
    in_force = InForce(history.log.latest.record.tip if history.log.latest else 0)
    revised: dict[int, list[int]] = {}
    async for record in history.log.backward(stop=latest):
        marks.append(in_force.undone(record))
        if not len(marks) % PAGE:
            progress("Surveying", len(marks), latest)
        if marks[-1]:
            continue
        if record.revisions:
            revised[record.seq] = [revision.seq for revision in record.revisions]
        for event in reversed(_events(record, in_force.revisions.get(record.seq))):
            if isinstance(event, SessionStarted):
                records = range(record.seq, stop)
                amendments = tuple(seq for seq, changed in revised.items() if any(each in records for each in changed))
                yield Span(records, marks, latest, event, ended, amendments)
                stop, ended = record.seq, False
            elif isinstance(event, SessionEnded):
                stop, ended = min(stop, record.seq + 1), True  # The next night's start may have ended it.
    yield Span(range(1, latest + 1), marks, latest, amendments=tuple(revised))


def _events(record: Record, revision: Revision | None) -> list[Event]:
    """As they are mended. An audit surveys forged logs too, whose revisions may name events that are not there."""
    given = revision.events if revision else record.events
    return [event for each in given for event in (record.events[each : each + 1] if isinstance(each, int) else (each,))]


async def _aired(history: History, seq: int) -> bool:
    return (await history.log.record(seq)).version > (await history.log.record(seq - 1)).version
