"""Editing a countdown's group, colour, memo, pin, owner, interval and place. It is the same for every kind."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from doomclock.domain.kernel.countdown import Edit, Edited, Reordered, Start
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import Visibility, listed, name_key
from doomclock.domain.shared.interval import Timed

_START_KEYS = ("group", "colour", "memo", "pinned")
_EDIT_KEYS = (*_START_KEYS, "owner", "every")

# Decide


def at_the_start(table: TableState, command: Start) -> Events:
    """The events that follow a start, for the keys that it was given."""
    return tuple(_edits(table, command.name, command.visibility, _given(command, _START_KEYS)))


def decide(table: TableState, countdown: Countdown, command: Edit) -> Events:
    if command.every is not UNSET and not isinstance(countdown, Timed):
        raise Refused("wrong_kind", f'"{countdown.name}" is a {countdown.kind()}, which does not take `every=`.')
    events: Events = tuple(_edits(table, countdown.name, countdown.visibility, _given(command, _EDIT_KEYS)))
    if command.before is not UNSET:
        events += (_reordered(table, countdown, command.before),)
    if not events:
        keys = listed((f"`{key}=`" for key in (*_EDIT_KEYS, "before")), "or")
        raise Refused("bad_command", f"Say what to change: {keys}.")
    return events


def _given(command: Start | Edit, keys: tuple[str, ...]) -> dict[str, Any]:
    values = ((key, getattr(command, key)) for key in keys)
    return {key: None if value == "" else value for key, value in values if value is not UNSET}


def _edits(table: TableState, name: str, visibility: Visibility, changes: dict[str, Any]) -> Iterator[Edited]:
    """A group has one spelling. A public countdown never takes it from a secret one, which follows suit instead."""
    members = _others_in(table, changes["group"], name) if changes.get("group") else []
    if model := next((each for each in members if each.visibility == "public" or visibility != "public"), None):
        changes = {**changes, "group": model.group}
    if changes:
        yield Edited(name, **changes)
    yield from (Edited(each.name, group=changes["group"]) for each in members if each.group != changes["group"])


def _others_in(table: TableState, group: str, name: str) -> list[Countdown]:
    others = (each for each in table.countdowns.values() if name_key(each.name) != name_key(name))
    return [each for each in others if each.group and name_key(each.group) == name_key(group)]


def _reordered(table: TableState, countdown: Countdown, before: str) -> Reordered:
    other = table.find(before).name if before else None
    if other == countdown.name:
        raise Refused("bad_command", f'"{other}" cannot go before itself. Name another, or `before=""` to put it last.')
    return Reordered(countdown.name, other)


# Evolve


def edited(table: TableState, event: Edited) -> TableState:
    return table.with_countdown(replace(table.countdowns[event.name], **event.changes()))


def reordered(table: TableState, event: Reordered) -> TableState:
    return replace(table, countdowns={name: table.countdowns[name] for name in event.order(table)})
