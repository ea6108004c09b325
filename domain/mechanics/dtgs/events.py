"""What happens to Destiny and Doom. `destiny` and `doom` are always the pools as the event leaves them.

A default is what the event meant in the first release, which did not record that field. It must never change.
"""

from typing import Literal

from msgspec import UNSET, UnsetType

from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.messages import Event

Tide = Literal["destiny", "doom"]
Lasts = Literal["turn", "event", "scenario"]
Form = Literal["stress", "modify", "hinder", "challenge"]


class _PoolsEvent(Event, frozen=True, kw_only=True):
    destiny: Public[int]
    doom: Public[int]


class _PhaseEvent(_PoolsEvent, frozen=True, kw_only=True):
    phase: Public[str]


class CohortSet(_PoolsEvent, frozen=True, tag="cohort_set"):
    stress: Public[dict[str, int]]
    cohort: Public[tuple[str, ...]]
    destiny_max: Public[int]
    lost: Public[int]


class ScenarioStarted(_PhaseEvent, frozen=True, tag="scenario_started"):
    title: Public[str | None]
    stress_each: int = 0


class ScenarioEnded(_PhaseEvent, frozen=True, tag="scenario_ended"):
    title: Public[str | None]
    destiny_left: Public[int]
    doom_left: Public[int]


class EventStarted(_PhaseEvent, frozen=True, tag="event_started"):
    title: Public[str | None]


class EventEnded(_PhaseEvent, frozen=True, tag="event_ended"):
    title: Public[str | None]
    lapsed: tuple[Lasts, ...] = ("turn", "event")


class TurnEnded(_PhaseEvent, frozen=True, tag="turn_ended"):
    destiny_earned: Public[int]
    doom_earned: Public[int]
    lost: Public[int]
    lapsed: tuple[Lasts, ...] = ("turn",)


class TraitActivated(_PoolsEvent, frozen=True, tag="trait_activated"):
    trait: Public[str]
    pay: Public[Tide]
    cost: Public[int]
    lasts: Public[Lasts]
    description: Public[str | UnsetType] = UNSET


class ChallengeTraitActivated(_PoolsEvent, frozen=True, tag="challenge_trait_activated"):
    trait: Public[str]
    cost: Public[int]
    lasts: Public[Lasts]
    description: Public[str | UnsetType] = UNSET


class DiceAdded(_PoolsEvent, frozen=True, tag="dice_added"):
    count: Public[int]
    add_dice: Public[int]
    description: Public[str | UnsetType] = UNSET


class ResultRead(_PhaseEvent, frozen=True, tag="result_read"):
    dice: Public[tuple[int | str, ...]]
    common: Public[bool]
    botches: Public[int]
    criticals: Public[int]
    overpowering: Public[int]
    pending_destiny: Public[int]
    pending_doom: Public[int]


class OpportunityCreated(_PoolsEvent, frozen=True, tag="opportunity_created"):
    doom_added: Public[int]
    pending_destiny: Public[int]


class PointsGained(_PoolsEvent, frozen=True, tag="points_gained"):
    pool: Public[Tide]
    points: Public[int]
    lost: Public[int]
    reason: Public[str | None]


class PointsSpent(_PoolsEvent, frozen=True, tag="points_spent"):
    pool: Public[Tide]
    points: Public[int]
    reason: Public[str | None]


class PointsSet(_PoolsEvent, frozen=True, tag="points_set"):
    pool: Public[Tide]
    was: Public[int]
    reason: Public[str | None]


class HandOfDoomPlayed(_PoolsEvent, frozen=True, tag="hand_of_doom_played"):
    """`stress_dealt` is what each PC took, and `stress` what each now has."""

    form: Public[Form]
    description: Public[str | None]
    cost: Public[int]
    stress_dealt: Public[int]
    stress: Public[dict[str, int]]
    lasts: Lasts = "event"


class StressSet(_PoolsEvent, frozen=True, tag="stress_set"):
    pc: Public[str]
    was: Public[int]
    stress: Public[dict[str, int]]


class StressMoved(_PoolsEvent, frozen=True, tag="stress_moved"):
    pc: Public[str]
    was: Public[int]
    stress: Public[dict[str, int]]


TidesEvent = (
    CohortSet
    | ScenarioStarted
    | ScenarioEnded
    | EventStarted
    | EventEnded
    | TurnEnded
    | TraitActivated
    | ChallengeTraitActivated
    | DiceAdded
    | ResultRead
    | OpportunityCreated
    | PointsGained
    | PointsSpent
    | PointsSet
    | HandOfDoomPlayed
    | StressSet
    | StressMoved
)
