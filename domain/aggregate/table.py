"""The mechanics, joined into one `decide` and one `evolve` for the whole table."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from doomclock.domain.aggregate import editing
from doomclock.domain.aggregate.rulebook import COUNTDOWN_MECHANICS, GAMES, mechanic_of
from doomclock.domain.aggregate.set_pieces import SET_PIECES, relabelled
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import (
    ALWAYS_LEGAL,
    Clear,
    Cleared,
    CountdownEvent,
    Edit,
    Edited,
    Elapse,
    Ended,
    Move,
    Pause,
    ReasonGiven,
    Rename,
    Renamed,
    Reordered,
    SetVisibility,
    SharedEvent,
    Start,
    Started,
    StatusChanged,
    Sweep,
    Tick,
    VisibilityChanged,
)
from doomclock.domain.kernel.mechanic import CountdownMechanic, TableMechanic, members
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import StageReached, StageSet
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.shared.interval import INTERVALS
from doomclock.domain.shared.night import NIGHTS, SessionEnded

MAX_COUNTDOWNS = 200
MAX_FORMER_NAMES = 8

MECHANICS = tuple(sorted((*GAMES, INTERVALS, NIGHTS, SET_PIECES), key=lambda mechanic: mechanic.rank))
TABLE_MECHANICS = tuple(mechanic for mechanic in MECHANICS if isinstance(mechanic, TableMechanic))
COMMANDS = tuple(dict.fromkeys([*(command for each in MECHANICS for command in each.all_commands), *ALWAYS_LEGAL]))
SCHEDULER_COMMANDS = (Elapse,)

_STARTS: dict[type[Command], CountdownMechanic[Any]] = {
    each.start_command: each for each in COUNTDOWN_MECHANICS.values()
}
_HANDLERS = {command: mechanic for mechanic in TABLE_MECHANICS for command in mechanic.all_commands}

# Decide


def decide(table: TableState, command: Command, context: Context) -> Events:
    """The events that one command causes. Raises `Refused` if it may not be played."""
    match command:
        case Start():
            return _start(table, command, context)
        case Move() | Elapse():
            return _move(table, table.find(command.name), command, context)
    events = _HANDLERS[type(command)].play(table, command)
    if isinstance(command, Sweep):
        return events + _sweep(table, command, context)
    if any(isinstance(event, SessionEnded) for event in events):
        return _pause_real_time(table, context) + events
    return events


def next_due(table: TableState, after: datetime) -> tuple[datetime, Elapse] | None:
    """The first time, later than `after`, at which something falls due, and the command that records it."""
    dues = ((due, name) for name, each in table.countdowns.items() if each.real_time and (due := each.due(after)))
    first = min(dues, key=lambda due: due[0], default=None)
    return (first[0], Elapse(first[1])) if first else None


def _start(table: TableState, command: Start, context: Context) -> Events:
    cleared = _make_way(table.look_for(command.name))
    if not cleared and len(table.countdowns) >= MAX_COUNTDOWNS:
        raise Refused("too_large", f"A board holds at most {MAX_COUNTDOWNS} countdowns: clear one first.")
    return (*cleared, _STARTS[type(command)].open(table, command, context), *editing.at_the_start(table, command))


def _move(table: TableState, countdown: Countdown, command: Move | Elapse, context: Context) -> Events:
    match command:
        case Clear():
            return (Cleared(countdown.name),)
        case SetVisibility():
            return (VisibilityChanged(countdown.name, command.visibility),)
        case Rename() if command.new == countdown.name:
            raise Refused("name_taken", f'"{countdown.name}" is its name already.')
        case Rename():
            namesake = table.look_for(command.new)
            return (*_make_way(None if namesake is countdown else namesake), Renamed(command.new, countdown.name))
        case Edit():
            return editing.decide(table, countdown, command)
    reason = (ReasonGiven(countdown.name, command.reason),) if isinstance(command, Tick) and command.reason else ()
    return reason + mechanic_of(countdown).play(countdown, command, context)


def _sweep(table: TableState, command: Sweep, context: Context) -> Events:
    events: list[Event] = []
    for _ in range(command.repeats()):
        for countdown in filter(command.reaches, table.countdowns.values()):
            mechanic = mechanic_of(countdown)
            if mechanic.lifecycle_of(countdown).allows(countdown.status, type(command)):
                events += (moved := mechanic.play(countdown, command, context))
                table = fold(table, moved)
    return tuple(events)


def _pause_real_time(table: TableState, context: Context) -> Events:
    """Time stands still between game nights."""
    running = (each for each in table.countdowns.values() if each.real_time and each.status in RUNNING)
    return tuple(event for each in running for event in mechanic_of(each).play(each, Pause(each.name), context))


def _make_way(namesake: Countdown | None) -> Events:
    """Frees a name by clearing the countdown that has it, which must have ended."""
    if namesake and not namesake.ended:
        message = f'"{namesake.name}" is still {namesake.status}. Choose another name, or clear that one first.'
        raise Refused("name_taken", message)
    return (Cleared(namesake.name),) if namesake else ()


# Evolve


def evolve(table: TableState, event: Event) -> TableState:
    """The table after an event. Applies no rule and refuses nothing."""
    return EVOLVERS[type(event)](table, event)


def fold(table: TableState, events: Iterable[Event]) -> TableState:
    """The table after each of the events in turn."""
    for event in events:
        table = EVOLVERS[type(event)](table, event)
    return table


def _started(kind: CountdownMechanic[Any]) -> Callable[[TableState, Started], TableState]:
    return lambda table, event: table.with_countdown(
        replace(kind.initial_state(event), visibility=event.visibility, owner=event.owner, origin=event.origin or 0)
    )


def _moved(table: TableState, event: CountdownEvent) -> TableState:
    countdown = table.countdowns[event.name]
    return table.with_countdown(mechanic_of(countdown).apply(countdown, event))


def _status_changed(table: TableState, event: StatusChanged) -> TableState:
    countdown = table.countdowns[event.name]
    return table.with_countdown(replace(countdown, status=event.status, ended=isinstance(event, Ended)))


def _visibility_changed(table: TableState, event: VisibilityChanged) -> TableState:
    countdown = table.countdowns[event.name]
    former = () if event.visibility == "hidden" else countdown.former_names
    return table.with_countdown(replace(countdown, visibility=event.visibility, former_names=former))


def _renamed(table: TableState, event: Renamed) -> TableState:
    old = table.countdowns[event.was]
    former = () if old.visibility == "hidden" else (*old.former_names, event.was)[-MAX_FORMER_NAMES:]
    in_place = {**table.countdowns, event.was: replace(old, name=event.name, former_names=former)}
    return replace(table, countdowns={countdown.name: countdown for countdown in in_place.values()})


def _cleared(table: TableState, event: Cleared) -> TableState:
    return replace(table, countdowns={name: kept for name, kept in table.countdowns.items() if name != event.name})


def _evolver(
    mechanic: CountdownMechanic[Any] | TableMechanic, event: type[Event]
) -> Callable[[TableState, Any], TableState]:
    if isinstance(mechanic, CountdownMechanic):
        if issubclass(event, Started):
            return _started(mechanic)
        return _status_changed if issubclass(event, StatusChanged) else _moved
    part, evolve_part = mechanic.part, mechanic.evolve
    if evolve_part:
        return lambda table, event: table.with_part(evolve_part(table.part(part), event))
    return lambda table, _: table


EVOLVERS: dict[type[Event], Callable[[TableState, Any], TableState]] = {
    **{event: _evolver(mechanic, event) for mechanic in MECHANICS for event in members(mechanic.events)},
    **{event: _status_changed for event in members(SharedEvent) if issubclass(event, StatusChanged)},
    StageSet: lambda table, event: relabelled(_moved(table, event), event),
    StageReached: _moved,
    Edited: editing.edited,
    Reordered: editing.reordered,
    ReasonGiven: lambda table, _: table,
    Cleared: _cleared,
    Renamed: _renamed,
    VisibilityChanged: _visibility_changed,
}
EVENTS = tuple(EVOLVERS)
