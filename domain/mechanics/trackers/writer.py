"""Turns a definition back into a document that `reader` reads as the same definition."""

from typing import Any

from doomclock.domain.kernel.values import MAX_DICE
from doomclock.domain.mechanics.trackers.definition import (
    ASK,
    Amount,
    TrackerDefinition,
    TrackerEffect,
    TrackerMeter,
    TrackerRoll,
    TrackerRow,
)

Document = dict[str, Any]
_Meters = dict[str, TrackerMeter]


def written(definition: TrackerDefinition) -> Document:
    meters = {meter.name: meter for meter in definition.meters}
    moves = {
        move.name: _effect(move.effect, meters) | _given(every=move.every, players=move.players)
        for move in definition.moves
    }
    roll = definition.roll and _roll(definition.roll, meters)
    return _given(
        name=definition.name, meters={n: _meter(m, meters) for n, m in meters.items()}, roll=roll, moves=moves
    )


def _meter(meter: TrackerMeter, meters: _Meters) -> Document:
    bounds: Document = {"ladder": list(meter.ladder)} if meter.ladder else {"min": meter.min or None, "max": meter.max}
    keys = bounds | {"start": _label(meter, meter.start)} | {str(key): ASK for key in meter.asks}
    marks = {str(_label(meter, place)): _effect(effect, meters) for place, effect in meter.at}
    return _given(**keys, wrap=meter.wrap, at=marks)


def _roll(roll: TrackerRoll, meters: _Meters) -> Document:
    return _given(
        die=roll.die if isinstance(roll.die, str) else f"d{roll.die}",
        count=None if roll.count == 1 else roll.count,
        at_least=roll.at_least or None,
        at_most=None if roll.at_most == MAX_DICE else roll.at_most,
        total=roll.total,
        every=roll.every,
        rows=[_row(row, meters) for row in roll.rows],
    )


def _row(row: TrackerRow, meters: _Meters) -> Document:
    on = [first if first == last else f"{first}-{last}" for first, last in row.on]
    return _given(on=on, over=row.over, under=row.under) | _effect(row.effect, meters)


def _effect(effect: TrackerEffect, meters: _Meters) -> Document:
    set_ = {name: _label(meters[name], amount) for name, amount in effect.set}
    return _given(
        spend=dict(effect.spend), add=dict(effect.add), roll=effect.roll, set=set_, say=effect.say, end=effect.end
    )


def _label(meter: TrackerMeter, value: Amount) -> Amount:
    """A ladder's rung is written as its label, unless an earlier rung has that label too."""
    on_ladder = isinstance(value, int) and 0 <= value < len(meter.ladder) and meter.rung(meter.ladder[value]) == value
    return meter.ladder[int(value)] if on_ladder else value


def _given(**keys: Any) -> Document:
    """Without the keys that are missing, false or empty. A 0 stays."""
    return {key: value for key, value in keys.items() if value or type(value) is int}
