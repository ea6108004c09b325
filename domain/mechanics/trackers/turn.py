"""What one command does to a tracker: its effects in order, at most one roll, and then each meter's `at`."""

from collections.abc import Callable, Iterator
from copy import copy

from doomclock.domain.kernel.dice import Handful, Throw
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import clamp
from doomclock.domain.mechanics.trackers.definition import (
    ASK,
    Amount,
    Changes,
    TrackerDefinition,
    TrackerEffect,
    TrackerMeter,
    TrackerRow,
    sides_of,
)

MAX_LAPS = 1_000


class Turn:
    """Works on its own copy of the meters. `throw` is how it comes by dice, if an effect calls for them.

    Time passing and fallen dice cannot be refused, so then a `spend` takes what there is. Otherwise it is `strict`.
    """

    def __init__(
        self,
        definition: TrackerDefinition,
        values: dict[str, int],
        throw: Callable[[Handful], Throw] | None = None,
        strict: bool = False,
    ) -> None:
        self.values = dict(values)
        self.laps = dict.fromkeys(values, 0)
        self.said: tuple[str, ...] = ()
        self.ending: str | None = None
        self.thrown: Throw | None = None
        self._before = values
        self._meters = {meter.name: meter for meter in definition.meters}
        self._roll = definition.roll
        self._throw = throw
        self._strict = strict

    def fork(self) -> "Turn":
        other = copy(self)
        other.values, other.laps = dict(self.values), dict(self.laps)
        return other

    def run(self, effect: TrackerEffect, answer: int = 0) -> None:
        spend, add, set_ = (self._read(changes, answer) for changes in (effect.spend, effect.add, effect.set))
        if self._strict and (short := self.shortfall(effect, answer)):
            raise Refused("not_enough", short)
        for name, amount in spend:
            self._put(self._meters[name], self.values[name] - max(amount, 0))
        for name, amount in add:
            self._put(self._meters[name], self.values[name] + amount)
        if effect.roll:
            self.roll()
        for name, amount in set_:
            self._put(self._meters[name], min(amount, self._meters[name].top))
        if effect.say and effect.say not in self.said:
            self.said += (effect.say,)
        self.ending = self.ending or effect.end

    def shortfall(self, effect: TrackerEffect, answer: int = 0) -> str:
        """Why the effect cannot be paid for, if it cannot."""
        for name, amount in self._read(effect.spend, answer):
            if amount > (spare := self.values[name] - self._meters[name].min):
                return f"That takes {amount:,} from {name}, which has {spare:,} to spend."
        return ""

    def handful(self) -> Handful | None:
        """None if there is no die to roll: an empty pool, or a ladder on a rung that is not a die."""
        if not (roll := self._roll):
            return None
        die = roll.die
        sides = die if isinstance(die, int) else sides_of(self._meters[die].ladder[self.values[die]])
        dice = clamp(self._value(roll.count), roll.at_least, roll.at_most)
        return Handful(dice, sides) if dice and sides else None

    def row_for(self, face: int) -> TrackerRow | None:
        for row in self._roll.rows if self._roll else ():
            if (
                (not row.on or any(first <= face <= last for first, last in row.on))
                and (row.over is None or face > self._value(row.over))
                and (row.under is None or face < self._value(row.under))
            ):
                return row
        return None

    def edges(self) -> Iterator[int]:
        """The numbers at which `row_for` can differ from the number below."""
        for row in self._roll.rows if self._roll else ():
            yield from (edge for first, last in row.on for edge in (first, last + 1))
            yield from (self._value(at) + past for at, past in ((row.over, 1), (row.under, 0)) if at is not None)

    def roll(self) -> None:
        if self.thrown or not (self._roll and self._throw and (handful := self.handful())):
            return
        self.thrown, self._strict = self._throw(handful), False
        faces = (sum(self.thrown.faces),) if self._roll.total else self.thrown.faces
        # Every die finds its row before any row is run, because they all fell at once.
        for row in [row for face in faces if (row := self.row_for(face))]:
            self.run(row.effect)

    def settle(self) -> None:
        """Each meter is looked at once, so two that move each other still come to rest."""
        for name, meter in self._meters.items():
            value, laps = self.values[name], self.laps[name]
            changed = value != self._before[name] or laps > 0
            if laps > MAX_LAPS:
                raise Refused("too_large", f"A meter goes round at most {MAX_LAPS:,} times in one command.")
            for place, effect in meter.at:
                for _ in range(laps if meter.wrap and place == "max" else changed and value == meter.place(place)):
                    self.run(effect)

    def _put(self, meter: TrackerMeter, value: int) -> None:
        if meter.wrap and value > meter.min:
            laps, excess = divmod(value - meter.min, meter.lap)
            self.laps[meter.name] += laps
            value = meter.min + excess
        self.values[meter.name] = clamp(value, meter.min, meter.top)

    def _read(self, changes: Changes, answer: int) -> list[tuple[str, int]]:
        return [(name, answer if amount == ASK else self._value(amount)) for name, amount in changes]

    def _value(self, amount: Amount) -> int:
        return amount if isinstance(amount, int) else self.values[amount]
