"""A tracker in play. Its rules are its definition's, and so is its lifecycle: each `end` is a state of the machine."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct
from msgspec.structs import force_setattr, replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Move, Roll, Rolled, Start, Started
from doomclock.domain.kernel.dice import MAX_SIDES, Handful, RawRoll
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Command, Events
from doomclock.domain.kernel.names import among
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import MAX_DICE, Name, Steps, listed
from doomclock.domain.mechanics.trackers.asking import answered
from doomclock.domain.mechanics.trackers.definition import ASK, TrackerDefinition, TrackerMove
from doomclock.domain.mechanics.trackers.library import TrackerLibrary
from doomclock.domain.mechanics.trackers.turn import Turn
from doomclock.domain.shared.interval import Advance

Readings = dict[str, int | str]
"""Each meter's name, with its number or its ladder's label."""


def _trackers(table: TableState, given: Mapping[str, Any]) -> list[str]:
    return [definition.name for definition in table.part(TrackerLibrary).all().values()]


def _moves(table: TableState, given: Mapping[str, Any]) -> list[str]:
    tracker = table.look_for(given.get("name", ""))
    return [move.name for move in tracker.definition.moves] if isinstance(tracker, Tracker) else []


# Commands


class StartTracker(Start, frozen=True, tag="track"):
    """Start a tracker: a shipped one, such as a usage die or death saves, or one that you have defined.

    The values answer whatever its definition asks for, in order. `doomclock define` lists the trackers.

    Example: track Torch "Usage die" d8
    """

    tracker: Annotated[Name, among(_trackers)]
    values: tuple[Name | Steps, ...] = ()

    def __post_init__(self) -> None:
        force_setattr(self, "values", tuple(map(str, self.values)))  # A line cannot tell 6 from "6".


class PlayMove(Move, frozen=True, tag="move"):
    """Play one of a tracker's moves, with an amount if it asks for one.

    If the move rolls, `dice=6,3,1` gives the faces of the first dice that it throws.

    Example: move Pools bank 3
    """

    least_role: ClassVar[Role] = "player"
    move: Annotated[Name, among(_moves)]
    amount: Steps | None = None
    dice: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MAX_SIDES)], ...], Meta(max_length=MAX_DICE, extra={"keyed": True})
    ] = ()

    def from_player(self, seen: TableState, player: str) -> Self | None:
        """The definition says which moves are the players', whoever owns the tracker."""
        tracker = seen.look_for(self.name)
        move = tracker.definition.move(self.move) if isinstance(tracker, Tracker) else None
        return self if move and move.players and not self.dice and (self.amount or 0) >= 0 else None


TrackerCommand = PlayMove | Roll | Advance

# Events


class TrackerStarted(Started, frozen=True, tag="tracker_started"):
    """`definition` has each "ask" answered, so the log needs nothing else to replay the tracker."""

    tracker: Public[str]
    meters: Public[Readings]
    definition: TrackerDefinition


class TrackerMoved(CountdownEvent, frozen=True, tag="tracker_moved"):
    """`was` has only the meters that changed. `values` are the numbers behind `meters`."""

    moves: Public[tuple[str, ...]]
    amount: Public[int | None]
    meters: Public[Readings]
    was: Public[Readings]
    values: tuple[int, ...]
    ending: str | None


class TrackerRolled(Rolled, frozen=True, tag="tracker_rolled"):
    """As `tracker_moved`, for a command that rolled. A plain roll has no `moves`."""

    moves: Public[tuple[str, ...]]
    amount: Public[int | None]
    meters: Public[Readings]
    was: Public[Readings]
    values: tuple[int, ...]
    ending: str | None


class TrackerAmountRolled(Rolled, frozen=True, tag="tracker_amount_rolled"):
    """Dice that gave an `amount` for a meter. The outcome is in the record's `tracker_moved` or `tracker_rolled`."""

    meter: Public[str]
    amount: Public[int]


