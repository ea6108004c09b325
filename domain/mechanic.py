"""The two shapes in which a mechanic joins the table: a kind of countdown, or rules for the table as a whole."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Generic, TypeVar

from msgspec import structs

from doomclock.domain.countdown import ALWAYS_LEGAL, Start, Started, StatusChanged
from doomclock.domain.dice import Dice
from doomclock.domain.lifecycle import Lifecycle
from doomclock.domain.messages import Command, Event, Events
from doomclock.domain.refusal import Refused
from doomclock.domain.state import Countdown, Part, Table

C = TypeVar("C", bound=Countdown)


@dataclass(frozen=True)
class Kind(Generic[C]):
    """A kind of countdown. Its `decide` says what moved; its lifecycle, whether it may and whether that ends it."""

    state: type[C]
    starter: type[Start]
    events: tuple[type[Event], ...]
    lifecycle: Lifecycle
    start: Callable[[Table, Any, Dice], Started]
    decide: Callable[[C, Command, Dice], Events]
    begin: Callable[[Any], C]
    evolve: Callable[[C, Event], C]

    @property
    def commands(self) -> tuple[type[Command], ...]:
        return (self.starter, *self.lifecycle.commands)

    def move(self, countdown: C, command: Command, dice: Dice) -> Events:
        if not self.lifecycle.allows(countdown.status, type(command)):
            raise self._refusal(countdown, command)
        events = self.decide(countdown, command, dice)
        status = self.lifecycle.after(countdown.status, command, reduce(self.evolve, events, countdown))
        if status is None:
            raise self._refusal(countdown, command)
        return events if status == countdown.status else (*events, self._changes[status](countdown.name, status))

    @cached_property
    def _changes(self) -> dict[str, type[StatusChanged]]:
        return {structs.fields(event)[1].default: event for event in self.events if issubclass(event, StatusChanged)}

    def _refusal(self, countdown: C, command: Command) -> Refused:
        if type(command) in self.lifecycle.commands:
            situation = f'The status of "{countdown.name}" is {countdown.status}'
            also = (*(verb.verb() for verb in ALWAYS_LEGAL), "undo")
            return self.lifecycle.refusal(countdown.status, command, situation, also)
        verbs = ", ".join(verb.verb() for verb in self.lifecycle.commands)
        message = (
            f'"{countdown.name}" is a {countdown.kind()}, which does not take `{command.verb()}`. It takes: {verbs}.'
        )
        return Refused("wrong_kind", message)


@dataclass(frozen=True)
class Rules:
    """Commands that name no countdown, with the part of the table that they keep, if any."""

    commands: tuple[type[Command], ...]
    events: tuple[type[Event], ...]
    decide: Callable[[Table, Any], Events]
    part: type[Part] | None = None
    evolve: Callable[[Any, Any], Part] | None = None
    lifecycle: Lifecycle | None = None
