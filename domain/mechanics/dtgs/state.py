"""The tides as they stand, and how each event leaves them."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.state import TablePart
from doomclock.domain.mechanics.dtgs import events as ev
from doomclock.domain.mechanics.dtgs.events import Form, Lasts, Tide


class Trait(Struct, frozen=True, gc=False):
    name: str
    kind: Literal["pc", "challenge", "hindering"]
    lasts: Lasts


class Effect(Struct, frozen=True, gc=False):
    form: Form
    text: str
    lasts: Lasts


class Tides(TablePart, frozen=True, tag="tides"):
    phase: Public[str] = "idle"
    scenario: Public[str | None] = None
    event: Public[str | None] = None
    cohort: Public[tuple[str, ...]] = ()
    destiny: Public[int] = 0
    destiny_max: Public[int] = 0
    doom: Public[int] = 0
    pending_destiny: Public[int] = 0
    pending_doom: Public[int] = 0
    add_dice: Public[int] = 0
    opportunity_created: Public[bool] = False
    traits: Public[tuple[Trait, ...]] = ()
    effects: Public[tuple[Effect, ...]] = ()
    stress: Public[dict[str, int]] = field(default_factory=dict)

    def held(self, pool: Tide) -> int:
        return self.destiny if pool == "destiny" else self.doom


def evolve(before: Tides, event: ev.TidesEvent) -> Tides:
    tides = replace(before, destiny=event.destiny, doom=event.doom)
    match event:
        case ev.TraitActivated():
            return replace(tides, traits=(*tides.traits, Trait(event.trait, "pc", event.lasts)))
        case ev.ResultRead():
            pending_destiny, pending_doom = event.pending_destiny, event.pending_doom
            return replace(tides, phase=event.phase, pending_destiny=pending_destiny, pending_doom=pending_doom)
        case ev.TurnEnded():
            tides = _lapse(tides, event.lapsed)
            return replace(
                tides, phase=event.phase, pending_destiny=0, pending_doom=0, add_dice=0, opportunity_created=False
            )
        case ev.PointsGained() | ev.PointsSpent() | ev.PointsSet():
            return tides
        case ev.DiceAdded():
            return replace(tides, add_dice=event.add_dice)
        case ev.ChallengeTraitActivated():
            return replace(tides, traits=(*tides.traits, Trait(event.trait, "challenge", event.lasts)))
        case ev.OpportunityCreated():
            return replace(tides, pending_destiny=event.pending_destiny, opportunity_created=True)
        case ev.HandOfDoomPlayed(form="stress") | ev.StressSet() | ev.StressMoved():
            return replace(tides, stress=event.stress)
        case ev.HandOfDoomPlayed(form="hinder"):
            return replace(tides, traits=(*tides.traits, Trait(event.description or "", "hindering", event.lasts)))
        case ev.HandOfDoomPlayed():
            return replace(tides, effects=(*tides.effects, Effect(event.form, event.description or "", event.lasts)))
        case ev.EventStarted():
            return replace(tides, phase=event.phase, event=event.title)
        case ev.EventEnded():
            return replace(_lapse(tides, event.lapsed), phase=event.phase, event=None)
        case ev.CohortSet():
            return replace(tides, cohort=event.cohort, destiny_max=event.destiny_max, stress=event.stress)
        case ev.ScenarioStarted():
            stress = dict.fromkeys(tides.cohort, event.stress_each)
            return replace(tides, phase=event.phase, scenario=event.title, stress=stress)
        case ev.ScenarioEnded():
            kept = Tides(event.phase, cohort=tides.cohort, destiny_max=tides.destiny_max, stress=tides.stress)
            return replace(kept, destiny=event.destiny, doom=event.doom)


def _lapse(tides: Tides, lapsed: tuple[Lasts, ...]) -> Tides:
    if not (tides.traits or tides.effects):
        return tides
    traits = tuple(trait for trait in tides.traits if trait.lasts not in lapsed)
    return replace(tides, traits=traits, effects=tuple(each for each in tides.effects if each.lasts not in lapsed))