class TrackerSaid(CountdownEvent, frozen=True, tag="tracker_said"):
    say: Public[str]


class TrackerEnded(Ended, frozen=True, tag="tracker_ended"):
    pass


TrackerEvent = TrackerStarted | TrackerMoved | TrackerRolled | TrackerAmountRolled | TrackerSaid | TrackerEnded

# State


class TrackerReading(Struct, frozen=True, gc=False):
    """All that the audience may know of a meter. Of a ladder, that is only the label that it stands on."""

    name: str
    value: int
    least: int
    most: int | None
    label: str | None


class Tracker(Countdown, frozen=True, tag="tracker"):
    tracker: Public[str]
    meters: Public[tuple[TrackerReading, ...]]
    definition: TrackerDefinition

    def intervals(self) -> tuple[str, ...]:
        return self.definition.intervals()

    def values(self) -> dict[str, int]:
        return {meter.name: meter.value for meter in self.meters}


# Transitions


def ends_as(label: str) -> Callable[[Attempt[Tracker]], bool]:
    return lambda attempt: any(
        isinstance(e, TrackerMoved | TrackerRolled) and e.ending == label for e in attempt.events
    )


@lru_cache(maxsize=256)
def _lifecycle(endings: tuple[str, ...], rolls: bool) -> Lifecycle:
    moves: tuple[type[Command], ...] = (PlayMove, Roll, Advance) if rolls else (PlayMove, Advance)
    return Lifecycle.of_countdown(*(Step(moves, RUNNING, end, ends_as(end)) for end in endings), Step(moves, RUNNING))


@lru_cache(maxsize=256)
def lifecycle_of(definition: TrackerDefinition) -> Lifecycle:
    return _lifecycle(definition.endings(), definition.roll is not None)


# Decide


def start(table: TableState, command: StartTracker, _: Context) -> TrackerStarted:
    definition = answered(table.part(TrackerLibrary), command.tracker, [str(value) for value in command.values])
    meters = {meter.name: meter.shown(meter.start) for meter in definition.meters}
    return TrackerStarted(command.name, definition.name, meters, definition)


def handful(tracker: Tracker) -> Handful | None:
    return Turn(tracker.definition, tracker.values()).handful()


def decide(tracker: Tracker, command: TrackerCommand, context: Context) -> Events:
    typed = None if isinstance(command, Advance) or command.dice == () else command.dice

    def throw(due: Handful, _: str | None) -> RawRoll:
        """Physical dice stand for the first throw. Each of the service's throws is one more roll of the tracker's."""
        nths = [each.throw.nth for each in turn.thrown if each.throw.nth]
        so_far = replace(tracker, rolls=tracker.rolls + len(nths), highest_nth=max([tracker.highest_nth, *nths]))
        return context.dice.throw(so_far, due, None if turn.thrown else typed)

    turn: Turn = Turn(tracker.definition, tracker.values(), throw, strict=isinstance(command, PlayMove))
    moves: tuple[str, ...] = ()
    amount = None
    match command:
        case Roll() if not turn.handful():
            raise Refused("wrong_state", f'"{tracker.name}" has no die to roll just now.')
        case Roll():
            turn.roll()
        case PlayMove():
            move = _move(tracker, command)
            moves, amount = (move.name,), command.amount
            turn.run(move.effect, amount or 0)
        case Advance():
            moves = turn.advance(command.every)
    turn.settle()
    if typed and not turn.thrown:
        raise Refused("bad_command", "That move rolls no dice this time, so leave out `dice`.")
    return *_outcome(tracker, turn, moves, amount), *(TrackerSaid(tracker.name, say) for say in turn.said)


