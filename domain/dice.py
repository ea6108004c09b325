"""Dice that cannot be foreseen without the secret, and cannot be rolled again by undoing."""

import hmac
from collections.abc import Iterator
from itertools import count, islice

from msgspec import Struct


class Dice(Struct, frozen=True):
    """The dice on hand for one command. `base` is the record that the command builds on."""

    secret: str
    base: int

    def roll(self, origin: int, nth: int, dice: int, sides: int) -> tuple[int, ...]:
        """The nth roll, each face from 1 to `sides`, of the countdown that was started on record `origin`."""
        # Bytes past the last whole multiple of `sides` would favour the low faces.
        fair = (byte for byte in self._bytes(origin, nth) if byte < 256 - 256 % sides)
        return tuple(byte % sides + 1 for byte in islice(fair, dice))

    def _bytes(self, origin: int, nth: int) -> Iterator[int]:
        for block in count():
            yield from hmac.digest(bytes.fromhex(self.secret), f"{origin}:{nth}:{block}".encode(), "sha256")
