"""A definition once it has been checked, with every name in one spelling. This is the form that the log holds."""

import re
from typing import Literal

from msgspec import Struct

from doomclock.domain.kernel.dice import MAX_SIDES, Handful
from doomclock.domain.kernel.values import MAX_DICE, MAX_POINTS, name_key

MAX_BYTES = 16 * 1024
MAX_METERS = 8
MAX_MOVES = 24
MAX_ROWS = 24
MAX_RUNGS = 100
ASK = "ask"

Amount = int | str
"""A number, `ASK`, the name of a meter, "min" or "max" of the meter that it changes, or dice such as "1d6+1"."""

Changes = tuple[tuple[str, Amount], ...]
"""Meters by name, each with an amount."""

_SIDES = {f"d{sides}": sides for sides in range(1, MAX_SIDES + 1)} | {"d%": 100}
_DICE = re.compile(r"([+-]?)([0-9]{0,7})d([0-9]{1,7})([+-][0-9]{1,7})?")


class DiceAmount(Struct, frozen=True, gc=False):
    """`-2d6+1` has the `sign` -1 and the `bonus` 1."""

    sign: int
    handful: Handful
    bonus: int

    @classmethod
    def of(cls, text: str) -> "DiceAmount | None":
        if not (found := _DICE.fullmatch(name_key(text).replace(" ", ""))):
            return None
        return cls(-1 if found[1] == "-" else 1, Handful(int(found[2] or 1), int(found[3])), int(found[4] or 0))

    def __str__(self) -> str:
        sign, bonus = "-" if self.sign < 0 else "", f"{self.bonus:+}" if self.bonus else ""
        return f"{sign}{self.handful.dice}d{self.handful.sides}{bonus}"


def sides_of(label: str) -> int | None:
    """`d8`, `D8` and `1d8` all have 8."""
    return _SIDES.get(name_key(label).removeprefix("1"))


class TrackerEffect(Struct, frozen=True, omit_defaults=True, gc=False):
    """Its parts run in this order."""

    spend: Changes = ()
    add: Changes = ()
    roll: bool = False
    set: Changes = ()
    say: str | None = None
    end: str | None = None

    @property
    def changes(self) -> Changes:
        return self.spend + self.add + self.set

    @property
    def asks(self) -> bool:
        return any(amount == ASK for _, amount in self.changes)


class TrackerMeter(Struct, frozen=True, omit_defaults=True, gc=False):
    """The value of a ladder is the number of its rung, from 0. `asks` are the fields that `track` has yet to fill."""

    name: str
    start: int = 0
    min: int = 0
    max: int | None = None
    ladder: tuple[str, ...] = ()
    wrap: bool = False
    at: tuple[tuple[int | Literal["min", "max"], TrackerEffect], ...] = ()
    asks: tuple[Literal["start", "max"], ...] = ()

    @property
    def top(self) -> int:
        return MAX_POINTS if self.max is None else self.max

    @property
    def lap(self) -> int:
        """A number starts again on reaching its top. A ladder stands on its top rung first, so that it shows."""
        return self.top - self.min + bool(self.ladder)

    def shown(self, value: int) -> int | str:
        return self.ladder[value] if self.ladder else value

    def openings(self) -> tuple[str, ...]:
        """The labels worth starting on, which are those that would not have ended it."""
        ends = {self.place(at) for at, effect in self.at if effect.end}
        return tuple(label for rung, label in enumerate(self.ladder) if rung not in ends) or self.ladder

    def place(self, at: int | Literal["min", "max"]) -> int:
        return self.min if at == "min" else self.top if at == "max" else at

    def marks(self, before: int, after: int, laps: int) -> list[TrackerEffect]:
        """The effects of the `at` values that a change reaches or passes, in the order in which it comes to them."""
        end, found = after + laps * self.lap, []
        for at, effect in self.at:
            first = self.min + self.lap if self.wrap and at == "max" else self.place(at)
            places = range(first, first + laps * self.lap + 1, self.lap)
            found += [
                (abs(place - before), effect) for place in places if before < place <= end or end <= place < before
            ]
        return [effect for _, effect in sorted(found, key=lambda each: each[0])]

    def rung(self, label: str) -> int | None:
        return next((rung for rung, each in enumerate(self.ladder) if name_key(each) == name_key(label)), None)


class TrackerMove(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    effect: TrackerEffect
    every: str | None = None
    players: bool = False


class TrackerRow(Struct, frozen=True, omit_defaults=True, gc=False):
    """`on` holds ranges of faces, each with both its ends. A row with no condition fits every face."""

    effect: TrackerEffect
    on: tuple[tuple[int, int], ...] = ()
    over: Amount | None = None
    under: Amount | None = None


class TrackerRoll(Struct, frozen=True, omit_defaults=True, gc=False):
    """`die` is a number of sides, or the name of a ladder of dice."""

    die: int | str
    count: Amount = 1
    at_least: int = 0
    at_most: int = MAX_DICE
    total: bool = False
    rows: tuple[TrackerRow, ...] = ()
    every: str | None = None


class TrackerDefinition(Struct, frozen=True, omit_defaults=True, gc=False, cache_hash=True):
    name: str
    meters: tuple[TrackerMeter, ...] = ()
    moves: tuple[TrackerMove, ...] = ()
    roll: TrackerRoll | None = None

    def dice(self, amount: Amount) -> DiceAmount | None:
        """The dice that an amount stands for. A meter may be called `d6`, and then its name comes first."""
        is_text = isinstance(amount, str) and all(meter.name != amount for meter in self.meters)
        return DiceAmount.of(str(amount)) if is_text else None

    def move(self, typed: str) -> TrackerMove | None:
        return next((move for move in self.moves if name_key(move.name) == name_key(typed)), None)

    def endings(self) -> tuple[str, ...]:
        effects = (
            *(effect for meter in self.meters for _, effect in meter.at),
            *(row.effect for row in (self.roll.rows if self.roll else ())),
            *(move.effect for move in self.moves),
        )
        return tuple(dict.fromkeys(effect.end for effect in effects if effect.end))

    def intervals(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.every for each in (*self.moves, self.roll) if each and each.every))
