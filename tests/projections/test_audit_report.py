"""What a table argues about."""

from collections import Counter

import pytest

from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.audit.ledger import SIGNS
from doomclock.projections.audit.spread import chi_squared_tail, spread
from tests.support.games import random_lines
from tests.support.logs import audit, played

TWO_NIGHTS = [
    *("session start", "cohort Ash Brin", "scenario start", "event start"),
    *("gain destiny 9", "add dice 2", "gain doom 4", "hand of doom", "session end"),
    *("note between", "session start", "set doom 7 by=Ash", "gain doom 50", "undo by=Brin", "trait Keen"),
]


def line(start=0, earned=0, spent=0, lost=0, overridden=0, emptied=0, *, end):
    return locals()


def test_the_ledger_counts_what_is_in_force():
    assert audit(played(TWO_NIGHTS)).ledger == {
        "Destiny": line(2, earned=9, spent=3, lost=5, end=3),
        "Doom": line(2, earned=4, spent=5, overridden=6, end=7),
    }


def test_a_nights_ledger_starts_with_what_was_carried_over():
    lines = played(TWO_NIGHTS)
    assert audit(lines, night=1).ledger["Doom"] == line(2, earned=4, spent=5, end=1)
    assert audit(lines, night="last").ledger == {
        "Destiny": line(4, spent=1, end=3),
        "Doom": line(1, overridden=6, end=7),
    }


@pytest.mark.parametrize("seed", range(6))
def test_every_ledger_adds_up_to_the_board(seed):
    commands = ["session start", *(each for each in random_lines(seed, 500) if not each.startswith("rewind"))]
    lines = played(commands, seed, strict=False)
    for night in (None, 1, "last"):
        ledger = audit(lines, night=night).ledger
        assert "Fear" in ledger
        for pool in ledger.values():
            assert sum(sign * pool[column] for column, sign in SIGNS.items()) == pool["end"]


def test_overrides_and_undos_say_by_whom():
    lines = played([*TWO_NIGHTS, "set destiny 0", "rewind 15 by=Ash"])
    found = audit(lines)
    assert [(each["seq"], each["by"], each["pool"], each["change"], each["undone"]) for each in found.overrides] == [
        (12, "Ash", "Doom", 6, False),
        (16, None, "Destiny", -3, True),
    ]
    assert [(each["seq"], each["by"], each["type"]) for each in found.undos] == [
        (14, "Brin", "undone"),
        (17, "Ash", "rewound"),
    ]
    assert [each["text"] for each in found.undone] == ["Doom rises to 57.", "Destiny is set from 3 to 0."]
    assert audit(lines, night=1).overrides == audit(lines, night=1).undos == []


def test_hand_ticks_against_the_dice_and_stress_are_overrides():
    game = ["fudge Dying 4", "tick Dying 2", "tick Dying -1", "pool Fuse 3", "tick Fuse", "clock Alarm 4", "tick Alarm"]
    found = audit(played([*game, "cohort Ash", "stress Ash 3", "fear start 1", "fear set 4"])).overrides
    changes = [("Dying", 2), ("Dying", -1), ("Fuse", -1), ("Ash's Stress", 3), ("Fear", 3)]
    assert [(each["pool"], each["change"]) for each in found] == changes


def test_a_night_whose_start_was_undone_never_was():
    with pytest.raises(Refused, match="no game night 2: the last is number 1"):
        audit(played(["session start", "session start", "undo"]), night=2)


@pytest.mark.parametrize(
    ("commands", "replaced"),
    [
        (["roll A", "undo", "roll A"], [(2, 4)]),
        (["roll A", "undo"], [(2, None)]),
        (["roll A", "undo", "redo", "roll A"], []),
        (["roll A", "undo", "roll A", "undo", "roll A", "roll A"], [(2, 4), (4, 6)]),
        (["roll A", "roll A", "roll A", "rewind 2", "roll A", "roll A"], [(3, 6), (4, 7)]),
        (["roll A", "undo", "roll A -4", "rewind 2", "roll A"], [(4, None)]),
        (["roll A", "rewind 0", "note stall", "fudge a 9", "roll A"], [(2, 6)]),
        (["pool B 9", "advance", "undo", "roll B"], [(3, 5), (3, None)]),
        (["countdown C 1d6", "undo", "note stall", "countdown C 1d6"], [(2, 5)]),
    ],
)
def test_an_undone_roll_is_listed_with_the_one_in_its_place(commands, replaced):
    rolls = audit(played(["fudge A 9", *commands])).undone_rolls
    assert [(each["seq"], each["instead"] and each["instead"]["seq"]) for each in rolls] == replaced


def test_a_roll_undone_and_made_again_under_a_new_secret_is_in_both_nights():
    lines = played(["session start", "pool A 20", "roll A", "undo", "session start", "roll A"])
    (first,), (second,) = (audit(lines, night=night).undone_rolls for night in (1, 2))
    assert first == second
    assert first["faces"] != first["instead"]["faces"]


def test_physical_dice_are_judged_apart_and_never_on_too_few_rolls():
    rolls = ["fudge A 1000", *["roll A"] * 60, *["roll A +3"] * 49, "roll A +3", "undo"]
    hand, service = audit(played(rolls)).dice
    assert (hand.rolled_by, hand.rolls, hand.observed[3], hand.verdict, hand.chance) == ("hand", 49, 49, None, None)
    assert (service.rolls, service.verdict) == (60, "ordinary")
    assert audit(played([*rolls, "redo"])).dice[0].verdict == "unusual"


def test_dice_that_fall_just_as_expected_are_ordinary():
    fair = spread("4dF", "hand", Counter(dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True))))
    assert (fair.observed, fair.chance) == (fair.expected, 1)


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"), [(9.488, 4, 0.05), (13.277, 4, 0.01), (11.070, 5, 0.05), (15.086, 5, 0.01)]
)
def test_the_tail_matches_the_printed_tables_of_chi_squared(statistic, freedom, tail):
    assert chi_squared_tail(statistic, freedom) == pytest.approx(tail, rel=1e-3)
