"""An event as it is sent to either audience: its fields, its sentence under `text`, and its place."""

from collections.abc import Iterable
from typing import Any

from msgspec import UNSET, to_builtins

from doomclock.domain.kernel.countdown import Cleared
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.shared.night import SessionEnded
from doomclock.projections.mechanics import VOICES

EventJson = dict[str, Any]
_BY_TAG = {event.tag(): event for event in VOICES}


def as_json(event: Event, text: str, ended: bool, physical: bool | None) -> EventJson:
    fields: EventJson = to_builtins(event)
    fields["text"] = text
    if ended:
        mark = VOICES[type(event)].mark(event)
        fields.update(ended=True, tone=mark.tone if mark else "plain")
    if physical is not None:
        fields["physical"] = physical
    return fields


def sentence(event: Event, by: str | None, physical: bool | None, among: Events) -> str:
    """An event's `text`. The countdowns that are cleared at the end of a night get none."""
    if isinstance(event, Cleared) and any(isinstance(other, SessionEnded) for other in among[-2:]):
        return ""
    text = VOICES[type(event)].tell(event, by)
    return f"{text} Rolled at the table." if physical else text


def joined(events: Iterable[EventJson]) -> str:
    return " ".join(event["text"] for event in events if event["text"])


def event_of(event: EventJson) -> Event | None:
    """The event as a struct again, in which any field that the JSON lacks is `UNSET`."""
    struct = _BY_TAG.get(event["type"])
    return struct(**{field: event.get(field, UNSET) for field in struct.__struct_fields__}) if struct else None
