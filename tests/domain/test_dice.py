from collections import Counter

import pytest

from doomclock.domain.kernel.dice import Dice

SECRET = bytes(range(32)).hex()
# Worked out with `openssl dgst -mac HMAC`, and not with the code under test.
VECTORS = [
    (0, 1, 4, 3, (3, 3, 3, 3)),
    (0, 2, 4, 3, (2, 1, 3, 2)),
    (12, 1, 4, 3, (2, 3, 1, 2)),
    (12, 1, 6, 6, (5, 3, 4, 2, 3, 2)),
    (7, 0, 2, 100, (97, 4)),
]


@pytest.mark.parametrize(("origin", "nth", "dice", "sides", "faces"), VECTORS)
def test_the_mapping_to_faces_is_pinned(origin, nth, dice, sides, faces):
    assert Dice(SECRET, origin=0).roll(origin, nth, dice, sides) == faces


@pytest.mark.parametrize("sides", [3, 6, 100])
def test_every_face_is_as_likely_as_any_other(sides):
    rolls = 60_000
    counts = Counter(Dice(SECRET, origin=0).roll(0, 1, rolls, sides))
    chi_squared = sum((counts[face] - rolls / sides) ** 2 / (rolls / sides) for face in range(1, sides + 1))
    assert chi_squared < sides + 5 * (2 * sides) ** 0.5  # Without the rejection, a d100 scores in the thousands.
