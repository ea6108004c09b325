"""The impure inputs of a decision, passed in so that `decide` stays a pure function."""

from datetime import UTC, datetime

from msgspec import Struct

from doomclock.domain.kernel.dice import NO_DICE, Dice

EPOCH = datetime.fromtimestamp(0, UTC)


class Context(Struct, frozen=True):
    """The dice and the time. `now` is the record's `at`, so deciding a record again gives the same events."""

    dice: Dice
    now: datetime = EPOCH


PREVIEW = Context(NO_DICE)
"""For finding out what a command would do. A command that needs a roll raises `WouldRoll`."""


def timestamp(time: datetime) -> str:
    """A time in UTC, as the log holds it."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
