"""Undo, rewind and amendment give away no secret and change no die, and the audit passes whatever they make."""

import json
import os

import pytest

from doomclock.domain.kernel.countdown import Started, VisibilityChanged
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.secrecy.audience import SECRECY, events_in_context
from tests.support.logs import audit, forged
from tests.support.random_games import new_game

GAMES = int(os.environ.get("DOOMCLOCK_GAMES", "12"))
SLIP = ("clock Plot 4", "tick Plot", "hide Plot")


def fates(table):
    """Each countdown of the amended story, by the record and the origin of its start, as it is or as it left."""
    started, found = {}, {}
    for transition in table.story():
        record = transition.record
        for each in (*events_in_context(transition.before, record.events, None), None):
            for countdown in (each.before if each else transition.after).countdowns.values():
                found[started[countdown.origin], countdown.origin] = countdown
            if each and isinstance(each.event, Started):
                started[each.event.origin] = record.seq
    return found


def dice(table):
    """The service's faces in force, by record and by the number of each roll."""
    casts = ((each.record.seq, event.shown_roll()) for each in table.story() for event in each.record.events)
    found = {}
    for seq, rolled in casts:
        if rolled and not rolled.physical:
            found.setdefault(seq, []).append(rolled.raw)
    return found


@pytest.mark.parametrize("seed", range(GAMES))
def test_only_a_command_that_says_so_shows_more_of_a_countdown(seed):
    player, last_known, accepted = new_game(seed), {}, set()
    table = player.table
    for _ in range(120):
        first = table.seq + 1
        table.wait(15)
        on_the_board = table.state().countdowns.values()
        command = player.next_command()
        reply = table.answer(command)
        accepted |= {command["do"]} if reply["ok"] else set()
        records = [table.run(table.history.log.record(seq)) for seq in range(first, table.seq + 1)]
        # A `reveal` or a `veil` may be in a set piece.
        events = (event for record in records for event in record.events)
        told_to = any(isinstance(event, VisibilityChanged) and event.visibility != "hidden" for event in events)
        for identity, now in fates(table).items() if records else ():
            was = last_known.get(identity, now)
            last_known[identity] = now
            if SECRECY[now.visibility] >= SECRECY[was.visibility] or told_to or command.get("reveal"):
                continue
            assert command in ({"do": "undo"}, {"do": "redo"}), (command, was, now)
            if was in on_the_board and now.name in table.state().countdowns:
                assert now.name in reply["text"]
    assert table.audit().faults == []
    assert table.board(cold=True) == table.board()
    assert accepted & {"amend", "strike"}
    table.close()


# Rewinding


@pytest.mark.parametrize(
    ("lines", "rewind"),
    [
        (SLIP, 2),
        ((*SLIP, "clear Plot"), 2),
        ((*SLIP, "rewind 0"), 2),
        ((*SLIP, "clear Plot", "clock Plot 6"), 1),
        (("clock Plot 4", "veil Plot"), 1),
        (("clock Old 4", "hide Old", "rename Old Plot"), 1),
        (("clock Plot 4", "undo", "note x", "clock Plot 4 hidden"), 1),
        (("clock Plot 4", "clear Plot", "amend 1 clock Plot 4 hidden"), 2),
        (("clock Plot 4", "clear Plot", "undo", "hide Plot"), 2),
        (("clock Plot 4 hidden", "reveal Plot", "undo"), 2),
    ],
)
def test_a_rewind_that_would_show_a_secret_names_it_and_needs_reveal(table_after, lines, rewind):
    table = table_after(*lines)
    refusal = table.refusal(f"rewind {rewind}")
    assert (refusal.code, '"Plot"' in refusal.message) == ("conflict", True)
    assert table.preview(f"rewind {rewind}", dropping=True)["reveals"] == ["Plot"]
    table.do(f"rewind {rewind} reveal")
    assert table.audit().faults == []


