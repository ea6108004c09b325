"""What each command costs and earns: one function a rule, in the order of play."""

from typing import TypedDict

from msgspec import Struct

from doomclock.domain.kernel.mechanic import NEXT
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.mechanics.dtgs import commands as do
from doomclock.domain.mechanics.dtgs import events as ev
from doomclock.domain.mechanics.dtgs.state import Tides

STARTING_POINTS_PER_PC = 1
MOST_DESTINY_PER_PC = 3
HAND_OF_DOOM_COST = 5
HAND_OF_DOOM_STRESS = 2
MAX_TRAITS = 200


class Reading(Struct, frozen=True):
    """A row of the cheat sheet: what one of the Cohort's dice earns."""

    faces: range
    destiny: int = 0
    destiny_per_pc: int = 0
    doom: int = 0


READINGS = {
    "botch": Reading(range(-2, 2), doom=1),
    "critical": Reading(range(7, 9), destiny=1),
    "overpowering": Reading(range(9, 10), destiny_per_pc=1, doom=1),
}


def decide(table: TableState, command: do.TidesCommand) -> Events:
    tides = table.part(Tides)
    match command:
        case do.SetCohort():
            return (set_cohort(tides, command.names),)
        case do.JoinCohort():
            return (join_cohort(tides, command),)
        case do.LeaveCohort():
            return (leave_cohort(tides, command),)
        case do.StartScenario():
            return (start_scenario(tides, command),)
        case do.StartEvent():
            return (ev.EventStarted(command.title, phase=NEXT, **_pools(tides)),)
        case do.ActivateTrait():
            return (activate_trait(tides, command),)
        case do.AddDice():
            return (add_dice(tides, command),)
        case do.CreateOpportunity():
            return (create_opportunity(tides, command),)
        case do.ActivateChallengeTrait():
            return (activate_challenge_trait(tides, command),)
        case do.ReportResult():
            return (read_result(tides, command),)
        case do.EndTurn():
            return (end_turn(tides),)
        case do.PlayHandOfDoom():
            return (hand_of_doom(tides, command),)
        case do.Gain():
            return (gain(tides, command),)
        case do.Spend():
            return (spend(tides, command),)
        case do.Override():
            return (override(tides, command),)
        case do.SetStress():
            return (set_stress(tides, command),)
        case do.EndEvent():
            return end_event(tides)
        case do.EndScenario():
            return (end_scenario(tides),)


def set_cohort(tides: Tides, names: tuple[str, ...]) -> ev.CohortSet:
    """Destiny holds at most 3 per PC. Ruling: a new Cohort keeps the pools, but for Destiny past its maximum."""
    most = MOST_DESTINY_PER_PC * len(names)
    destiny = min(tides.destiny, most)
    carried = {name_key(name): stress for name, stress in tides.stress.items()}
    stress = {name: carried.get(name_key(name), 0) for name in names}
    return ev.CohortSet(stress, names, most, lost=tides.destiny - destiny, destiny=destiny, doom=tides.doom)


def join_cohort(tides: Tides, command: do.JoinCohort) -> ev.CohortSet:
    if name_key(command.pc) in map(name_key, tides.cohort):
        raise Refused("name_taken", f'"{command.pc}" is in the Cohort already.')
    if len(tides.cohort) >= do.MAX_COHORT:
        raise Refused("too_large", f"A Cohort has at most {do.MAX_COHORT} PCs.")
    return set_cohort(tides, (*tides.cohort, command.pc))


def leave_cohort(tides: Tides, command: do.LeaveCohort) -> ev.CohortSet:
    pc = _pc(tides, command.pc)
    if len(tides.cohort) == 1:
        raise Refused("wrong_state", f'"{pc}" is the last of the Cohort. Add another PC first.')
    return set_cohort(tides, tuple(name for name in tides.cohort if name != pc))


def start_scenario(tides: Tides, command: do.StartScenario) -> ev.ScenarioStarted:
    """A Scenario starts with one Destiny and one Doom per PC, and no Stress."""
    points = STARTING_POINTS_PER_PC * len(tides.cohort)
    return ev.ScenarioStarted(command.title, stress_each=0, phase=NEXT, destiny=points, doom=points)


def activate_trait(tides: Tides, trait: do.ActivateTrait) -> ev.TraitActivated:
    """A PC's trait costs Destiny, or the player may add as much to Doom instead."""
    _require_room(tides)
    if trait.pay == "doom":
        pools = _pools(tides, doom=trait.cost)
    else:
        pools = _spend(tides, "destiny", trait.cost, trait.name, " Add `doom` to take Doom instead.")
    return ev.TraitActivated(trait.name, trait.pay, trait.cost, trait.lasts, trait.description, **pools)


def add_dice(tides: Tides, command: do.AddDice) -> ev.DiceAdded:
    """Each Destiny spent gives +1d6 for this turn."""
    pools = _spend(tides, "destiny", command.count, f"Adding {command.count}d6")
    return ev.DiceAdded(command.count, tides.add_dice + command.count, command.description, **pools)


def create_opportunity(tides: Tides, command: do.CreateOpportunity) -> ev.OpportunityCreated:
    """Its Doom comes at once, and its Destiny when the turn ends."""
    pending = tides.pending_destiny + command.destiny
    return ev.OpportunityCreated(command.doom, pending, **_pools(tides, doom=command.doom))


def activate_challenge_trait(tides: Tides, trait: do.ActivateChallengeTrait) -> ev.ChallengeTraitActivated:
    """A Challenge's trait costs the GM Doom."""
    _require_room(tides)
    pools = _spend(tides, "doom", trait.cost, trait.name)
    return ev.ChallengeTraitActivated(trait.name, trait.cost, trait.lasts, trait.description, **pools)


