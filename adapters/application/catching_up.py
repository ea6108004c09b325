"""The events that a reader has missed, worked out from the log.

A reader holds events under the position at which it got them: the public `version`, or the GM's `seq`. A correction
makes it drop those past `keep`, and whatever of those is still in force is sent again under the correction's position.
Each event is sent only where it will stay, so nothing that has been taken back is sent at all.
"""

import asyncio
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple, NotRequired, TypedDict

from msgspec import Struct, field

from doomclock.adapters.application.history import History
from doomclock.adapters.application.retraction import retraction_point
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.kernel.countdown import VisibilityChanged
from doomclock.domain.log.record import Record, encode
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.event_json import EventJson
from doomclock.projections.story.redaction import Redaction
from doomclock.projections.transition import Transition

REACH = 10_000
PAGE_BYTES = 128 * 1024
_RECORDS_READ = 10 * REACH  # Secret commands take no version.
_DIGESTS_KEPT = 8
_BREATH = 64


class Page(TypedDict):
    """The GM's has `seq`, and the public one `version`. Only the last page has the `board`."""

    events: list[EventJson]
    seq: NotRequired[int]
    version: NotRequired[int]
    more: bool
    gap: bool
    board: NotRequired[Board]


class _Digest(Struct):
    """All that a reader at `after` is due, as of the record `seq`. The position `cut` has lost its oldest events."""

    after: int
    seq: int
    end: int
    cut: int = 0
    positions: list[int] = field(default_factory=list)
    events: dict[int, list[EventJson]] = field(default_factory=dict)


class _Survey(NamedTuple):
    """The first record to tell, the correction that holds each restated record, and each correction's `keep`."""

    first: int
    holders: dict[int, int]
    corrections: dict[int, int]
    cut: int


class CatchingUp:
    """A few digests are kept and added to, so that a reader who is far behind pays for each page only once."""

    def __init__(self) -> None:
        self._digests: OrderedDict[tuple[str, bool], _Digest] = OrderedDict()
        self._turn = asyncio.Lock()

    async def page(self, history: History, after: int, in_public: bool, most_bytes: float) -> tuple[Page, int]:
        """A page, and the record that it is as of. One position's events are cut short only past `most_bytes`."""
        async with self._turn:
            latest = _position(history.log.latest.record, in_public) if history.log.latest else 0
            start = min(max(after, latest - REACH), latest)
            digest = await self._digest(history, start, in_public)
        events: list[EventJson] = []
        size, covered, gap = 0, digest.end, start != after
        for position in digest.positions[bisect_right(digest.positions, start) :]:
            due = digest.events[position]
            if (size := size + len(encode(due))) > min(PAGE_BYTES, most_bytes) and events:
                covered = position - 1
                break
            fitting = due if size <= most_bytes else _newest(due, most_bytes)
            gap |= position == digest.cut or len(fitting) < len(due)
            events += fitting
        page = Page(events=events, more=covered < digest.end, gap=gap)
        page["version" if in_public else "seq"] = covered
        return page, digest.seq

    async def _digest(self, history: History, after: int, in_public: bool) -> _Digest:
        key, seq = (history.log.table, in_public), history.log.seq
        digest = self._digests.pop(key, None)
        if digest and digest.after <= after and 0 <= seq - digest.seq <= REACH and len(digest.positions) <= 2 * REACH:
            if seq > digest.seq and not any([_looks_back(r) async for r in history.log.backward(digest.seq + 1, seq)]):
                await _add(digest, history, _Survey(digest.seq + 1, {}, {}, 0), seq, in_public)
        else:
            digest = None
        if not digest or digest.seq != seq:
            survey = await _survey(history, after, seq, in_public)
            await _add(digest := _Digest(after, 0, 0, survey.cut), history, survey, seq, in_public)
        self._digests[key] = digest
        if len(self._digests) > _DIGESTS_KEPT:
            self._digests.popitem(last=False)
        return digest


def _position(record: Record, in_public: bool) -> int:
    return record.version if in_public else record.seq


def _looks_back(record: Record) -> bool:
    return record.corrects or any(isinstance(event, VisibilityChanged) for event in record.events)


async def _survey(history: History, after: int, seq: int, in_public: bool) -> _Survey:
    """Backward: `floor` is the least `keep` so far, and `holder` the earliest correction that none has dropped."""
    holders: dict[int, int] = {}
    corrections: dict[int, int] = {}
    floor, holder, record = inf, 0, None
    async for earlier in history.log.backward(0, seq):
        if record:
            position, before = _position(record, in_public), _position(earlier, in_public)
            if position <= after and (before < floor or holder <= after):
                return _Survey(record.seq + 1, holders, corrections, cut=0)
            if holder - position > REACH or seq - record.seq > _RECORDS_READ:
                return _Survey(record.seq + 1, holders, corrections, cut=holder if before >= floor else position + 1)
            if position > before and (keep := await retraction_point(history, record)):
                corrections[record.seq] = keep.version if in_public else keep.seq
                holder = position if position <= floor else holder
                floor = min(floor, corrections[record.seq])
            elif before >= floor:
                holders[record.seq] = holder
        record = earlier
        if not earlier.seq % _BREATH:
            await asyncio.sleep(0)  # The service has commands to answer meanwhile.
    return _Survey(1, holders, corrections, cut=0)


async def _add(digest: _Digest, history: History, survey: _Survey, seq: int, in_public: bool) -> None:
    place, added = "version" if in_public else "seq", dict[int, list[EventJson]]()
    for correction, keep in survey.corrections.items():
        transition = await history.transition(correction)
        (told,) = public.events(transition) if in_public else gm.events(transition)
        added[told[place]] = [{**told, "keep": keep}]
    story = []
    async for transition in history.story(survey.first, at=seq):
        story.append(transition)
        await _breathe(len(story))
    redaction, heard = Redaction(), []
    for count, transition in enumerate(reversed(story)):
        heard.append(
            public.tell(redaction.disclosures(transition), transition.record) if in_public else gm.events(transition)
        )
        await _breathe(count)
    for transition, events in zip(story, reversed(heard), strict=True):
        holder = survey.holders.get(transition.record.seq)
        position = holder or _position(transition.record, in_public)
        if due := list(_restated(events, transition, place, holder)) if holder else events:
            added.setdefault(position, []).extend(due)
    for position in sorted(position for position in added if position > digest.after):
        digest.positions.append(position)
        digest.events[position] = [{**event, "n": n} for n, event in enumerate(added[position])]
    digest.seq, digest.end = seq, _position(await history.log.record(seq), in_public) if seq else 0


def _restated(events: list[EventJson], transition: Transition, place: str, holder: int) -> Iterator[EventJson]:
    """A cue is a signal, and is never given twice. The GM is told which record each event is of."""
    of = {"restates": transition.record.seq} if place == "seq" else {}
    return ({**event, place: holder, "restated": True, **of} for event in events if event["type"] != Cued.tag())


def _newest(events: list[EventJson], most_bytes: float) -> list[EventJson]:
    """The correction itself, and as many of the last restated events as fit."""
    kept: list[EventJson] = []
    for event in reversed(events[1:]):
        if (most_bytes := most_bytes - len(encode(event)) - 1) < 0:
            break
        kept.append(event)
    return [events[0], *reversed(kept)]


async def _breathe(count: int) -> None:
    if not count % _BREATH:
        await asyncio.sleep(0)
