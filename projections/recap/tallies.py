"""What an event adds to a night's totals, from no more than its reader was told."""

from collections.abc import Iterator

from doomclock.projections.audit.rolls import Roll, roll_of
from doomclock.projections.boards.event_json import EventJson, event_of
from doomclock.projections.mechanics import VOICES


def tallies(told: EventJson) -> Iterator[tuple[str, int]]:
    """Each a label, such as `Successes` or `Destiny spent`, and how much."""
    if event := event_of(told):
        voice = VOICES[type(event)]
        yield from voice.tallies(event)
        yield from ((f"{pool} spent", points) for pool, column, points in voice.flows(event) if column == "spent")


def dice_of(told: EventJson) -> Roll | None:
    event = event_of(told) if "physical" in told else None
    return roll_of(event, told.get("seq") or told["version"], told["by"], told["physical"]) if event else None