def read_result(tides: Tides, result: do.ReportResult) -> ev.ResultRead:
    """The dice are read one by one, and what they earn is pending. Against a Common Challenge they earn nothing."""
    read = [name for die in result.dice for name, reading in READINGS.items() if die == name or die in reading.faces]
    earning = [] if result.common else [READINGS[name] for name in read]
    destiny = sum(reading.destiny + reading.destiny_per_pc * len(tides.cohort) for reading in earning)
    return ev.ResultRead(
        result.dice,
        result.common,
        botches=read.count("botch"),
        criticals=read.count("critical"),
        overpowering=read.count("overpowering"),
        pending_destiny=tides.pending_destiny + destiny,
        pending_doom=tides.pending_doom + sum(reading.doom for reading in earning),
        phase=NEXT,
        **_pools(tides),
    )


def end_turn(tides: Tides) -> ev.TurnEnded:
    """What was pending joins the pools, and the traits that last a turn lapse."""
    destiny, doom = tides.pending_destiny, tides.pending_doom
    lost = _overflow(tides, destiny)
    return ev.TurnEnded(destiny, doom, lost, lapsed=("turn",), phase=NEXT, **_pools(tides, destiny, doom))


def hand_of_doom(tides: Tides, hand: do.PlayHandOfDoom) -> ev.HandOfDoomPlayed:
    """For 5 Doom, every PC takes 2 Stress. Ruling: its other three forms stay on the board until the Event ends."""
    pools = _spend(tides, "doom", HAND_OF_DOOM_COST, "The Hand of Doom")
    if hand.form != "stress":
        _require_room(tides)
    dealt = HAND_OF_DOOM_STRESS if hand.form == "stress" else 0
    stress = {name: held + dealt for name, held in tides.stress.items()}
    return ev.HandOfDoomPlayed(hand.form, hand.text, HAND_OF_DOOM_COST, dealt, stress, lasts="event", **pools)


def gain(tides: Tides, command: do.Gain) -> ev.PointsGained:
    """Other traits add to either pool. Destiny past its maximum is lost, and Doom has no maximum."""
    lost = _overflow(tides, command.points) if command.pool == "destiny" else 0
    pools = _pools(tides, **{command.pool: command.points})
    return ev.PointsGained(command.pool, command.points, lost, command.reason, **pools)


def spend(tides: Tides, command: do.Spend) -> ev.PointsSpent:
    """Other traits and rules cost Destiny or Doom."""
    pools = _spend(tides, command.pool, command.points, "That")
    return ev.PointsSpent(command.pool, command.points, command.reason, **pools)


def override(tides: Tides, command: do.Override) -> ev.PointsSet:
    """No rule of the game: the GM's own correction, within Destiny's maximum."""
    was = tides.held(command.pool)
    return ev.PointsSet(command.pool, was, command.reason, **_pools(tides, **{command.pool: command.points - was}))


def set_stress(tides: Tides, command: do.SetStress) -> ev.StressSet | ev.StressMoved:
    """Stress is taken and healed, but never below 0. Setting it is the GM's own correction."""
    pc = _pc(tides, command.pc)
    was = tides.stress[pc]
    if isinstance(command.points, int):
        return ev.StressSet(pc, was, {**tides.stress, pc: command.points}, **_pools(tides))
    if (now := max(was + int(command.points), 0)) == was:
        raise Refused("not_enough", f"{pc} has no Stress to lose.")
    return ev.StressMoved(pc, was, {**tides.stress, pc: now}, **_pools(tides))


def end_event(tides: Tides) -> Events:
    """The turn ends first. Then only the traits that last the Scenario stay."""
    turn = end_turn(tides)
    return turn, ev.EventEnded(tides.event, lapsed=("turn", "event"), phase=NEXT, destiny=turn.destiny, doom=turn.doom)


def end_scenario(tides: Tides) -> ev.ScenarioEnded:
    """Both pools are emptied."""
    return ev.ScenarioEnded(tides.scenario, tides.destiny, tides.doom, phase=NEXT, destiny=0, doom=0)


class Pools(TypedDict):
    destiny: int
    doom: int


def _pools(tides: Tides, destiny: int = 0, doom: int = 0) -> Pools:
    """Both pools after so much is added to each."""
    return {"destiny": min(tides.destiny + destiny, tides.destiny_max), "doom": tides.doom + doom}


def _pc(tides: Tides, typed: str) -> str:
    pc = next((name for name in tides.cohort if name_key(name) == name_key(typed)), None)
    if pc is None:
        raise Refused("unknown_name", f'"{typed}" is not in the Cohort.{did_you_mean(typed, tides.cohort)}')
    return pc


def _overflow(tides: Tides, destiny: int) -> int:
    return max(0, tides.destiny + destiny - tides.destiny_max)


def _spend(tides: Tides, pool: ev.Tide, cost: int, what: str, way: str = "") -> Pools:
    """What is pending cannot be spent."""
    held, pending = tides.held(pool), tides.pending_destiny if pool == "destiny" else tides.pending_doom
    if cost > held:
        waiting = f" The {pending:,} pending cannot be spent until the turn ends." if pending else ""
        cause = f"{what} costs {cost:,} {pool.title()}, and the pool has {held:,}.{waiting}"
        raise Refused("not_enough", cause + way, plainly=cause)
    return _pools(tides, **{pool: -cost})


def _require_room(tides: Tides) -> None:
    if len(tides.traits) + len(tides.effects) >= MAX_TRAITS:
        raise Refused("too_large", f"At most {MAX_TRAITS} traits can be active: end the turn or the Event first.")
