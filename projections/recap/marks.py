"""Which events stand out in a story. Each mechanic's view says so of its own."""

from doomclock.projections.boards.event_json import EventJson, event_of
from doomclock.projections.mechanics import VOICES
from doomclock.projections.presentation.elements import WEIGHTIEST_FIRST
from doomclock.projections.presentation.elements import Mark as Mark


def mark_of(shown: EventJson) -> Mark | None:
    event = event_of(shown)
    return VOICES[type(event)].mark(event) if event else None


def rank(mark: Mark | None) -> int:
    """The lower, the more a moment deserves a chapter of its own."""
    return WEIGHTIEST_FIRST.index(mark.kind) if mark else len(WEIGHTIEST_FIRST)
