"""Finds the secrets that a rewind would give away, which takes the history of each countdown that it brings back."""

from collections.abc import AsyncIterator, Iterable

from doomclock.adapters.application.history import History
from doomclock.domain.kernel.countdown import Started
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.origins import base_of_start
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy.audience import SECRECY, departures
from doomclock.projections.transition import Transition


async def exposed_by(history: History, last: Record, base: int) -> tuple[Countdown, ...]:
    """The countdowns of which restoring the record `base` would show more, each as it was when last on the board."""
    fork, first_change = last.tip, last.seq + 1
    async for record in history.log.between(last.tip, base):
        fork, first_change = (
            record.base,
            min(first_change, (record.amendment and record.amendment.record) or record.seq),
        )
    if first_change > last.seq:
        return ()

    def identify(countdowns: Iterable[Countdown]) -> dict[int | str, Countdown]:
        """Past the fork, each branch gives out the same origins, so only a name can tell a countdown's double."""
        return {each.origin if base_of_start(each.origin) < fork else name_key(each.name): each for each in countdowns}

    there = identify(await _departed(history.story(first_change, at=base)))
    there |= identify((await history.state(base)).countdowns.values())
    shown = {key: each for key, each in there.items() if each.visibility != "hidden"}

    latest = identify((await history.state(last.tip)).countdowns.values())
    if shown.keys() - latest.keys():
        latest = identify(await _departed(history.story(first_change, at=last.seq))) | latest
    if elsewhere := shown.keys() - latest.keys():
        undone = await _last_on_the_board(history.replay(base + 1, last.seq))
        latest |= {key: undone[shown[key].origin] for key in elsewhere if shown[key].origin in undone}
    return tuple(
        latest[key]
        for key, each in shown.items()
        if key in latest and SECRECY[latest[key].visibility] > SECRECY[each.visibility]
    )


async def _departed(story: AsyncIterator[Transition]) -> list[Countdown]:
    return [each async for transition in story for each in departures(transition.before, transition.record.events)]


async def _last_on_the_board(replay: AsyncIterator[Transition]) -> dict[int, Countdown]:
    """By origin, the countdowns that left the board in any way, until another was started with the same origin."""
    left: dict[int, Countdown] = {}
    reused: set[object] = set()
    async for transition in replay:
        record = transition.record
        gone = (
            transition.before.countdowns.values()
            if record.is_correction
            else departures(transition.before, record.events)
        )
        left.update((each.origin, each) for each in gone if each.origin not in reused)
        reused.update(event.origin for event in record.events if isinstance(event, Started))
    return left
