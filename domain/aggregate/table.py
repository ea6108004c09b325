"""The mechanics, joined into one `decide` and one `evolve` for the whole table."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from doomclock.domain.aggregate.rulebook import GAMES, KINDS
from doomclock.domain.aggregate.set_pieces import SET_PIECES
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import (
    ALWAYS_LEGAL,
    Clear,
    Cleared,
    CountdownEvent,
    Ended,
    Move,
    Rename,
    Renamed,
    SharedEvent,
    Showing,
    Start,
    Started,
    StatusChanged,
    Sweep,
    VisibilityChanged,
)
from doomclock.domain.kernel.mechanic import CountdownMechanic, TableMechanic, members
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import StageEvent
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.shared.interval import INTERVALS
from doomclock.domain.shared.night import NIGHTS

MAX_COUNTDOWNS = 200

MECHANICS = tuple(sorted((*GAMES, INTERVALS, NIGHTS, SET_PIECES), key=lambda mechanic: mechanic.rank))
RULES = tuple(rules for rules in MECHANICS if isinstance(rules, TableMechanic))
COMMANDS = tuple(dict.fromkeys([*(command for each in MECHANICS for command in each.all_commands), *ALWAYS_LEGAL]))

_STARTS: dict[type[Command], CountdownMechanic[Any]] = {kind.starter: kind for kind in KINDS.values()}
_RULES = {command: rules for rules in RULES for command in rules.all_commands}

# Decide


def decide(table: TableState, command: Command, context: Context) -> Events:
    """The events that one command causes. Raises `Refused` if it may not be played."""
    match command:
        case Start():
            return _start(table, command, context)
        case Move():
            return _move(table, table.find(command.name), command, context)
        case Sweep():
            return _RULES[type(command)].play(table, command) + _sweep(table, command, context)
    return _RULES[type(command)].play(table, command)


def _start(table: TableState, command: Start, context: Context) -> Events:
    cleared = _make_way(table.look_for(command.name))
    if not cleared and len(table.countdowns) >= MAX_COUNTDOWNS:
        raise Refused("too_large", f"A board holds at most {MAX_COUNTDOWNS} countdowns: clear one first.")
    return (*cleared, _STARTS[type(command)].open(table, command, context))


def _move(table: TableState, countdown: Countdown, command: Move, context: Context) -> Events:
    match command:
        case Clear():
            return (Cleared(countdown.name),)
        case Showing():
            return (VisibilityChanged(countdown.name, command.visibility),)
        case Rename() if command.new == countdown.name:
            raise Refused("name_taken", f'"{countdown.name}" is its name already.')
        case Rename():
            namesake = table.look_for(command.new)
            return (*_make_way(None if namesake is countdown else namesake), Renamed(command.new, countdown.name))
    return KINDS[type(countdown)].play(countdown, command, context)


def _sweep(table: TableState, command: Sweep, context: Context) -> Events:
    events: Events = ()
    for countdown in filter(command.reaches, table.countdowns.values()):
        kind = KINDS[type(countdown)]
        if kind.lifecycle_of(countdown).allows(countdown.status, type(command)):
            events += kind.play(countdown, command, context)
    return events


def _make_way(namesake: Countdown | None) -> Events:
    """A countdown that has ended gives up its name."""
    if namesake and not namesake.ended:
        message = f'"{namesake.name}" is still {namesake.status}. Choose another name, or clear that one first.'
        raise Refused("name_taken", message)
    return (Cleared(namesake.name),) if namesake else ()


# Evolve


def evolve(table: TableState, event: Event) -> TableState:
    """The table after an event. Applies no rule and refuses nothing."""
    return EVOLVERS[type(event)](table, event)


def fold(table: TableState, events: Iterable[Event]) -> TableState:
    for event in events:
        table = EVOLVERS[type(event)](table, event)
    return table


def _started(kind: CountdownMechanic[Any]) -> Callable[[TableState, Started], TableState]:
    return lambda table, event: table.with_countdown(
        replace(kind.begin(event), visibility=event.visibility, owner=event.owner, origin=event.origin or 0)
    )


def _moved(table: TableState, event: CountdownEvent) -> TableState:
    countdown = table.countdowns[event.name]
    return table.with_countdown(KINDS[type(countdown)].after(countdown, event))


def _status_changed(table: TableState, event: StatusChanged) -> TableState:
    countdown = table.countdowns[event.name]
    return table.with_countdown(replace(countdown, status=event.status, ended=isinstance(event, Ended)))


def _visibility_changed(table: TableState, event: VisibilityChanged) -> TableState:
    return table.with_countdown(replace(table.countdowns[event.name], visibility=event.visibility))


def _renamed(table: TableState, event: Renamed) -> TableState:
    in_place = {**table.countdowns, event.was: replace(table.countdowns[event.was], name=event.name)}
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
    **dict.fromkeys(members(StageEvent), _moved),
    **dict.fromkeys(members(SharedEvent), _status_changed),
    Cleared: _cleared,
    Renamed: _renamed,
    VisibilityChanged: _visibility_changed,
}
EVENTS = tuple(EVOLVERS)
