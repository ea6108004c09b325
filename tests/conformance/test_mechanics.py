"""What holds for every mechanic that is found, shown on its own examples."""

import json
import re
from contextlib import closing
from typing import get_type_hints

import pytest
from jsonschema import Draft202012Validator
from msgspec.structs import force_setattr, replace

from doomclock import Refused
from doomclock.adapters.contracts.json_schema import documents
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.aggregate.table import MECHANICS
from doomclock.domain.kernel.countdown import Ended, Roll, Start, StatusChanged
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.lifecycle import Lifecycle
from doomclock.domain.kernel.mechanic import CountdownMechanic, members
from doomclock.domain.log.record import COMMANDS, EVENTS
from doomclock.domain.secrecy.audience import StandIn
from doomclock.projections import controls
from doomclock.projections.mechanics import VOICES
from doomclock.projections.odds.chances import Estimates
from doomclock.projections.odds.countdown import odds, running_by_chance
from doomclock.projections.recap.marks import mark_of
from doomclock.projections.recap.tallies import dice_of, tallies
from tests.conformance.examples import KINDS, WITH_EVENTS, games_of, opening_of, strays, walk
from tests.support.stories import recap
from tests.support.table import PlayedTable

every_mechanic = pytest.mark.parametrize("mechanic", WITH_EVENTS, ids=lambda mechanic: mechanic.name)
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
PLACES = {"type", "text", "version", "n", "by", "ended", "tone", "physical"}


@pytest.fixture(scope="module")
def schemas():
    return {name: Draft202012Validator(schema) for name, schema in documents().items()}


def tables_of(mechanic, visibility="public"):
    """A table for each game, after each of its lines."""
    for game in games_of(mechanic):
        with closing(PlayedTable()) as table:
            for line in game:
                starts = isinstance(parse(line.text).command, Start)
                table.do(f"{line.text} visibility={visibility}" if starts else line.text)
                yield table


def finished(mechanic):
    for game in games_of(mechanic):
        with closing(PlayedTable(*(line.text for line in game))) as table:
            yield table


def test_no_two_structs_share_a_tag_and_every_event_has_a_voice():
    assert len({command.verb() for command in COMMANDS}) == len(COMMANDS)
    assert len({event.tag() for event in (*EVENTS, *members(StandIn))}) == len(EVENTS) + len(members(StandIn))
    assert len({mechanic.name for mechanic in MECHANICS}) == len(MECHANICS)
    assert set(VOICES) == {*EVENTS, *members(StandIn)}


@every_mechanic
def test_its_examples_lead_where_they_say_and_hold_every_event(mechanic):
    assert strays(mechanic) == []
    games = games_of(mechanic, waiting=True)
    seen = {type(event) for game in games for _, events, _ in walk(mechanic, game) for event in events}
    assert set(members(mechanic.events)) - seen == set()


@every_mechanic
def test_its_unions_are_the_ones_that_its_code_is_checked_against(mechanic):
    declared = mechanic.moves if isinstance(mechanic, CountdownMechanic) else mechanic.commands
    assert set(members(list(get_type_hints(mechanic.decide).values())[1])) == set(members(declared))
    assert {each for each in members(declared) if each.typed} <= set(mechanic.all_commands)
    for command in mechanic.all_commands:
        example = parse(help_for(command).example).command
        assert (type(example), parse(spell(example)).command) == (command, example)
        assert spell(example).startswith((command.verb(), '{"do":"define"'))  # JSON would always read back.


@pytest.mark.parametrize(
    "mechanic",
    [each for each in MECHANICS if each.lifecycle and not getattr(each, "lifecycle_for", None)],
    ids=lambda mechanic: mechanic.name,
)
def test_a_wrong_destination_in_any_row_fails_its_examples(mechanic):
    right, unnoticed = mechanic.lifecycle, []
    for place, step in enumerate(right.steps):
        for wrong in set(right.states) - ({step.to} if step.to else set(step.sources)):
            steps = [*right.steps[:place], replace(step, to=wrong), *right.steps[place + 1 :]]
            force_setattr(mechanic, "lifecycle", Lifecycle(*steps))
            try:
                if not strays(mechanic):
                    unnoticed.append((step, wrong))
            except (Refused, TypeError, IndexError):
                pass
            finally:
                force_setattr(mechanic, "lifecycle", right)
    assert unnoticed == []


