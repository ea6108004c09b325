"""Catching up: the events that a consumer has missed, a page at a time."""

import asyncio
from bisect import bisect_right
from collections import OrderedDict
from typing import NotRequired, TypedDict
from weakref import WeakValueDictionary

from doomclock.adapters.application.history import History
from doomclock.adapters.application.missed_events import MissedEvents, View, missed_events
from doomclock.domain.log.record import encode
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.event_json import EventJson

PAGE_BYTES = 128 * 1024
_CACHED = 8


class Page(TypedDict):
    """`table` and `after` say which request it answers. Only the last page has the `board`.

    The GM's has `seq`, and the public one `version`.
    """

    table: str
    after: int
    events: list[EventJson]
    seq: NotRequired[int]
    version: NotRequired[int]
    more: bool
    gap: bool
    board: NotRequired[Board]


class CatchingUp:
    """Caches a few lists of missed events, so that a consumer who is far behind pays for each page only once."""

    def __init__(self) -> None:
        self._cache: OrderedDict[tuple[str, bool, bool], MissedEvents] = OrderedDict()
        self._locks: WeakValueDictionary[tuple[str, bool, bool], asyncio.Lock] = WeakValueDictionary()

    async def page(self, history: History, after: int, view: View, most_bytes: float) -> Page:
        """One position's events are cut short only past `most_bytes`."""
        missed = await self._missed(history, after, view)
        latest = view.position(history.log.latest.record) if history.log.latest else 0
        page = Page(
            table=history.log.table, after=after, events=[], more=False, gap=not missed.after <= after <= latest
        )
        size, covered = 0, after
        for position in missed.positions[bisect_right(missed.positions, after) :]:
            due = _without_needless_correction(missed.events[position], after) if view.held else missed.events[position]
            if (size := size + len(encode(due))) > min(PAGE_BYTES, most_bytes) and page["events"]:
                page["more"] = True
                break
            fitting = due if size <= most_bytes else _newest(due, most_bytes)
            page["gap"] |= position == missed.cut or len(fitting) < len(due)
            page["events"] += fitting
            covered = position if due else covered
        else:
            covered = max(missed.end, after) if after <= latest else missed.end
        page["version" if view.in_public else "seq"] = covered
        return page

    async def _missed(self, history: History, after: int, view: View) -> MissedEvents:
        key = history.log.table, view.in_public, view.held
        async with self._locks.setdefault(key, asyncio.Lock()):
            missed = self._cache[key] = await missed_events(history, after, view, self._cache.pop(key, None))
        if len(self._cache) > _CACHED:
            self._cache.popitem(last=False)
        return missed


def _without_needless_correction(events: list[EventJson], after: int) -> list[EventJson]:
    """Under a grace, a correction is sent only to a consumer that may hold what it takes back."""
    if events[0].get("keep", -1) < after:
        return events
    unmarked = ({field: value for field, value in event.items() if field != "restated"} for event in events[1:])
    return [{**event, "n": n} for n, event in enumerate(unmarked)]


def _newest(events: list[EventJson], most_bytes: float) -> list[EventJson]:
    """The correction itself, and as many of the last restated events as fit."""
    kept: list[EventJson] = []
    for event in reversed(events[1:]):
        if (most_bytes := most_bytes - len(encode(event)) - 1) < 0:
            break
        kept.append(event)
    return [events[0], *reversed(kept)]
