"""What every recap tells alike: its secrets, its turning points, its times and its head."""

import csv
import io
import random
import re
from datetime import timedelta

import pytest

from doomclock.adapters.outbound.exports.time_order import LOOKAHEAD, mended
from doomclock.domain.log.record import digest
from tests.support.games import EVENING
from tests.support.logs import audit, forged, played
from tests.support.stories import exported, recap


def rows(lines, **order):
    return list(csv.DictReader(io.StringIO(recap(lines, "csv", **order).removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize(
    ("script", "secret"),
    [
        ("clock A 4; clear A", False),
        ("clock A 4 veiled; clear A", False),
        ("clock A 4; veil A", False),
        ("clock A 4 hidden; reveal A", False),
        ("clock A 1; tick A; clock A 4", False),
        ("session start; clock A 1; tick A; session end", False),
        ("clock A 4; hide A", True),
        ("clock A 4 hidden; clear A", True),
        ("clock A 4 veiled", True),
        ("clock A 1 veiled; tick A", True),
        ("clock A 1 hidden; tick A; clock A 4", True),
        ("pool A 9; pool B 9 hidden; advance", True),
        ("note hm", True),
    ],
)
def test_a_moment_is_secret_if_the_audience_was_not_told_all_of_it(script, secret):
    assert rows(played(script.split("; ")), public=False)[-1]["secret"] == ("yes" if secret else "no")


@pytest.mark.parametrize("format", ["markdown", "chapters", "edl"])
def test_the_story_is_told_as_it_was_mended(format):
    slips = ["session start Typo", "clock Plot 4", "clock Stray 4", "clock Alarm 4", "session end"]
    lines = played([*slips, "amend 1 session start Tarn", "amend 2 clock Plot 4 hidden", "strike 3"])
    told = recap(lines, format, night=1)
    assert set(re.findall("Typo|Plot|Stray|Tarn|Alarm", told)) == {"Tarn", "Alarm"}


def test_each_ending_of_one_command_is_a_turning_point_with_its_own_secrecy():
    text = recap(played(["countdown A 1", "countdown B 1 hidden", "action success hope"]), "markdown", public=False)
    turns = re.findall(r"` (\w):.*?(\*\(secret\)\*)?$", text.partition("## The story")[0], re.MULTILINE)
    assert turns == [("A", ""), ("B", "*(secret)*")]


def test_turning_points_stand_under_their_nights():
    nights = ["session start One", "note a", "note b", "session start Quiet", "session start Three", "note c"]
    turns = recap(played(nights), "markdown", public=False).partition("## The story")[0]
    assert re.findall(r"### Game night \d: (\w+)|` (\w)", turns) == [
        *(("One", ""), ("", "a"), ("", "b")),
        *(("Three", ""), ("", "c")),
    ]
    assert recap(played(nights), "html", public=False).count('<li class="heading">') == 2
    assert "### Game" not in recap(played(nights), "markdown", night=1)


@pytest.mark.parametrize("format", ["html", "markdown"])
@pytest.mark.parametrize("public", [True, False])
def test_a_recap_carries_the_head_that_the_end_of_its_night_gave(format, public):
    lines = played(["session start", "clock Alarm 4", "session end", "session start"])
    (head,) = re.findall("[0-9a-f]{64}", recap(lines, format, public=public, night=1))
    assert (head, audit(lines, head).vouched) == (digest(lines[3]), 3)


@pytest.mark.parametrize(
    ("later", "public", "covered"),
    [
        ("amend 2 clock Alarm 6", True, 7),
        ("strike 2", True, 7),
        ("amend 3 clock Plot 6 hidden", False, 7),
        ("amend 3 clock Plot 6 hidden", True, 4),
        ("amend 6 clock Late 6", True, 4),
        ("amend 2 clock Alarm 6; undo", True, 4),
    ],
)
def test_the_head_covers_what_is_amended_after_the_night_has_ended(later, public, covered):
    night = ["session start", "clock Alarm 4", "clock Plot 4 hidden", "session end"]
    lines = played([*night, "session start", "clock Late 4", *later.split("; ")])
    assert re.findall("[0-9a-f]{64}", recap(lines, "markdown", public=public, night=1)) == [digest(lines[covered])]


@pytest.mark.parametrize("hours", [5, -5, 0.2, 24 * 365])
@pytest.mark.parametrize("wrong", [range(2, 3), range(3, 6), range(LOOKAHEAD - 3, LOOKAHEAD + 3)])
def test_a_clock_that_was_wrong_for_a_while_spoils_no_other_time(hours, wrong):
    def shift(records):
        for seq in wrong:
            at = EVENING + timedelta(seconds=20 * (seq - 1), hours=hours)
            records[seq]["at"] = at.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    lines = played(['note "hm" public'] * (wrong.stop + 10 if wrong.start < 10 else 2 * LOOKAHEAD + 9))
    told = exported(forged(lines, shift), "csv")
    assert told.text.splitlines()[3:] == recap(lines, "csv").splitlines()[3:]
    assert "out of order" in told.warnings[0]


def test_any_times_come_out_in_order():
    rng = random.Random(0)
    for _ in range(300):
        times = [EVENING + timedelta(seconds=rng.choice((9, 10**5)) * rng.random()) for _ in range(rng.randrange(9))]
        floor = rng.choice([None, EVENING + timedelta(seconds=5)])
        result = mended(times, floor)
        assert (len(result), sorted(result)) == (len(times), result)
        assert all(at >= (floor or at) for at in result)
        assert mended(sorted(times)) == sorted(times)
