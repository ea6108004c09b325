"""What the odds need from a table's log."""

from doomclock.adapters.application.history import History
from doomclock.domain.kernel.messages import Event

RECENT = 500


async def recent_events(history: History, seq: int) -> list[Event]:
    """The events of the latest commands in force at a record, as they are mended."""
    return [event async for transition in history.story(seq + 1 - RECENT, at=seq) for event in transition.record.events]
