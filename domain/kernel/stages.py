"""Stages: labels along a countdown's way, each the GM's secret until it is reached."""

from typing import Annotated, ClassVar, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from doomclock.domain.kernel.countdown import CountdownEvent, Move
from doomclock.domain.kernel.fields import GmOnly, Public
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import MAX_TICKS, Text

# Commands


class SetStage(Move, frozen=True, tag="stage"):
    """Name a stage, secret until it is reached: at so many ticks, or with so many dice left in a pool.

    Example: stage Venom 2 Delirium
    """

    least_role: ClassVar[Role] = "gm"
    ticks: Annotated[int, Meta(ge=0, le=MAX_TICKS)]
    label: Text

    def within(self, countdown: Countdown, limit: int) -> "StageSet":
        """For a countdown that ticks up to a limit."""
        if self.ticks > limit:
            raise Refused(
                "bad_command", f'"{countdown.name}" ends at {limit} ticks, so set the stage at that or fewer.'
            )
        return StageSet(countdown.name, self.ticks, self.label)


# Events


class StageSet(CountdownEvent, frozen=True, tag="stage_set"):
    ticks: int
    label: str


class StageReached(CountdownEvent, frozen=True, tag="stage_reached"):
    """`label` is null when the countdown has gone back before its first stage."""

    label: Public[str | None]

    def milestones(self) -> tuple[str, ...]:
        return (self.label,) if self.label else ()


StageEvent = StageSet | StageReached

# State


class Stage(Struct, frozen=True, order=True, gc=False):
    ticks: int
    label: str


class Staged(Countdown, frozen=True, kw_only=True):
    """A kind with stages says only which it has passed. The table keeps them, and announces each change."""

    stages: GmOnly[tuple[Stage, ...]] = ()
    stage: Public[str | None] = None

    def passed(self) -> list[Stage]:
        """In the order in which they are reached."""
        raise NotImplementedError

    def change_of_stage(self) -> tuple[StageReached, ...]:
        due = passed[-1].label if self.stages and (passed := self.passed()) else None
        return () if due == self.stage else (StageReached(self.name, due),)


# Evolve


S = TypeVar("S", bound=Staged)


def evolve(staged: S, event: StageEvent) -> S:
    match event:
        case StageSet():
            others = (stage for stage in staged.stages if stage.ticks != event.ticks)
            return replace(staged, stages=tuple(sorted([*others, Stage(event.ticks, event.label)])))
        case StageReached():
            return replace(staged, stage=event.label)
