"""The authority on what is legal: one shared `transitions` machine per lifecycle."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from transitions import Machine

from doomclock.domain.messages import Command
from doomclock.domain.refusal import Refused


class Step(NamedTuple):
    """A row of a transition table. The first row whose guard holds is taken; no `to` means staying put."""

    commands: tuple[type[Command], ...]
    sources: tuple[str, ...]
    to: str | None = None
    when: Callable[[Any, Any], bool] | None = None
    otherwise: str = ""


class Lifecycle:
    def __init__(self, *steps: Step) -> None:
        self.steps = steps
        self.states = tuple(dict.fromkeys(s for step in steps for s in (*step.sources, step.to) if s))
        self.commands = tuple(dict.fromkeys(command for step in steps for command in step.commands))
        self._machine = Machine(model=None, states=self.states, initial=self.states[0], auto_transitions=False)
        for step in steps:
            for command in step.commands:
                self._machine.add_transition(command.verb(), list(step.sources), step.to, conditions=step.when)
        self._ways = cache(lambda state, command: self._machine.get_transitions(command.verb(), source=state))

    def allows(self, state: str, command: type[Command]) -> bool:
        return bool(self._ways(state, command))

    def legal(self, state: str) -> tuple[type[Command], ...]:
        return tuple(command for command in self.commands if self.allows(state, command))

    def after(self, state: str, command: Command, subject: object) -> str | None:
        """The state that a command leads to, or None where it is not legal. Guards see the subject and the command."""
        if not (ways := self._ways(state, type(command))):
            return None
        if not ways[0].conditions:  # Firing an event is only needed to run guards.
            return str(ways[0].dest or state)
        # States are immutable and the machine is shared, so it moves a scratch model in their place.
        model = SimpleNamespace(state=state)
        return model.state if self._machine.events[command.verb()].trigger(model, subject, command) else None

    def refusal(self, state: str, command: Command, situation: str, also: tuple[str, ...] = ()) -> Refused:
        """Why `after` found no way, and what is legal instead."""
        guarded = (
            s.otherwise for s in self.steps if s.otherwise and type(command) in s.commands and state in s.sources
        )
        why = next(guarded, f"{situation}, so `{command.verb()}` is not legal.")
        verbs = [legal.verb() for legal in self.legal(state) if legal is not type(command)]
        return Refused("wrong_state", f"{why} Legal now: {', '.join([*verbs, *also])}.")
