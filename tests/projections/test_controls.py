"""The buttons say what the rules will do, and nothing that the dice or a secret would."""

from functools import reduce
from typing import Literal

import pytest
from msgspec.structs import replace

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import decide, evolve
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import Move
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play
from doomclock.projections import controls
from doomclock.projections.controls import crew
from doomclock.projections.controls.buttons import buttons_for
from doomclock.projections.presentation.elements import Button
from tests.support.games import random_lines

EVENT = ("cohort Ash Brin", "scenario start", "event start")


def after(*lines, table=None):
    for line in lines:
        table = table or TableState(secret="ab")
        table = reduce(evolve, decide(table, parse(line).command, Context(Dice(table.secret, 0))), table)
    return table or TableState()


def tables_of_a_random_game(seed):
    table = TableState(secret="ab")
    for line in random_lines(seed, 150, history=False):
        try:
            table = after(line, table=table)
        except Refused:
            continue
        yield table


def panels(table):
    found = [*controls.for_parts(table), *map(controls.for_countdown, table.countdowns.values())]
    return {panel.name: panel for panel in found}


def buttons(panel, group=""):
    return {control.label: control for control in panel.controls if control.group == group}


@pytest.mark.parametrize(
    ("lines", "panel", "label", "does", "ending"),
    [
        (["scene Bridge d4"], "Bridge", "Success", "Hope 4 → 3", ""),
        (["scene Bridge d4 table"], "Bridge", "Success", "Dread 4 → 3", ""),
        (["scene Bridge d4", "tick Bridge 2 hope"], "Bridge", "Mixed", "Hope 2 → 1, Dread 4 → 3", "victory"),
        (["goal Vault d6"], "Vault", "Failure", "No change", ""),
        (["sequence Ward", *["use Ward"] * 3], "Ward", "Use for 4", "", "expired"),
        (["clock Alarm 3"], "Alarm", "Great", "Ticks 0 → 3", "complete"),
        (["countdown Tide 1 increasing"], "Tide", "Tick", "Count 1 → 2", "fires"),
        (
            ["fear start 2", "countdown Siege 1"],
            "Fear",
            "Failure with Fear",
            "Fear 2 → 3, Siege 1 → 0",
            "Siege expired",
        ),
        (EVENT, "Destiny and Doom", "Add a die", "Destiny 2 → 1", ""),
        ([*EVENT, "result 9"], "Destiny and Doom", "End turn", "Destiny 2 → 4, Doom 2 → 3", ""),
        ([], "Game night", "Start game night", "Game night 1 begins.", ""),
    ],
)
def test_a_button_says_what_it_will_do(lines, panel, label, does, ending):
    control = buttons(panels(after(*lines))[panel])[label]
    assert (control.does, control.ending, control.refusal) == (does, ending, "")


def test_what_cannot_be_paid_for_carries_the_refusal():
    hand = buttons(panels(after(*EVENT))["Destiny and Doom"])["Hand of Doom"]
    assert (hand.legal, hand.refusal) == (True, "The Hand of Doom costs 5 Doom, and the pool has 2.")


def test_a_countdown_offers_only_what_its_lifecycle_allows():
    tied = after("scene Bridge d4", *["test Bridge mixed"] * 3)
    assert list(buttons(panels(tied)["Bridge"])) == ["Rule a victory", "Rule a catastrophe"]
    assert list(buttons(panels(after("rule Bridge victory", table=tied))["Bridge"])) == ["Clear"]
    more = buttons(panels(after("fudge Dying Fair"))["Dying"], "More")
    assert " ".join(more) == "Stabilise Halt Pause Clear Roll… Tick… Stage… Threshold… Resize… Rename…"


def test_a_pools_buttons_keep_their_places_through_the_phases():
    between, setting, resolving = (
        panels(after(*lines))["Destiny and Doom"] for lines in (EVENT[:2], EVENT, (*EVENT, "result"))
    )
    assert list(buttons(between)) == list(buttons(setting)) == list(buttons(resolving))
    assert [buttons(panel)["Add a die"].legal for panel in (between, setting, resolving)] == [False, True, False]


def test_a_pool_that_is_not_used_offers_the_command_that_starts_it():
    unused = {name: panel.controls[0].command for name, panel in panels(after()).items() if panel.unused}
    assert unused == {
        "Destiny and Doom": {"do": "cohort"},
        "Fear": {"do": "fear_start"},
    }


def test_each_interval_has_one_button():
    table = after("fudge Dying Fair", "pool Fuse 3 every=Round", "fudge Plague 9 every=day")
    assert [label.lower() for label in buttons(panels(table)["Time passes"])] == ["next round", "next day"]


