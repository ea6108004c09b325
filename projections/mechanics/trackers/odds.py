"""Where one step can take a tracker. A step is an `advance` if that throws its dice, or else a roll."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, product
from math import prod

from doomclock.domain.kernel.dice import Handful, RawRoll
from doomclock.domain.kernel.values import name_key
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition, TrackerEffect
from doomclock.domain.mechanics.trackers.tracker import Tracker, standing_at
from doomclock.domain.mechanics.trackers.turn import Turn
from doomclock.projections.presentation.chance import Chance, Chances, Outcomes, too_many_ways, totals

MOST_STEPS = 2_000_000
_MOST_PARTIAL_ROLLS = 3_000
_HIGHEST_TOTAL = 2_000
_BY_HAND = ""  # In the place of an interval, for a roll that no `advance` makes.

Faces = tuple[int, ...]
Fall = tuple[float, Faces]


class _Branch(Exception):
    """The step has come to dice that it was not given. `falls` has one for each way that they can matter."""

    def __init__(self, falls: Iterable[Fall]) -> None:
        self.falls = list(falls)


def outcomes(tracker: Tracker, _: Chances) -> Outcomes:
    """Plays the step until it needs dice, and then again for each way that they can fall."""
    ways: list[tuple[float, tuple[Faces, ...]]] = [(1.0, ())]
    for share, throws in ways:
        try:
            turn = _step(tracker, throws)
        except _Branch as branch:
            ways.extend((share * chance, (*throws, faces)) for chance, faces in branch.falls)
            if len(ways) > _MOST_PARTIAL_ROLLS:
                raise too_many_ways() from None
        else:
            yield share, turn.ending or standing_at(tracker, tuple(turn.values.values()))


def _step(tracker: Tracker, throws: Sequence[Faces]) -> Turn:
    definition, given = tracker.definition, iter(throws)

    def throw(due: Handful, meter: str | None) -> RawRoll:
        if faces := next(given, None):
            return RawRoll(faces, due.sides, None)
        if meter:
            raise _Branch((chance, _faces(due, total)) for total, chance in enumerate(_totals(due)) if chance)
        if definition.roll and definition.roll.total:
            raise _Branch((chance, _faces(due, total)) for _, chance, total in _rows(turn, _totals(due)))
        raise _Branch(
            _every_order(turn, due) if _throws_dice(definition, _row_effects(definition)) else _die_by_die(turn, due)
        )

    turn: Turn = Turn(definition, tracker.values(), throw)
    if interval := _interval(definition):
        turn.advance(interval)
    else:
        turn.roll()
    turn.settle()
    return turn


def _faces(due: Handful, total: int) -> Faces:
    each, more = divmod(total, due.dice)
    return (each + 1,) * more + (each,) * (due.dice - more)


def _every_order(turn: Turn, due: Handful) -> Iterable[Fall]:
    """For rows that throw dice of their own, and so cannot be merged by their effects."""
    rows = _rows(turn, _totals(Handful(1, due.sides)))
    if len(rows) ** due.dice > _MOST_PARTIAL_ROLLS:
        raise too_many_ways()
    for order in product(rows, repeat=due.dice):
        yield prod(chance for _, chance, _ in order), tuple(face for _, _, face in order)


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
def _interval(definition: TrackerDefinition) -> str | None:
    """The interval of the step by which the tracker can end by chance. None if there is no such step."""
    own = [definition.roll.every or _BY_HAND] if definition.roll else []
    for interval in (*own, *definition.intervals()):
        effects = [
            move.effect for move in definition.moves if move.every and name_key(move.every) == name_key(interval)
        ]
        effects += [TrackerEffect(roll=True)] if interval in own else []
        for meter in (None, *definition.meters):  # In one pass, as `at` is checked.
            if meter and any(name == meter.name for effect in effects for name, _ in effect.changes):
                effects += [effect for _, effect in meter.at]
            effects += _row_effects(definition) if any(effect.roll for effect in effects) else []
        if any(effect.end for effect in effects) and _throws_dice(definition, effects):
            return interval
    return None


def _row_effects(definition: TrackerDefinition) -> list[TrackerEffect]:
    return [row.effect for row in definition.roll.rows] if definition.roll else []


def _throws_dice(definition: TrackerDefinition, effects: list[TrackerEffect]) -> bool:
    return any(effect.roll or any(definition.dice(amount) for _, amount in effect.changes) for effect in effects)


CHANCE = Chance(
    outcomes, applies=lambda tracker: _interval(tracker.definition) is not None, most_steps=MOST_STEPS, reads_table=True
)