@every_kind
def test_a_state_is_an_ending_just_where_its_machine_has_no_way_on(kind):
    for game in games_of(kind):
        with closing(PlayedTable()) as table:
            for line in game:
                table.do(line.text)
                transition = table.change().transition
                for event in (each for each in transition.record.events if isinstance(each, StatusChanged)):
                    countdown = transition.after.countdowns[event.name]
                    if isinstance(countdown, kind.state):
                        no_way_on = not kind.lifecycle_of(countdown).legal(event.status)
                        assert (countdown.status, isinstance(event, Ended)) == (event.status, no_way_on)


@every_mechanic
def test_every_event_is_told_in_a_whole_sentence_and_fits_the_schemas(mechanic, schemas):
    for table in tables_of(mechanic):
        change = table.change()
        for event in (*change.gm_events, *change.public_events):
            assert re.fullmatch(r"([^a-z].*[.!?])?", event["text"])
            assert not re.search(r"None|UNSET|[_{}]|  |\.\.", event["text"] + getattr(mark_of(event), "title", ""))
            assert all(isinstance(amount, int) for _, amount in tallies(event))
            assert (dice_of(event) is not None) == ("physical" in event)
        assert any(event["text"] for event in change.gm_events)
        for event in table.aired():
            schemas["public-event.json"].validate(event)
    for table in finished(mechanic):
        schemas["board.json"].validate(table.board())
        schemas["public-board.json"].validate(table.board(public=True))


@every_mechanic
def test_only_marked_fields_go_on_air(mechanic):
    by_tag = {event.tag(): event for event in VOICES}
    for table in tables_of(mechanic):
        for event in table.aired():
            assert event.keys() - PLACES <= set(marked(by_tag[event["type"]], "public"))
        assert "UNSET" not in json.dumps(table.board(public=True))
        state = table.change().transition.after
        for shown in table.board(public=True)["countdowns"]:
            countdown = state.countdowns[shown["name"]]
            assert not shown.keys() & {*countdown.__struct_fields__} - {*marked(type(countdown), "public")}


@every_kind
def test_a_hidden_countdown_leaves_no_trace(kind):
    with closing(PlayedTable()) as empty:
        for table in tables_of(kind, "hidden"):
            assert (table.aired(), table.board(public=True)) == ([], empty.board(public=True))


@every_kind
def test_a_veiled_countdown_shows_only_its_name_and_status(kind):
    for table in tables_of(kind, "veiled"):
        assert all(each.keys() == {"name", "visibility", "status"} for each in table.board(public=True)["countdowns"])
        about_it = (event for event in table.aired() if "name" in event)
        assert {event["type"] for event in about_it} <= {"appeared", "status_changed", "vanished"}


@every_mechanic
def test_every_command_is_undone_and_redone_and_the_log_passes_its_audit(mechanic):
    for table in finished(mechanic):
        boards = [{**table.board(at=seq), "seq": None} for seq in range(table.seq + 1)]
        there_and_back = [*["undo"] * (len(boards) - 1), *["redo"] * (len(boards) - 1)]
        travelled = [{**table.do(line)["board"], "seq": None} for line in there_and_back]
        assert travelled == [*boards[-2::-1], *boards[1:]]
        assert (table.audit().faults, table.audit().undecided) == ([], [])


@every_mechanic
def test_its_state_survives_a_snapshot(mechanic):
    for table in finished(mechanic):
        table.do("note a slip", f"strike {table.seq + 1}")  # An amendment always takes one.
        assert table.run(table.store.keys("snapshot."))
        assert table.board(cold=True) == table.board()


@every_mechanic
def test_it_has_its_place_in_the_recap_and_the_audit(mechanic):
    for table in finished(mechanic):
        sheet = recap(table.lines(), "csv", public=False)
        events = [event for seq in range(1, table.seq + 1) for event in table.change(seq).gm_events]
        assert all(event["text"].replace('"', '""') in sheet for event in events)
        table.do("rewind 0")
        assert len(table.audit().undone_rolls) == sum("physical" in event for event in events)


@every_kind
def test_it_has_buttons_that_work_and_odds_if_it_rolls(kind):
    opening, name = opening_of(kind, games_of(kind)[0])
    with closing(PlayedTable(*(line.text for line in opening))) as table:
        state = table.change().transition.after
        countdown = state.countdowns[name]
        panel = controls.for_countdown(countdown)
        pressed = [control for control in panel.controls if not (control.group or control.asks or control.refusal)]
        assert pressed
        assert panel.meters
        for control in pressed:
            table.do(control.command, "undo")
        if Roll in kind.lifecycle.commands and not kind.lifecycle_for:
            ((_, chance),) = running_by_chance(state)
            assert sum(odds([(1.0, countdown)], Estimates().of(chance)).endings.values()) == pytest.approx(1)
