"""Queries about countdowns across the whole story: which a table has had, and what happened to one."""

from collections.abc import AsyncIterator
from typing import Any

from doomclock.adapters.application.history import History
from doomclock.adapters.application.numbered_story import numbered_story
from doomclock.adapters.application.public_story import public_story
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.projections.recap.countdown_history import Entry, Index, Step, called, step


async def past_countdowns(history: History) -> list[dict[str, Any]]:
    """For the GM, those that have left the board, the latest to leave first. See `Entry.shown`."""
    entries = await _entries(history, in_public=False)
    return [entry.shown() for entry in sorted(entries, key=lambda entry: -entry.last) if not entry.on_board]


async def countdowns_called(
    history: History, name: str, started: int | None = None, in_public: bool = False
) -> list[Entry]:
    """Each countdown that has or had a name, the likeliest to be meant first. `started` picks one by its record."""
    entries = await _entries(history, in_public)
    if found := [entry for entry in called(entries, name) if started in (None, entry.started)]:
        return found
    if started is not None:
        raise Refused("unknown_name", f'Record {started} did not start a countdown called "{name[:120]}".')
    hint = did_you_mean(name, dict.fromkeys(entry.state.name for entry in entries))
    raise Refused("unknown_name", f'No countdown{" on air" * in_public} has been called "{name[:120]}".{hint}')


async def countdown_story(history: History, entry: Entry, in_public: bool = False) -> AsyncIterator[Step]:
    """What happened to one countdown, as the story is mended, the oldest first."""
    async for transition in (numbered_story if in_public else History.story)(history, entry.started):
        if transition.record.seq > entry.last:
            return
        if found := step(transition, entry.state.origin, in_public):
            yield found


async def _entries(history: History, in_public: bool) -> list[Entry]:
    index = Index()
    async for transition in public_story(history) if in_public else history.story():
        index.see(transition)
    return [entry for entry in index.entries.values() if entry.state.visibility != "hidden" or not in_public]
