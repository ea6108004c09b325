"""What the odds need from a table's log."""

from doomclock.adapters.chronicle import Chronicle
from doomclock.domain.messages import Event

RECENT = 500


async def recent_events(chronicle: Chronicle, seq: int) -> list[Event]:
    """The events of the last commands in force at a record. Going back along the bases passes over what was undone."""
    events: list[Event] = []
    tip = (await chronicle.record(seq)).tip if seq else 0
    for _ in range(RECENT):
        if not tip:
            break
        record = await chronicle.record(tip)
        events += record.events
        tip = record.base
    return events
