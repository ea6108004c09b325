"""Which lines of the GM's recap are marked as secret."""

from doomclock.domain.kernel.countdown import Cleared, VisibilityChanged
from doomclock.domain.secrecy.audience import Happening, disclose, happenings
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.mechanics import VOICES
from doomclock.projections.transition import Transition


def secret_events(transition: Transition, events: list[EventJson]) -> list[bool]:
    """For each of the GM's events, whether its sentence holds something that did not air."""
    record = transition.record
    secrets = map(_says_more, happenings(transition.before, record.events, record.by))
    return [bool(event["text"]) and secret for event, secret in zip(events, secrets, strict=True)]


def _says_more(happening: Happening) -> bool:
    event, disclosure = happening.event, disclose(happening)
    if not disclosure or VOICES[type(event)].aside(event, happening.before):
        return True
    if isinstance(event, VisibilityChanged):  # The audience takes hiding for clearing.
        return event.visibility == "hidden"
    return type(disclosure.event) is not type(event) and not isinstance(event, Cleared)
