"""A mechanic is one bundle, in one of two shapes: a kind of countdown, or rules for the table as a whole.

In both, `decide` says what a command moved, and the lifecycle says whether it may and what state comes next.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from types import UnionType
from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct, field, structs
from msgspec.structs import replace

from doomclock.domain.kernel import stages
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, Halted, Paused, Resumed, Start, Started, StatusChanged
from doomclock.domain.kernel.dice import Handful
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import Staged, StageEvent
from doomclock.domain.kernel.state import Countdown, TablePart, TableState

C = TypeVar("C", bound=Countdown)

Union = type | UnionType | None
"""A closed union of structs, such as `Tick | Roll`. The same alias annotates `decide`, so mypy checks every case."""

NEXT = ""
"""Stands for an event's `phase` in `decide`. The lifecycle's destination takes its place."""


def members(union: Union) -> tuple[Any, ...]:
    return get_args(union) or ((union,) if union else ())


_STAGE_EVENTS = frozenset(members(StageEvent))


class Mechanic(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """`version` rises when one of its rules is corrected, and `rank` is its place in menus.

    `examples` are short games, a command a line, with ` -> ` and the state that each should lead to. The conformance
    suite plays them, and wants every row of the lifecycle and every event among them.
    """

    events: Union
    version: int = 1
    rank: int = 100
    examples: tuple[str, ...] = ()


class CountdownMechanic(Mechanic, Generic[C], frozen=True, kw_only=True):
    """A kind of countdown. A command of its lifecycle that is not among its `moves` only changes the status.

    A kind that rolls gives the `handful` that its next roll takes, and has odds by that alone. One whose states differ
    from countdown to countdown gives `lifecycle_for`, and an `ending` for the states that have no event of their own.
    """

    state: type[C]
    starter: type[Start]
    moves: Union
    lifecycle: Lifecycle
    start: Callable[[TableState, Any, Context], Started]
    decide: Callable[[C, Any, Context], Events]
    begin: Callable[[Any], C]
    evolve: Callable[[C, Any], C]
    handful: Callable[[C], Handful | None] = lambda countdown: None
    lifecycle_for: Callable[[C], Lifecycle] | None = None
    ending: type[StatusChanged] = StatusChanged

    @property
    def name(self) -> str:
        return self.state.kind()

    @cached_property
    def all_commands(self) -> tuple[type[Command], ...]:
        return (self.starter, *self.lifecycle.commands)

    def lifecycle_of(self, countdown: C) -> Lifecycle:
        return self.lifecycle_for(countdown) if self.lifecycle_for else self.lifecycle

    def open(self, table: TableState, command: Start, context: Context) -> Started:
        started = self.start(table, command, context)
        return replace(started, visibility=command.visibility, owner=command.owner, origin=context.dice.origin)

    def play(self, countdown: C, command: Command, context: Context) -> Events:
        moves = type(command) in self._moves
        attempt = Attempt(
            countdown, command, lambda: self.decide(countdown, command, context) if moves else (), self.after
        )
        status = self.lifecycle_of(countdown).next_state(countdown.status, attempt)
        if status is None:
            raise self._refusal(countdown, command)
        events = attempt.events + (after.change_of_stage() if isinstance(after := attempt.after, Staged) else ())
        if status == countdown.status:
            return events
        return (*events, self._status_events.get(status, self.ending)(countdown.name, status))

    def after(self, countdown: C, event: Any) -> C:
        """A countdown after one of its moves' events. Its stages and its count of rolls are kept for it."""
        if type(event) in _STAGE_EVENTS and isinstance(countdown, Staged):
            return stages.evolve(countdown, event)
        moved = self.evolve(countdown, event)
        if nth := getattr(event, "nth", None):
            return replace(moved, rolls=moved.rolls + 1, highest_nth=max(moved.highest_nth, nth))
        return moved

    @cached_property
    def _moves(self) -> frozenset[type[Command]]:
        return frozenset(members(self.moves))

    @cached_property
    def _status_events(self) -> dict[str, type[StatusChanged]]:
        changes = (Halted, Paused, Resumed, *(each for each in members(self.events) if issubclass(each, StatusChanged)))
        return {structs.fields(event)[1].default: event for event in changes}

    def _refusal(self, countdown: C, command: Command) -> Refused:
        lifecycle = self.lifecycle_of(countdown)
        if type(command) in lifecycle.commands:
            situation = f'The status of "{countdown.name}" is {countdown.status}'
            also = (*(verb.verb() for verb in ALWAYS_LEGAL), "undo")
            return lifecycle.refusal(countdown.status, command, situation, also)
        cause = f'"{countdown.name}" is a {self.name}, which does not take `{command.verb()}`.'
        verbs = ", ".join(verb.verb() for verb in lifecycle.commands)
        return Refused("wrong_kind", f"{cause} It takes: {verbs}.", plainly=cause)


class TableMechanic(Mechanic, frozen=True, kw_only=True):
    """Commands that name no countdown, with the `part` of the table that they keep, if any.

    A part with phases has a `lifecycle`, and `situations` to say each phase in a refusal.
    """

    name: str
    commands: Union
    decide: Callable[[TableState, Any], Events]
    part: type[TablePart] = TablePart
    evolve: Callable[[Any, Any], TablePart] | None = None
    lifecycle: Lifecycle | None = None
    situations: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def all_commands(self) -> tuple[type[Command], ...]:
        return self.lifecycle.commands if self.lifecycle else members(self.commands)

    def play(self, table: TableState, command: Command) -> Events:
        if not self.lifecycle:
            return self.decide(table, command)
        part = table.part(self.part)
        attempt = Attempt(part, command, lambda: self.decide(table, command), self._after)
        phase = self.lifecycle.next_state(part.phase, attempt)
        if phase is None:
            situation = self.situations.get(part.phase, f"The phase is {part.phase}")
            raise self.lifecycle.refusal(part.phase, command, situation)
        events = attempt.events
        if any(getattr(event, "phase", None) == NEXT for event in events):
            return tuple(replace(e, phase=phase) if getattr(e, "phase", None) == NEXT else e for e in events)
        if phase != part.phase:
            raise TypeError(f"`{command.verb()}` leads to the phase {phase}, and none of its events has `phase=NEXT`.")
        return events

    def _after(self, part: TablePart, event: Event) -> TablePart:
        return self.evolve(part, event) if self.evolve and type(event) in members(self.events) else part