@pytest.mark.parametrize(
    ("lines", "rewind"),
    [
        (SLIP, 0),
        ((*SLIP, "reveal Plot"), 2),
        ((*SLIP, "tick Plot"), 3),
        (("clock Alarm 4", "undo", "clock Plot 4 hidden"), 1),
        (("clock Alarm 4", "undo", "clock Plot 4 hidden", "undo"), 1),
        (("clock Plot 4", "clear Plot", "clock Plot 4 hidden"), 1),
    ],
)
def test_any_other_rewind_is_played(table_after, lines, rewind):
    assert table_after(*lines).answer(f"rewind {rewind}")["ok"]


def test_a_stored_rewind_is_audited_under_the_rules_that_it_was_made_by(table_after):
    def as_rules(version):
        def change(records):
            del records[4]["command"]["reveal"]
            for record in records:
                record["rules"] = version

        return audit(forged(table_after(*SLIP, "rewind 2 reveal").lines(), change))

    assert (as_rules(1).faults, as_rules(1).undecided) == ([], [])
    assert "would have been refused" in as_rules(2).faults[0].message


def test_several_undos_are_one_rewind(table_after):
    table = table_after("clock Alarm 9", "tick Alarm", "tick Alarm 5", "undo", "tick Alarm 2", "tick Alarm 3")
    (event,) = table.do("undo 3")["events"]
    assert (event["type"], event["record"], table.seq, table.shown("Alarm")["ticks"]) == ("rewound", 1, 7, 0)
    assert table.refusal("undo 2").code == "nothing_to_undo"
    assert (table.do("redo")["board"]["countdowns"][0]["ticks"], table.audit().faults) == (6, [])
    assert "`rewind 2 reveal`" in table_after(*SLIP, "note x").refusal("undo 2").message


def test_the_review_of_a_rewind_lists_the_corrections_that_go_with_it(table_after):
    table = table_after("clock Alarm 9", "tick Alarm", "note a", "note b", "amend 2 tick Alarm 3", "strike 4")
    (lost,) = table.preview("rewind 3")["lost_corrections"]
    assert (lost["seq"], "Record 2 is amended" in lost["text"]) == (5, True)
    assert table.preview("rewind 1")["lost_corrections"] == []


# Amending


@pytest.mark.parametrize(
    "later",
    [
        ['rename Plot "The duke lies"'],
        ['tick Plot "The duke lies"'],
        ['edit Plot group="The duke lies"'],
        ['prepare X rename Plot "The duke lies"', "begin X"],
    ],
)
def test_a_later_command_is_dropped_with_its_countdown_and_lands_on_no_namesake(table_after, later):
    table = table_after("clock Plot 4", "tick Plot 4", "clock Plot 6 hidden", *later)
    dropped = table.do("amend 2 drop tick Plot 1")["events"][0]["dropped"]
    assert [each["seq"] for each in dropped] == list(range(3, 4 + len(later)))
    assert (table.shown("Plot")["ticks"], table.audit().faults) == (1, [])
    assert "duke" not in json.dumps([table.board(public=True), table.page(0)])


def test_nor_does_a_set_piece_that_was_prepared_before(table_after):
    table = table_after("clock Plot 4", "prepare X rename Plot Duke", "tick Plot 4", "clock Plot 6 hidden", "begin X")
    table.do("amend 3 drop tick Plot 1")
    assert [each["name"] for each in table.board()["countdowns"]] == ["Plot"]


def test_an_amended_prepared_start_stays_hidden(table_after):
    table = table_after("prepare X clock Plot 4 hidden", "amend 1 prepare X clock Plot 6", "begin X")
    assert (table.shown("Plot")["limit"], table.shown("Plot")["visibility"], table.aired()) == (6, "hidden", [])


