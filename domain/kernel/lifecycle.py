"""The authority on what is legal and what comes next: one shared `transitions` machine per lifecycle."""

from collections.abc import Callable
from functools import cache, cached_property, reduce
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from msgspec import Struct
from transitions import Machine

from doomclock.domain.kernel.countdown import Halt, Pause, Resume
from doomclock.domain.kernel.messages import Command, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import RUNNING

S = TypeVar("S")


class Attempt(Generic[S]):
    """What every guard is shown: a command, and the state before and after it.

    The command is decided only once `after` is asked for, so a guard that rules it out beforehand refuses it first.
    """

    def __init__(
        self, before: S, command: Command, decide: Callable[[], Events], evolve: Callable[[S, Any], S]
    ) -> None:
        self.before = before
        self.command = command
        self._decide = decide
        self._evolve = evolve
        self._events: Events | None = None
        self._after: S | None = None

    @property
    def events(self) -> Events:
        if self._events is None:
            self._events = self._decide()
        return self._events

    @property
    def after(self) -> S:
        if self._after is None:
            self._after = reduce(self._evolve, self.events, self.before)
        return self._after


class Step(Struct, frozen=True):
    """A row of a transition table. The first row whose guard holds is taken; no `to` means staying put."""

    commands: tuple[type[Command], ...]
    sources: tuple[str, ...]
    to: str | None = None
    when: Callable[[Attempt[Any]], bool] | None = None
    otherwise: str = ""


class Lifecycle:
    """The first state that is named is the one in which it starts."""

    def __init__(self, *steps: Step) -> None:
        self.steps = steps
        self.states = tuple(dict.fromkeys(s for step in steps for s in (*step.sources, step.to) if s))
        self.commands = tuple(dict.fromkeys(command for step in steps for command in step.commands))
        self._ways = cache(lambda state, command: self._machine.get_transitions(command.verb(), source=state))

    @cached_property
    def _machine(self) -> Machine:
        machine = Machine(model=None, states=self.states, initial=self.states[0], auto_transitions=False)
        for step in self.steps:
            for command in step.commands:
                machine.add_transition(command.verb(), list(step.sources), step.to, conditions=step.when)
        return machine

    @classmethod
    def of_countdown(cls, *steps: Step) -> "Lifecycle":
        """A kind's own rows, with those that every countdown has."""
        pausing = Step((Pause,), RUNNING, "paused"), Step((Resume,), ("paused",), "running")
        return cls(*steps, Step((Halt,), RUNNING, "halted"), *pausing)

    def allows(self, state: str, command: type[Command]) -> bool:
        return bool(self._ways(state, command))

    def legal(self, state: str) -> tuple[type[Command], ...]:
        return tuple(command for command in self.commands if self.allows(state, command))

    def next_state(self, state: str, attempt: Attempt[Any]) -> str | None:
        """Where an attempt leads, or None if it is not legal."""
        if not (ways := self._ways(state, type(attempt.command))):
            return None
        if not ways[0].conditions:  # Firing an event is only needed to run guards.
            return str(ways[0].dest or state)
        # States are immutable and the machine is shared, so it moves a scratch model in their place.
        model = SimpleNamespace(state=state)
        return model.state if self._machine.events[attempt.command.verb()].trigger(model, attempt) else None

    def refusal(self, state: str, command: Command, situation: str, also: tuple[str, ...] = ()) -> Refused:
        """Why `next_state` found no way, and what is legal instead."""
        rows = (step for step in self.steps if type(command) in step.commands and state in step.sources)
        guarded = next((step.otherwise for step in rows if step.otherwise), "")
        why = guarded or f"{situation}, so `{command.verb()}` is not legal."
        verbs = [legal.verb() for legal in self.legal(state) if legal is not type(command)]
        message = f"{why} Legal now: {', '.join([*verbs, *also])}."
        return Refused("wrong_state", message, plainly=guarded or f"{situation}, so that cannot be done now.")
