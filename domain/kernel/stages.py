"""Stages: labels along a countdown's way, each the GM's secret until it is reached."""

from typing import Annotated, ClassVar, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from doomclock.domain.kernel.countdown import CountdownEvent, Move
from doomclock.domain.kernel.durations import Duration
from doomclock.domain.kernel.fields import GmOnly, Public
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import MAX_TICKS, Text

# Commands


class SetStage(Move, frozen=True, tag="stage"):
    """Name a stage, secret until it is reached: at so many ticks, or with so many dice or so much time left.

    Example: stage Venom 2 Delirium
    """

    least_role: ClassVar[Role] = "gm"
    ticks: Annotated[int, Meta(ge=0, le=MAX_TICKS)] | Duration
    label: Text

    def within(self, countdown: "Staged", limit: int) -> "StageSet":
        """The event, for a kind whose stages lie at a number from 0 to `limit`."""
        if isinstance(self.ticks, str) or self.ticks > limit:
            way = f"give a number from 0 to {limit:,}"
            raise Refused("bad_command", f'"{countdown.name}" cannot have a stage at {self.ticks}: {way}.')
        return countdown.stage_set(self.ticks, self.label)


# Events


class StageSet(CountdownEvent, frozen=True, tag="stage_set"):
    """`was` is the label that this one replaces, if no other stage has it."""

    ticks: int
    label: str
    was: str | UnsetType = UNSET


class StageReached(CountdownEvent, frozen=True, tag="stage_reached"):
    """`label` is null when the countdown has gone back before its first stage.

    It is `relabelled` if the countdown was at this stage already, under another label.
    """

    label: Public[str | None]
    relabelled: bool | UnsetType = UNSET

    def milestones(self) -> tuple[str, ...]:
        return (self.label,) if self.label and not self.relabelled else ()


StageEvent = StageSet | StageReached

# State


class Stage(Struct, frozen=True, order=True, gc=False):
    ticks: int
    label: str


class Staged(Countdown, frozen=True, kw_only=True):
    """The state of a kind that has stages. The kind says which it has `passed`, and shared code does the rest."""

    stages: GmOnly[tuple[Stage, ...]] = ()
    stage: Public[str | None] = None

    def passed(self) -> list[Stage]:
        """The stages that it has reached, in the order of reaching them."""
        raise NotImplementedError

    def position(self, ticks: int) -> str:
        """Where a stage lies, in words."""
        return f"at {ticks:,}"

    def stage_set(self, ticks: int, label: str) -> StageSet:
        was = next((stage.label for stage in self.stages if stage.ticks == ticks), label)
        kept = was == label or any(stage.label == was and stage.ticks != ticks for stage in self.stages)
        return StageSet(self.name, ticks, label, UNSET if kept else was)

    def change_of_stage(self, events: Events) -> tuple[StageReached, ...]:
        """The event that says so, if `events` have left it at another stage than it was at."""
        label = passed[-1].label if self.stages and (passed := self.passed()) else None
        if label == self.stage:
            return ()
        relabelled = any(isinstance(event, StageSet) and event.was == self.stage for event in events)
        return (StageReached(self.name, label, relabelled or UNSET),)


# Evolve


S = TypeVar("S", bound=Staged)


def evolve(staged: S, event: StageEvent) -> S:
    match event:
        case StageSet():
            others = (stage for stage in staged.stages if stage.ticks != event.ticks)
            return replace(staged, stages=tuple(sorted([*others, Stage(event.ticks, event.label)])))
        case StageReached():
            return replace(staged, stage=event.label)
