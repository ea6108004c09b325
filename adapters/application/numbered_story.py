"""The public story with versions of its own, since a gap in the live ones would show where something was taken out."""

from collections.abc import AsyncIterator

from msgspec.structs import replace

from doomclock.adapters.application.history import History
from doomclock.adapters.application.public_story import public_story
from doomclock.domain.secrecy.audience import disclosures
from doomclock.projections.transition import Transition


async def numbered_story(history: History, start: int = 1, stop: int | None = None) -> AsyncIterator[Transition]:
    """As `public_story`. Each `version` counts the story's public records so far, so this reads from the beginning."""
    version = 0
    async for transition in public_story(history, 1, stop):
        record = transition.record
        version += any(disclosures(transition.before, record.events, record.by))
        if record.seq >= start:
            yield Transition(replace(record, version=version), transition.before, transition.after)