def _move(tracker: Tracker, command: PlayMove) -> TrackerMove:
    if not (move := tracker.definition.move(command.move)):
        names, cause = [each.name for each in tracker.definition.moves], f'has no move called "{command.move}".'
        hint = did_you_mean(command.move, names) or f" It has {listed(names) or 'only its roll'}."
        raise Refused("unknown_name", f'"{tracker.name}" {cause}{hint}')
    if move.effect.asks and command.amount is None:
        raise Refused("bad_command", f'"{move.name}" asks for an amount: give a whole number after it.')
    if not move.effect.asks and command.amount is not None:
        raise Refused("bad_command", f'"{move.name}" takes no amount: leave out the {command.amount:,}.')
    if (command.amount or 0) < 0 and any(amount == ASK for _, amount in move.effect.spend):
        raise Refused("bad_command", f'"{move.name}" spends its amount, so that cannot be below 0.')
    return move


def _outcome(tracker: Tracker, turn: Turn, moves: tuple[str, ...], amount: int | None) -> Events:
    """An event for each throw, in their order. The meters are on the roll's, or else on a last event of their own."""
    before, meters = tracker.values(), tracker.definition.meters
    now = {meter.name: meter.shown(turn.values[meter.name]) for meter in meters}
    was = {
        meter.name: meter.shown(before[meter.name]) for meter in meters if before[meter.name] != turn.values[meter.name]
    }
    outcome = moves, amount, now, was, tuple(turn.values.values()), turn.ending
    events = tuple(
        TrackerAmountRolled(tracker.name, faces, sides, nth, meter, total)
        if meter
        else TrackerRolled(tracker.name, faces, sides, nth, *outcome)
        for (faces, sides, nth), meter, total in turn.thrown
    )
    return (
        events if any(isinstance(e, TrackerRolled) for e in events) else (*events, TrackerMoved(tracker.name, *outcome))
    )


# Evolve


def initial_state(event: TrackerStarted) -> Tracker:
    definition = event.definition
    meters = _readings(definition, tuple(meter.start for meter in definition.meters))
    return Tracker(event.tracker, meters, definition, name=event.name)


def evolve(tracker: Tracker, event: TrackerMoved | TrackerRolled | TrackerAmountRolled | TrackerSaid) -> Tracker:
    return standing_at(tracker, event.values) if isinstance(event, TrackerMoved | TrackerRolled) else tracker


def standing_at(tracker: Tracker, values: tuple[int, ...]) -> Tracker:
    return replace(tracker, meters=_readings(tracker.definition, values))


def _readings(definition: TrackerDefinition, values: tuple[int, ...]) -> tuple[TrackerReading, ...]:
    return tuple(
        TrackerReading(meter.name, value, meter.min, meter.max, meter.ladder[value] if meter.ladder else None)
        for meter, value in zip(definition.meters, values, strict=True)
    )


TRACKER = CountdownMechanic(
    rank=95,
    edition=2,  # Also of the shipped definitions.
    state=Tracker,
    start_command=StartTracker,
    moves=TrackerCommand,
    events=TrackerEvent,
    lifecycle=_lifecycle((), rolls=True),
    lifecycle_for=lambda tracker: lifecycle_of(tracker.definition),
    ending=TrackerEnded,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    handful=handful,
    examples=(
        """
        track Torch "Usage die" d4      -> running
        move Torch restock              -> running
        roll Torch 2                    -> running
        roll Torch 1                    -> spent
        """,
        """
        track Ash "Death saves"         -> running
        pause Ash                       -> paused
        resume Ash                      -> running
        move Ash "first aid"            -> stable
        """,
        """
        track Crew Heat                 -> running
        move Crew other 11              -> running
        halt Crew                       -> halted
        """,
        """
        track Battle "Escalation die"   -> running
        advance                         -> running
        """,
        """
        track Scene "Chaos factor"      -> running
        roll Scene                      -> running
        """,
        """
        {"do": "define", "tracker": {"name": "Wand", "meters": {"a": {}}, "moves": {"dawn": {"add": {"a": "1d6"}}}}}
        track Sparks Wand               -> running
        move Sparks dawn                -> running
        """,
    ),
)
