"""Groups, colours, memos, order, reasons and sizes."""

import json
from contextlib import closing

import pytest

from doomclock.domain.kernel.countdown import Edited, ReasonGiven
from doomclock.domain.mechanics.blades import ClockTicked
from tests.conformance.examples import KINDS, games_of, opening_of
from tests.support.given import given
from tests.support.table import PlayedTable

THREE = given("clock A 4", "clock B 4", "clock C 4")


def order(played):
    return "".join(played.table.countdowns)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_every_kind_takes_the_keys_at_its_start_and_by_edit(kind):
    (*before, start), name = opening_of(kind, games_of(kind)[0])
    started = given(*(line.text for line in before), f'{start.text} group=Crews colour=red memo="A debt" pinned=no')
    started.shows(name, group="Crews", colour="red", memo="A debt", pinned=False)
    edited = started.when(f'edit "{name}" colour=#3A7BD5 memo="" pinned=yes owner=Brin')
    edited.shows(name, group="Crews", colour="#3a7bd5", memo=None, pinned=True, owner="Brin")


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("edit A", "bad_command", "`group=`"),
        ("edit A colour=plaid", "bad_command", "purple, pink, grey"),
        ("edit A colour=#12345", "bad_command", "#3a7bd5"),
        ("edit A every=hour", "wrong_kind", "`every=`"),
        ("edit A before=a", "bad_command", "before itself"),
        ("edit A before=Nobody", "unknown_name", "Nobody"),
        (f"edit A group={'g' * 121}", "too_large", "120"),
        ("clock D 4 filled=4", "bad_command", "from 0 to 3"),
        ("resize A 0", "bad_command", "from 1 to 1,000"),
        ("resize A fair", "bad_command", "give a number"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(line, code, saying):
    THREE.when(line).is_refused(code, saying)


def test_a_group_has_one_spelling():
    both = THREE.after("edit A group=Factions").when("edit B group=FACTIONS").shows("B", group="Factions")
    both.when("clock D 4 hidden group=factions").shows("D", group="Factions")
    both.after('edit B group=""').when("edit A group=FACTIONS").shows("A", group="FACTIONS")


def test_a_public_countdown_does_not_air_a_secret_ones_spelling():
    given("clock Plot 4 hidden group=FACTIONS", "clock A 4").when("edit A group=Factions").then(
        Edited("A", group="Factions"), Edited("Plot", group="Factions")
    )


def test_a_countdown_goes_before_another_or_last_and_stays_there():
    assert order(THREE.after("edit C before=a")) == "CAB"
    assert order(THREE.after("edit A before=C group=X")) == "BAC"
    assert order(THREE.after('edit A before=""', "tick A", "rename B D", "edit C colour=red")) == "DCA"


def test_a_new_interval_is_the_one_that_advance_goes_by():
    hourly = given("fudge Venom 4 threshold=-4", "edit Venom every=hour")
    hourly.when("advance").is_refused("wrong_state", "`advance hour`")
    hourly.when("advance hour").shows("Venom", ticks=1)


def test_a_clock_starts_part_way():
    given("clock A 8 filled=3").when("tick A").shows("A", ticks=4)


def test_a_reason_comes_before_its_tick():
    THREE.when('tick A 2 "They bribe the watch"').then(
        ReasonGiven("A", "They bribe the watch"), ClockTicked("A", 2, 4, 2)
    )


@pytest.mark.parametrize(
    ("start", "resized"),
    [
        ("clock X 6", {"limit": 3, "ticks": 2}),
        ("fudge X 6", {"limit": 3, "ticks": 2}),
        ("countdown X 6", {"start": 3, "value": 1}),
    ],
)
def test_a_resize_keeps_the_ticks_and_leaves_one_to_go(start, resized):
    ticked = given(start, "tick X 2")
    ticked.when("resize X 3").shows("X", **resized, status="running").when("tick X").shows("X", ended=True)
    ticked.after("pause X").when("resize X 3").shows("X", **resized, status="paused")
    ticked.when("resize X 2").is_refused("wrong_state", "at least 3")


def test_only_some_kinds_have_a_size():
    given("fudge Venom Fair").when("resize Venom Good").shows("Venom", limit=5)
    given("scene Bridge d6").when("resize Bridge 8").is_refused("wrong_kind")


def test_nothing_secret_is_aired_or_even_counted():
    opening = ("clock A 4 group=Crews", "clock B 4")
    secrets = ('clock Plot 4 hidden group=Cult memo="The duke"', 'tick Plot "poison"', 'edit A memo="A debt"')
    with closing(PlayedTable(*opening)) as twin, closing(PlayedTable(*opening, *secrets)) as table:
        table.do('edit B before=""', "edit Plot before=A colour=red")
        assert (table.board(public=True), table.page(0)) == (twin.board(public=True), twin.page(0))
        table.do('clock Veil 4 veiled group=Cult colour=red memo="The duke"', 'tick Veil "poison"')
        table.do('edit A colour=blue memo="The duke"', "edit B before=Plot")
        aired = json.dumps([table.board(public=True), table.page(0)])
        assert [word for word in ("Cult", "duke", "poison", "Plot", '"red"') if word in aired] == []


@pytest.mark.parametrize("line", ["edit B before=A", "edit B pinned=no"])
@pytest.mark.parametrize("visibility", ["public", "veiled"])
def test_what_changes_the_public_board_raises_its_version(table_after, line, visibility):
    table = table_after("clock A 4", f"clock B 4 {visibility}")
    before = table.board(public=True)
    table.do(line)
    after = table.board(public=True)
    assert (after["version"], after["countdowns"] != before["countdowns"]) == (before["version"] + 1, True)


def test_a_line_that_is_read_against_the_board_can_mend_a_groups_case(table_after):
    assert table_after("clock A 4 group=crews", "edit A group=Crews").shown("A")["group"] == "Crews"