@pytest.mark.parametrize(
    ("lines", "mending"),
    [
        ((*SLIP, "clear Plot"), "amend 2 drop clear Plot"),
        (("clock Plot 4 hidden", "clear Plot"), "amend 2 reveal Plot"),
        (("clock Plot 4 hidden group=Traitors", "edit Plot group=Omens", "reveal Plot"), "strike 2"),
    ],
)
def test_an_amendment_shows_no_more_of_what_has_left_the_board_or_of_a_hidden_group(table_after, lines, mending):
    assert table_after(*lines).refusal(mending).code == "conflict"


@pytest.mark.parametrize(
    "there_and_back",
    [
        ("amend 3 roll G", "amend 3 roll F"),
        ("amend 3 note x", "amend 4 note y", "amend 4 roll F", "amend 3 roll F"),
        ("amend 3 roll F 1 1 1 1 1 1 1 1", "amend 3 roll F"),
        ("amend 3 note x", "amend 1 pool Fuse 8", "amend 3 roll Fuse"),
        ("amend 5 pause F", "amend 7 note x", "amend 5 note a"),
    ],
)
def test_a_record_that_is_amended_back_has_its_first_dice(table_after, there_and_back):
    table = table_after("pool F 8", "pool G 8", "roll F", "roll F", "note a", "advance", "note b", seed=3)
    first = {seq: [(each.nth, each.faces[:2]) for each in throws] for seq, throws in dice(table).items()}
    table.do(*there_and_back)
    assert {seq: [(each.nth, each.faces[:2]) for each in throws] for seq, throws in dice(table).items()} == first
    assert table.audit().faults == []


@pytest.mark.parametrize(("other", "numbers"), [(2, [1, 2]), (4, [2, 1])])
def test_a_roll_that_another_record_has_taken_is_not_used_twice(table_after, other, numbers):
    table = table_after("pool F 30", "note a", "roll F", "note b", "amend 3 note c")
    table.do(f"amend {other} roll F", "amend 3 roll F")
    assert [throws[0].nth for throws in dice(table).values()] == numbers


def test_an_amendment_that_changes_only_the_order_of_the_board_changes_it(table_after):
    table = table_after("clock A 4", "clock B 4", "edit B before=A", "note x")
    assert [each["name"] for each in table.do("strike 3")["board"]["countdowns"]] == ["A", "B"]


@pytest.mark.parametrize("taking_out", ["strike 1", "amend 1 countdown C 5", "amend 1 note x"])
def test_a_rolled_start_that_is_taken_out_and_made_again_is_listed_as_an_undone_roll(table_after, taking_out):
    table = table_after("countdown C 1d100", taking_out)
    table.answer("clear C")
    table.do("countdown C 1d100")
    (listed,) = table.audit().undone_rolls
    assert (listed["seq"], listed["instead"]["seq"]) == (1, table.seq)


def test_a_review_that_stops_at_a_roll_lists_what_is_dropped_before_it(table_after):
    table = table_after("pool Fuse 4", "roll Fuse 6 6 1 1", "roll Fuse 6 1", "roll Fuse")
    shown = table.preview("strike 2", dropping=True)
    assert (shown["rolls"], [each["seq"] for each in shown["dropped"]]) == (True, [3])


@pytest.mark.parametrize("name", ["Alarm", "Sirens"])
def test_a_correction_may_use_a_countdowns_name_of_then_or_of_now(table_after, name):
    table = table_after("clock Alarm 9", "clock Sirens 9", "tick Alarm", "clear Sirens", "rename Alarm Sirens")
    table.do(f"amend 3 tick {name} 4")
    assert (table.shown("Sirens")["ticks"], table.audit().faults) == (4, [])


# Seats


def test_the_crews_advance_is_answered_alike_whether_or_not_a_hidden_pool_rolls(table_after):
    crew, secret, empty = Principal("crew", "Booth"), table_after("pool H 60 hidden"), table_after()
    assert secret.do("advance", principal=crew) == empty.do("advance", principal=crew)
    assert (secret.shown("H")["dice"] < 60, secret.audit().faults, empty.audit().faults) == (True, [], [])
