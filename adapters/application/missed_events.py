"""Works out from the log the events that a consumer is due, and the position under which it gets each.

A consumer holds events under the position at which it got them: the public `version`, or the GM's `seq`. A correction
makes it drop those past `keep`, and whatever of those is still in force is sent again under the correction's position.
Each event is sent only where it will stay, so nothing that has been taken back is sent at all.
"""

from collections.abc import AsyncIterator, Iterator
from math import inf

from msgspec import Struct, field

from doomclock.adapters.application.history import History
from doomclock.adapters.application.public_story import story_for_feeds
from doomclock.adapters.application.retraction import before_what_was_withheld, retraction_between
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.log.record import Record
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.event_json import EventJson
from doomclock.projections.story.concealment import Limits
from doomclock.projections.story.withdrawals import may_withdraw
from doomclock.projections.transition import Transition

REACH = 10_000  # Positions that records really have, since a restore makes `version` leap.
_RECORDS_READ = 10 * REACH  # Secret commands take no version.


class View(Struct, frozen=True):
    """The log as one audience has it: up to the record `seq`. Under a grace it is `held`, and has `limits`."""

    seq: int
    in_public: bool
    held: bool = False
    limits: Limits = {}

    def position(self, record: Record) -> int:
        return record.version if self.in_public else record.seq

    def story(self, history: History, start: int) -> AsyncIterator[Transition]:
        if self.in_public:
            return story_for_feeds(history, start, self.seq, self.limits)
        return history.story(start, self.seq)

    def events(self, transition: Transition) -> list[EventJson]:
        return public.events(transition) if self.in_public else gm.events(transition)


class MissedEvents(Struct):
    """All that a consumer at `after` is due, up to the position `end`. The position `cut` has lost its oldest events.

    It is `complete` unless a consumer from further back was asked for, and was out of reach. `head` is the hash of
    the last record that was read.
    """

    view: View
    after: int
    complete: bool = True
    cut: int = 0
    end: int = 0
    head: str = ""
    positions: list[int] = field(default_factory=list)
    events: dict[int, list[EventJson]] = field(default_factory=dict)


class _Plan(Struct):
    """The first record to tell, the correction that holds each restated record, and each correction's `keep`."""

    first: int = 1
    holders: dict[int, int] = {}
    corrections: dict[int, int] = {}


async def missed_events(history: History, after: int, view: View, cached: MissedEvents | None) -> MissedEvents:
    """It adds to an earlier result if no record since has changed what came before."""
    if cached and await _can_extend(history, cached, after, view):
        missed, plan = cached, _Plan(first=cached.view.seq + 1)
    else:
        missed = MissedEvents(view, after)
        plan = await _plan(history, missed)
    if view.seq >= plan.first:
        await _add(history, missed, plan, view)
    if view.seq:
        entry = await history.log.entry(view.seq)
        missed.view, missed.end, missed.head = view, view.position(entry.record), entry.hash
    return missed


async def _can_extend(history: History, cached: MissedEvents, after: int, view: View) -> bool:
    seq = cached.view.seq
    if (after < cached.after and cached.complete) or len(cached.positions) > 2 * REACH:
        return False
    if not (seq and 0 <= view.seq - seq <= REACH and (await history.log.entry(seq)).hash == cached.head):
        return False
    if view.limits or cached.view.limits:
        return view == cached.view
    return not any([may_withdraw(record) async for record in history.log.backward(seq + 1, view.seq)])


async def _plan(history: History, missed: MissedEvents) -> _Plan:
    """Backward: `floor` is the least `keep` so far, and `holder` the earliest correction that none has dropped."""
    plan, view = _Plan(), missed.view
    floor, holder, record = inf, 0, None
    passed = passed_at_holder = 0
    async for earlier in history.log.backward(0, view.seq):
        if record:
            position, before = view.position(record), view.position(earlier)
            plan.first = record.seq + 1
            if passed >= REACH and position > missed.after:
                missed.after, missed.complete = position, False
            if position <= missed.after and (before < floor or holder <= missed.after):
                return plan
            if (holder and passed - passed_at_holder > REACH) or view.seq - record.seq > _RECORDS_READ:
                missed.cut = holder if before >= floor else position + 1
                return plan
            if position > before and record.is_correction:
                keep = plan.corrections[record.seq] = await _keep(history, record, view)
                if position <= floor:
                    holder, passed_at_holder = position, passed
                floor = min(floor, keep)
            elif before >= floor:
                plan.holders[record.seq] = holder
            passed += position > before
        record = earlier
    plan.first = 1
    return plan


async def _keep(history: History, correction: Record, view: View) -> int:
    point = await retraction_between(history, await history.log.record(correction.seq - 1), correction)
    return await before_what_was_withheld(history, correction, point, REACH) if view.in_public else point.seq


async def _add(history: History, missed: MissedEvents, plan: _Plan, view: View) -> None:
    place, added = "version" if view.in_public else "seq", dict[int, list[EventJson]]()
    for correction, keep in plan.corrections.items():
        (event,) = view.events(await history.transition(correction))
        added[event[place]] = [{**event, "keep": keep}]
    async for transition in view.story(history, plan.first):
        events, holder = view.events(transition), plan.holders.get(transition.record.seq)
        for event in _restated(events, transition, place, holder) if holder else events:
            due = added.setdefault(event[place], [])
            due.append({**event, "n": len(due)})
    missed.positions += sorted(position for position in added if position > missed.after)
    missed.events |= added


def _restated(events: list[EventJson], transition: Transition, place: str, holder: int) -> Iterator[EventJson]:
    """A cue is a signal, and is never given twice. The GM's events say which record they are of."""
    of = {"restates": transition.record.seq} if place == "seq" else {}
    return ({**event, place: holder, "restated": True, **of} for event in events if event["type"] != Cued.tag())
