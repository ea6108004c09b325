"""Which lines of the GM's recap are marked as secret."""

from doomclock.domain.kernel.countdown import Cleared, VisibilityChanged
from doomclock.domain.secrecy.audience import EventInContext, disclose, events_in_context
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.mechanics import VOICES
from doomclock.projections.transition import Transition


def secret_events(transition: Transition, events: list[EventJson]) -> list[bool]:
    """For each of the GM's events, whether its sentence holds something that did not air."""
    record = transition.record
    secrets = map(_says_more, events_in_context(transition.before, record.events, record.by))
    return [bool(event["text"]) and secret for event, secret in zip(events, secrets, strict=True)]


def _says_more(in_context: EventInContext) -> bool:
    event, disclosure = in_context.event, disclose(in_context)
    if not disclosure or VOICES[type(event)].aside(event, in_context.before):
        return True
    if isinstance(event, VisibilityChanged):  # The audience takes hiding for clearing.
        return event.visibility == "hidden"
    return type(disclosure.event) is not type(event) and not isinstance(event, Cleared)
