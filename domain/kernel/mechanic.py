"""A mechanic is one game rule as a bundle: its commands, events, state, lifecycle, `decide` and `evolve`.

`play` runs one command in three steps. The lifecycle admits or refuses it, `decide` gives its events, and the lifecycle
picks the next state from what those events lead to.
"""

from collections.abc import Callable, Mapping
from functools import cached_property, reduce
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

StructUnion = type | UnionType | None
"""A closed union of structs, such as `Tick | Roll`. The same alias annotates `decide`, so mypy checks every case."""

NEXT = ""
"""A placeholder that `decide` gives as an event's `phase`. `play` replaces it with the lifecycle's next state."""


def members(union: StructUnion) -> tuple[Any, ...]:
    return get_args(union) or ((union,) if union else ())


_STAGE_EVENTS = frozenset(members(StageEvent))


class Mechanic(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """What both sorts of mechanic have. `edition` rises when a rule is corrected, and `rank` is its place in menus.

    `examples` are short games, a command a line, with ` -> ` and the state that each should lead to. The conformance
    suite plays them, and wants every row of the lifecycle and every event among them.
    """

    events: StructUnion
    edition: int = 1
    rank: int = 100
    examples: tuple[str, ...] = ()


class CountdownMechanic(Mechanic, Generic[C], frozen=True, kw_only=True):
    """A kind of countdown. A command of its lifecycle that is not among its `moves` only changes the status.

    `start_command` is the command that starts one, `start` decides its first event, and `initial_state` makes the
    first state from that event. `decide` and `evolve` do the same for each of its `moves`.

    A kind that rolls gives the `handful` that its next roll takes, and has odds by that alone. One whose states differ
    from countdown to countdown gives `lifecycle_for`, and an `ending` for the states that have no event of their own.
    `words` are the values that it gives to the `KindWord` fields of shared commands, by command and field.
    """

    state: type[C]
    start_command: type[Start]
    moves: StructUnion
    lifecycle: Lifecycle
    start: Callable[[TableState, Any, Context], Started]
    decide: Callable[[C, Any, Context], Events]
    initial_state: Callable[[Any], C]
    evolve: Callable[[C, Any], C]
    handful: Callable[[C], Handful | None] = lambda countdown: None
    lifecycle_for: Callable[[C], Lifecycle] | None = None
    ending: type[StatusChanged] = StatusChanged
    words: Mapping[type[Command], Mapping[str, tuple[str, ...]]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.state.kind()

    @cached_property
    def all_commands(self) -> tuple[type[Command], ...]:
        return (self.start_command, *(command for command in self.lifecycle.commands if command.typed))

    def lifecycle_of(self, countdown: C) -> Lifecycle:
        return self.lifecycle_for(countdown) if self.lifecycle_for else self.lifecycle

    def open(self, table: TableState, command: Start, context: Context) -> Started:
        """The kind's first event, with the fields that every start has."""
        started = self.start(table, command, context)
        return replace(started, visibility=command.visibility, owner=command.owner, origin=context.dice.origin)

    def play(self, countdown: C, command: Command, context: Context) -> Events:
        lifecycle = self.lifecycle_of(countdown)
        if not lifecycle.admits(countdown.status, countdown, command):
            raise self._refusal(countdown, command)

        events = self.decide(countdown, command, context) if type(command) in self._moves else ()
        after = reduce(self.apply, events, countdown)
        status = lifecycle.next_state(countdown.status, Attempt(countdown, command, events, after))

        if isinstance(after, Staged):
            events += after.change_of_stage(events)
        if status != countdown.status:
            events += (self._status_events.get(status, self.ending)(countdown.name, status),)
        return events

    def apply(self, countdown: C, event: Any) -> C:
        """The kind's `evolve`, with the bookkeeping that all kinds share: stages, and the count of rolls."""
        if type(event) in _STAGE_EVENTS and isinstance(countdown, Staged):
            return stages.evolve(countdown, event)
        moved = self.evolve(countdown, event)
        if nth := getattr(event, "nth", None):  # Only a roll by the service has one.
            return replace(moved, rolls=moved.rolls + 1, highest_nth=max(moved.highest_nth, nth))
        return moved

    @cached_property
    def _moves(self) -> frozenset[type[Command]]:
        return frozenset(members(self.moves))

    @cached_property
    def _status_events(self) -> dict[str, type[StatusChanged]]:
        changes = (Halted, Paused, Resumed, *(each for each in members(self.events) if issubclass(each, StatusChanged)))
        return {each.default: event for event in changes for each in structs.fields(event) if each.name == "status"}

    def _refusal(self, countdown: C, command: Command) -> Refused:
        lifecycle = self.lifecycle_of(countdown)
        if type(command) in lifecycle.commands:
            situation = f'The status of "{countdown.name}" is {countdown.status}'
            also = (*(verb.verb() for verb in ALWAYS_LEGAL), "undo")
            return lifecycle.refusal(countdown.status, command, situation, also)
        cause = f'"{countdown.name}" is a {self.name}, which does not take `{command.verb()}`.'
        verbs = ", ".join(verb.verb() for verb in lifecycle.commands if verb.typed)
        return Refused("wrong_kind", f"{cause} It takes: {verbs}.", plainly=cause)


class TableMechanic(Mechanic, frozen=True, kw_only=True):
    """A mechanic whose commands name no countdown. Its state, if it has any, is one `part` of the table.

    A part with phases has a `lifecycle`, and `situations` to describe each phase in a refusal.
    """

    name: str
    commands: StructUnion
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
        if not self.lifecycle.admits(part.phase, part, command):
            situation = self.situations.get(part.phase, f"The phase is {part.phase}")
            raise self.lifecycle.refusal(part.phase, command, situation)

        events = self.decide(table, command)
        after = reduce(self._apply, events, part)
        phase = self.lifecycle.next_state(part.phase, Attempt(part, command, events, after))

        if any(getattr(event, "phase", None) == NEXT for event in events):
            return tuple(replace(e, phase=phase) if getattr(e, "phase", None) == NEXT else e for e in events)
        if phase != part.phase:
            raise TypeError(f"`{command.verb()}` leads to the phase {phase}, and none of its events has `phase=NEXT`.")
        return events

    def _apply(self, part: TablePart, event: Event) -> TablePart:
        return self.evolve(part, event) if self.evolve and type(event) in members(self.events) else part
