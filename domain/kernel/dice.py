"""Dice that cannot be foreseen without the secret, and cannot be rolled again by undoing or amending."""

import hmac
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from msgspec import Struct

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState

MAX_SIDES = 100
AT_THE_START = 0  # The `nth` of dice that are rolled to start a countdown.


class Handful(NamedTuple):
    """So many dice of so many sides."""

    dice: int
    sides: int


class RawRoll(NamedTuple):
    """Faces from 1 to `sides`. `nth` numbers the service's rolls for one countdown, and is None for physical dice."""

    faces: tuple[int, ...]
    sides: int | None
    nth: int | None


class ShownRoll(Struct, frozen=True):
    """A roll as the table saw it. `dice` is a label such as `d6`, and `faces` is None if only a total was given."""

    dice: str
    faces: tuple[int, ...] | None
    total: int
    raw: RawRoll

    @property
    def physical(self) -> bool:
        return self.raw.nth is None


class WouldRoll(Exception):
    """Raised by dice that hold no secret, so that no preview can tell how they will fall."""


class Dice(Struct, frozen=True):
    """The dice on hand for one command. A countdown that it starts takes `origin`.

    A command that is decided again is also given the rolls that it `kept`, by origin and by how many rolls came
    before each, and the `highest` nth in force for each origin.
    """

    secret: str | None
    origin: int
    kept: dict[tuple[int, int | None], RawRoll] = {}
    highest: dict[int, int] = {}

    def throw(self, countdown: Countdown, handful: Handful, typed: int | tuple[int, ...] | None = None) -> RawRoll:
        """A countdown's next roll: the physical dice that were `typed`, or else the service's."""
        if typed is None:
            kept = self.kept.get((countdown.origin, countdown.rolls))
            nth = (kept and kept.nth) or max(countdown.highest_nth, self.highest.get(countdown.origin, 0)) + 1
            return RawRoll(self._faces(countdown.origin, nth, handful, kept), handful.sides, nth)
        faces = (typed,) if isinstance(typed, int) else typed
        if len(faces) != handful.dice or not all(1 <= face <= handful.sides for face in faces):
            wanted = f'one face from 1 to {handful.sides} for each die in "{countdown.name}"'
            raise Refused("bad_command", f"Give {wanted}, which has {handful.dice}.")
        return RawRoll(faces, handful.sides, None)

    def at_the_start(self, handful: Handful) -> tuple[int, ...]:
        return self._faces(self.origin, AT_THE_START, handful, self.kept.get((self.origin, None)))

    def roll(self, origin: int, nth: int, dice: int, sides: int) -> tuple[int, ...]:
        """The nth roll of the countdown with that origin."""
        if not 1 <= sides <= MAX_SIDES:
            raise Refused("too_large", f"A die has at most {MAX_SIDES} sides.")
        # Bytes past the last whole multiple of `sides` would favour the low faces.
        fair = (byte for byte in self._bytes(origin, nth) if byte < 256 - 256 % sides)
        return tuple(byte % sides + 1 for byte in islice(fair, dice))

    def _faces(self, origin: int, nth: int, handful: Handful, kept: RawRoll | None) -> tuple[int, ...]:
        """Faces that have been seen stay as they are, and only the others need the secret."""
        seen = kept.faces[: handful.dice] if kept and kept.sides in (handful.sides, None) else ()
        return seen if len(seen) == handful.dice else seen + self.roll(origin, nth, *handful)[len(seen) :]

    def _bytes(self, origin: int, nth: int) -> Iterator[int]:
        if self.secret is None:
            raise WouldRoll
        for block in count():
            yield from hmac.digest(bytes.fromhex(self.secret), f"{origin}:{nth}:{block}".encode(), "sha256")


NO_DICE = Dice(secret=None, origin=0)


class DiceSource(Struct, frozen=True):
    """Whose secret the dice come from: the table's own, a `throwaway`, or none at all for a preview."""

    real: bool = True
    throwaway: str | None = None

    def secret(self, table: TableState) -> str | None:
        return table.secret if self.real else self.throwaway


REAL_DICE = DiceSource()
