"""A mechanic's state machine, which says what is legal and what comes next. A `transitions.Machine` runs its guards."""

from collections.abc import Callable
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from msgspec import Struct
from transitions import Machine

from doomclock.domain.kernel.countdown import Halt, Pause, Resume
from doomclock.domain.kernel.messages import Command, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import PAUSED, RUNNING

S = TypeVar("S")


class Attempt(Struct, Generic[S], frozen=True, gc=False):
    """A command that has been decided but not yet accepted: its events, and the state before and after them."""

    before: S
    command: Command
    events: Events
    after: S


class Step(Struct, frozen=True):
    """A row of a transition table: in one of the `sources`, these commands lead `to` a state, or leave it as it is.

    `when` is a guard on the outcome, and the first row whose guard holds is taken.
    `only_if` is a precondition, checked before the command is decided. `otherwise` is the refusal if it fails.
    """

    commands: tuple[type[Command], ...]
    sources: tuple[str, ...]
    to: str | None = None
    when: Callable[[Attempt[Any]], bool] | None = None
    only_if: Callable[[Any, Command], bool] | None = None
    otherwise: str = ""

    def admits(self, before: object, command: Command) -> bool:
        return not self.only_if or self.only_if(before, command)

    def holds(self, attempt: Attempt[Any]) -> bool:
        return self.admits(attempt.before, attempt.command) and (not self.when or self.when(attempt))


class Lifecycle:
    """The machine for a table of steps. It starts in the first state that they name."""

    def __init__(self, *steps: Step) -> None:
        self.steps = steps
        self.states = tuple(dict.fromkeys(s for step in steps for s in (*step.sources, step.to) if s))
        self.commands = tuple(dict.fromkeys(command for step in steps for command in step.commands))
        self._steps_from = cache(
            lambda state, command: [step for step in steps if state in step.sources and command in step.commands]
        )

    @cached_property
    def _machine(self) -> Machine:
        machine = Machine(model=None, states=self.states, initial=self.states[0], auto_transitions=False)
        for step in self.steps:
            for command in step.commands:
                machine.add_transition(command.verb(), list(step.sources), step.to, conditions=step.holds)
        return machine

    @classmethod
    def of_countdown(cls, *steps: Step) -> "Lifecycle":
        """A kind's own steps, followed by `halt`, `pause` and `resume`, which every countdown has."""
        pausing = Step((Pause,), RUNNING, "paused"), Step((Resume,), PAUSED, "running")
        return cls(*steps, Step((Halt,), RUNNING, "halted"), *pausing)

    def allows(self, state: str, command: type[Command]) -> bool:
        """True if the state has a step for such commands, whatever its preconditions say."""
        return bool(self._steps_from(state, command))

    def legal(self, state: str) -> tuple[type[Command], ...]:
        return tuple(command for command in self.commands if self.allows(state, command))

    def admits(self, state: str, before: object, command: Command) -> bool:
        """True if the command may go on to be decided."""
        return any(step.admits(before, command) for step in self._steps_from(state, type(command)))

    def next_state(self, state: str, attempt: Attempt[Any]) -> str:
        """Where a command that was admitted leads."""
        first = self._steps_from(state, type(attempt.command))[0]
        if not (first.when or first.only_if):  # Firing the machine is slow, and is needed only to run guards.
            return first.to or state
        # States are immutable and the machine is shared, so it moves a scratch model in their place.
        model = SimpleNamespace(state=state)
        if not self._machine.events[attempt.command.verb()].trigger(model, attempt):
            raise TypeError(f"No step's guard holds for `{attempt.command.verb()}`: end with a step that has none.")
        return str(model.state)

    def refusal(self, state: str, command: Command, situation: str, also: tuple[str, ...] = ()) -> Refused:
        """Why a command is not admitted, and which verbs are legal instead."""
        unmet = next((step.otherwise for step in self._steps_from(state, type(command)) if step.otherwise), "")
        why = unmet or f"{situation}, so `{command.verb()}` is not legal."
        verbs = [legal.verb() for legal in self.legal(state) if legal.typed and legal is not type(command)]
        message = f"{why} Legal now: {', '.join([*verbs, *also])}."
        return Refused("wrong_state", message, plainly=unmet or f"{situation}, so that cannot be done now.")
