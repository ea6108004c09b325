"""The ways in which a tracker's roll can fall, with one roll standing for all that come to the same thing."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from doomclock.domain.kernel.countdown import Roll
from doomclock.domain.kernel.dice import Handful
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition, TrackerEffect
from doomclock.domain.mechanics.trackers.tracker import Tracker
from doomclock.domain.mechanics.trackers.turn import Turn
from doomclock.projections.presentation.chance import Chance, Chances, Outcomes, too_many_ways, totals

MOST_STEPS = 2_000_000
_MOST_PARTIAL_ROLLS = 3_000
_HIGHEST_TOTAL = 2_000

Fall = tuple[float, tuple[int, ...]]


def outcomes(tracker: Tracker, _: Chances) -> Outcomes:
    turn, roll = Turn(tracker.definition, tracker.values()), tracker.definition.roll
    if roll and (due := turn.handful()):
        for share, faces in _by_total(turn, due) if roll.total else _die_by_die(turn, due):
            yield share, Roll(tracker.name, faces)


def _by_total(turn: Turn, due: Handful) -> Iterable[Fall]:
    for _, share, total in _rows(turn, _totals(due)):
        each, more = divmod(total, due.dice)
        yield share, (each + 1,) * more + (each,) * (due.dice - more)


def _die_by_die(turn: Turn, due: Handful) -> Iterable[Fall]:
    """The order of the dice matters at a bound and to the first `end`, so rolls merge only where their effects do."""
    rows = _rows(turn, _totals(Handful(1, due.sides)))
    partial: list[tuple[Turn, float, tuple[int, ...]]] = [(turn, 1.0, ())]
    followed = 0
    for _ in range(due.dice):
        if (followed := followed + len(partial) * len(rows)) > _MOST_PARTIAL_ROLLS:
            raise too_many_ways()
        merged: dict[object, tuple[Turn, float, tuple[int, ...]]] = {}
        for so_far, held, faces in partial:
            for effect, share, face in rows:
                (after := so_far.fork()).run(effect)
                result = (*after.values.values(), *after.laps.values(), after.ending)
                _, before, example = merged.get(result, (after, 0.0, (*faces, face)))
                merged[result] = after, before + held * share, example
        partial = list(merged.values())
    return ((share, faces) for _, share, faces in partial)


def _rows(turn: Turn, chances: Sequence[float]) -> list[tuple[TrackerEffect, float, int]]:
    """Each effect that a number can have, with its chance and one such number. `chances` are by number, from 0."""
    cuts = sorted({0, len(chances), *(edge for edge in turn.edges() if 0 < edge < len(chances))})
    found: dict[TrackerEffect, tuple[float, int]] = {}
    for first, beyond in pairwise(cuts):
        if chance := sum(chances[first:beyond]):
            effect = row.effect if (row := turn.row_for(first)) else TrackerEffect()
            found[effect] = found.get(effect, (0.0, 0))[0] + chance, beyond - 1
    return [(effect, share, number) for effect, (share, number) in found.items()]


@lru_cache(maxsize=128)
def _totals(due: Handful) -> list[float]:
    if due.dice * due.sides > _HIGHEST_TOTAL:
        raise too_many_ways()
    return [0.0] * due.dice + list(totals(due.dice, range(1, due.sides + 1)).values())


@lru_cache(maxsize=256)
def _rolls_can_end(definition: TrackerDefinition) -> bool:
    """Whether a row has an `end`, or moves a meter whose `at` leads to one."""
    effects = [row.effect for row in definition.roll.rows] if definition.roll else []
    for meter in definition.meters:  # In one pass, as `at` is checked.
        if any(name == meter.name for effect in effects for name, _ in effect.changes):
            effects += [effect for _, effect in meter.at]
    return any(effect.end for effect in effects)


CHANCE = Chance(
    outcomes, applies=lambda tracker: _rolls_can_end(tracker.definition), most_steps=MOST_STEPS, reads_table=True
)