def test_no_roll_by_the_service_is_previewed():
    # Any use of this secret would raise: it is not hexadecimal.
    shown = panels(replace(after("fudge Dying 1", "pool Fuse 1 fast"), secret="untouched"))
    for panel, label in (("Dying", "Roll 4dF"), ("Fuse", "Roll 1d6"), ("Time passes", "Next round")):
        control = buttons(shown[panel])[label]
        assert (control.does, control.ending) == ("The dice decide", "")
    assert buttons(shown["Dying"], "Physical dice")["+1"].ending == "expired"


def test_a_button_is_enabled_exactly_when_the_rules_accept_it():
    for table in list(tables_of_a_random_game(1))[::5]:
        for control in (each for panel in panels(table).values() for each in panel.controls if not each.asks):
            try:
                after(control.command, table=table)
            except Refused as refusal:
                said = refusal.message
            else:
                said = ""
            assert control.refusal == said, control


def test_a_seats_buttons_are_its_own_and_do_not_depend_on_a_secret():
    for table in tables_of_a_random_game(2):
        yours, others = controls.for_seat(table, "ash")
        secrets = [f"clear {name}" for name, each in table.countdowns.items() if each.visibility != "public"]
        assert (yours, others) == controls.for_seat(after(*secrets, table=table), "ash")
        for control in (each for panel in yours if not panel.prompts for each in panel.controls if not each.refusal):
            assert play(table, parse(control.command).command, Context(Dice("ab", 0)), Principal("player", "ash"))


def test_a_seat_has_its_own_sequence_and_not_anothers():
    table = after("sequence Ward owner=Ash card=Aegis", "sequence Hex owner=Brin", "clock Alarm 4")
    yours, others = controls.for_seat(table, "Ash")
    assert [panel.name for panel in yours] == ["Ward"]
    assert [panel.name for panel in others] == ["Hex", "Alarm"]
    assert "is locked while" in buttons(yours[0])["Flipside"].refusal


def test_a_seat_is_asked_for_a_card_only_at_a_table_that_plays_them():
    def titles(*lines):
        return [panel.name for panel in controls.prompts_for_seat(after(*lines), "Ash")]

    assert titles("clock Alarm 4") == titles("scene Bridge d6 hidden") == []
    assert titles("scene Bridge d6") == ["Action Card"]


def test_a_move_with_a_required_choice_has_a_button_for_each_value():
    class Steer(Move, frozen=True, tag="steer"):
        way: Literal["port", "starboard"]
        hard: bool = False

    class Hail(Move, frozen=True, tag="hail"):
        ship: str

    assert list(buttons_for(Steer, name="Gale")) == [
        Button("Steer port", Steer("Gale", "port")),
        Button("Steer starboard", Steer("Gale", "starboard")),
    ]
    assert list(buttons_for(Hail, name="Gale")) == []


@pytest.mark.parametrize("start", ["clock X 4", "scene X d6", "fudge X 4", "pool X 3", "timer X 10m", "sequence X"])
def test_a_pause_changes_no_drawer_but_for_resume_in_the_place_of_pause(start):
    running, paused = (panels(after(start, *more))["X"] for more in ((), ("pause X",)))
    drawers = [[(each.group, each.label) for each in panel.controls if each.group] for panel in (running, paused)]
    assert [(group, label.replace("Pause", "Resume")) for group, label in drawers[0]] == drawers[1]
    assert next(iter(buttons(paused))) == paused.quick[0].label == "Resume"


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        (["clock X 4"], ["+", "−"]),
        (["clock X 1", "tick X"], ["Clear"]),
        (["fudge X 4"], ["Roll 4dF"]),
        (["timer X 10m"], ["Pause"]),
        (["scene X d6"], []),
    ],
)
def test_a_line_has_the_one_or_two_buttons_that_move_it(lines, labels):
    assert [control.label for control in panels(after(*lines))["X"].quick] == labels


def test_a_memo_and_a_record_number_reach_the_gm_alone():
    table = after('clock Crows 6 group=Factions colour=red memo="They lie" owner=Ash')
    shown = [panels(table)["Crows"], next(crew.for_countdowns(table)), controls.for_seat(table, "Ash")[0][0]]
    assert [(panel.group, panel.colour) for panel in shown] == [("Factions", "red")] * 3
    assert [(panel.memo, panel.origin) for panel in shown] == [("They lie", 0), (None, None), (None, None)]


def test_a_seat_spends_destiny_and_moves_its_own_stress():
    tides = controls.for_seat(after(*EVENT), "Ash")[0][0]
    assert [control.label for control in tides.controls] == ["Add a die", "Spend Destiny", "Ash +1", "Ash −1"]
