"""What one command does to a tracker: its effects in order, its roll at most once, and then each meter's `at`."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple

from doomclock.domain.kernel.dice import Handful, RawRoll
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import clamp, name_key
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
MAX_THROWS = 100


class Thrown(NamedTuple):
    """Dice that were thrown for an `amount` of a `meter`, or else as the tracker's own roll."""

    throw: RawRoll
    meter: str | None = None
    amount: int = 0


class Turn:
    """Works on its own copy of the meters. `throw` gives it dice, for a meter's amount or else for the roll.

    Time passing and fallen dice cannot be refused, so then a `spend` takes what there is. Otherwise it is `strict`.
    """

    def __init__(
        self,
        definition: TrackerDefinition,
        values: dict[str, int],
        throw: Callable[[Handful, str | None], RawRoll] | None = None,
        strict: bool = False,
    ) -> None:
        self.values = dict(values)
        self.laps = dict.fromkeys(values, 0)
        self.said: tuple[str, ...] = ()
        self.ending: str | None = None
        self.thrown: tuple[Thrown, ...] = ()
        self._definition = definition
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
        if self._strict and (short := self.shortfall(effect, answer)):
            raise Refused("not_enough", short)
        spend, add, set_ = (self._read(changes, answer) for changes in (effect.spend, effect.add, effect.set))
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

    def advance(self, interval: str) -> tuple[str, ...]:
        """Plays what happens by itself on an interval, and gives the names of the moves that were played."""
        played = []
        for move in self._definition.moves:
            if name_key(move.every or "") == name_key(interval) and not self.shortfall(move.effect):
                played.append(move.name)
                self.run(move.effect)
        if self._roll and name_key(self._roll.every or "") == name_key(interval):
            self.roll()
        return tuple(played)

    def shortfall(self, effect: TrackerEffect, answer: int = 0) -> str:
        """Why the effect cannot be paid for, if it cannot. Dice are not asked, since a refusal would foretell them."""
        certain = tuple(change for change in effect.spend if not self._definition.dice(change[1]))
        for name, amount in self._read(certain, answer):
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
            yield from (self._value(at) + step for at, step in ((row.over, 1), (row.under, 0)) if at is not None)

    def roll(self) -> None:
        rolled = any(each.meter is None for each in self.thrown)
        if rolled or not (self._roll and (handful := self.handful())):
            return
        self.thrown += (Thrown(throw := self._dice(handful, None)),)
        faces = (sum(throw.faces),) if self._roll.total else throw.faces
        # Every die finds its row before any row is run, because they all fell at once.
        for row in [row for face in faces if (row := self.row_for(face))]:
            self.run(row.effect)

    def settle(self) -> None:
        """Each meter is looked at once, so two that move each other still come to rest."""
        for name, meter in self._meters.items():
            if self.laps[name] > MAX_LAPS:
                raise Refused("too_large", f"A meter goes round at most {MAX_LAPS:,} times in one command.")
            for effect in meter.marks(self._before[name], self.values[name], self.laps[name]):
                self.run(effect)

    def _dice(self, handful: Handful, meter: str | None) -> RawRoll:
        assert self._throw
        if len(self.thrown) >= MAX_THROWS:
            raise Refused("too_large", f"A tracker throws dice at most {MAX_THROWS} times in one command.")
        self._strict = False
        return self._throw(handful, meter)

    def _put(self, meter: TrackerMeter, value: int) -> None:
        if meter.wrap and value > meter.min:
            laps, excess = divmod(value - meter.min, meter.lap)
            self.laps[meter.name] += laps
            value = meter.min + excess
        self.values[meter.name] = clamp(value, meter.min, meter.top)

    def _read(self, changes: Changes, answer: int) -> list[tuple[str, int]]:
        return [(name, answer if amount == ASK else self._amount(name, amount)) for name, amount in changes]

    def _amount(self, meter: str, amount: Amount) -> int:
        if dice := self._definition.dice(amount):
            throw = self._dice(dice.handful, meter)
            self.thrown += (Thrown(throw, meter, dice.sign * sum(throw.faces) + dice.bonus),)
            return self.thrown[-1].amount
        if amount in ("min", "max") and amount not in self.values:
            return self._meters[meter].min if amount == "min" else self._meters[meter].top
        return self._value(amount)

    def _value(self, amount: Amount) -> int:
        return amount if isinstance(amount, int) else self.values[amount]
