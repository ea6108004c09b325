"""What an event adds to a night's totals, from no more than its reader may see."""

from collections.abc import Iterator

from doomclock.projections.audit.rolls import Roll, roll_of
from doomclock.projections.boards.event_json import EventJson, event_of
from doomclock.projections.mechanics import VOICES


def tallies(shown: EventJson) -> Iterator[tuple[str, int]]:
    """Each a label, such as `Successes` or `Destiny spent`, and how much."""
    if event := event_of(shown):
        voice = VOICES[type(event)]
        yield from voice.tallies(event)
        yield from ((f"{pool} spent", points) for pool, column, points in voice.flows(event) if column == "spent")


def dice_of(shown: EventJson) -> Roll | None:
    event = event_of(shown) if "physical" in shown else None
    return roll_of(event, shown.get("seq") or shown["version"], shown["by"], shown["physical"]) if event else None
