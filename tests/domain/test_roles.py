"""What a seat may do with a command, and that no answer to one depends on a secret."""

from types import SimpleNamespace

import pytest

from doomclock.adapters.application import idempotency, token_bucket
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.unparsed_line import UnparsedLine
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel.principal import GM, VIEWER, Principal
from tests.support.table import plain

ASH, CREW, SECOND_GM = Principal("player", "Ash"), Principal("crew", "Booth"), Principal("gm", "Deck")
OPEN = ("cohort Ash", "scenario start", "event start", "fudge Dying 9 owner=ash", "clock Alarm 9")


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("roll Dying", True),
        ("tick Dying", True),
        ("roll Dying -4", False),
        ("stabilise Dying", False),
        ("tick Alarm", False),
    ],
)
def test_a_player_ticks_what_they_own_and_rolls_it_with_the_services_dice(table_after, line, allowed):
    table = table_after(*OPEN)
    assert table.answer(line, ASH)["ok"] == allowed
    assert table.audit().faults == []


def test_a_viewer_plays_nothing(table_after):
    assert table_after(*OPEN).refusal("add dice", VIEWER).code == "forbidden"


def test_the_crew_moves_the_whole_table_with_advance_and_is_told_only_what_is_public(table_after):
    table = table_after(*OPEN, "fudge Plot 9 threshold=-4 hidden")
    reply = table.do("advance by=Ash", principal=CREW)
    assert (table.shown("Plot")["ticks"], [event["name"] for event in reply["events"]], "seq" in reply) == (
        1,
        ["Dying"],
        False,
    )
    record = table.history.log.latest.record
    assert (record.by, record.seat, record.role, table.audit().faults) == ("Ash", "Booth", "crew", [])


@pytest.mark.parametrize("principal", [ASH, CREW])
@pytest.mark.parametrize(
    "line",
    ["tick Plot", "tick Plo", "clear Plot", "advance moon", "advance day", "card Oath flipside", "note x", "result 9"],
)
def test_no_answer_to_a_seat_depends_on_a_secret(table_after, principal, line):
    secrets = ("fudge Plot 9 every=moon owner=Ash hidden", "sequence Pact owner=Ash card=Oath hidden")
    assert table_after(*OPEN, *secrets).answer(line, principal) == table_after(*OPEN).answer(line, principal)


@pytest.mark.parametrize("principal", [ASH, CREW])
def test_a_seats_line_is_read_against_a_table_that_holds_no_secret(table_after, principal):
    secrets = (
        *("clock Plot 4 hidden", "clock Omen 4 veiled", 'edit Alarm memo="The duke lies"', "prepare Ambush cue Lights"),
        {"do": "define", "tracker": {"name": "Betrayal", "meters": {"trust": {}}}},
    )

    def seen(table):
        tables = []
        line = UnparsedLine(None, lambda table: tables.append(table) or parse("add dice"))
        table.run(table.service.commands.submit("main", line, principal))
        return tables

    # A veiled countdown's name is public, and its kind and numbers are not.
    assert seen(table_after(*OPEN, *secrets)) == seen(table_after(*OPEN, "goal Omen d8 veiled"))


def test_a_seat_is_refused_in_plain_words(table_after):
    table = table_after(*OPEN, "result")
    assert table.refusal("add dice", ASH).message == "The turn's result is in, so that cannot be done now."
    assert "Legal now" in table.refusal("add dice").message


def test_a_players_limits_are_checked_on_arrival_only(table_after, monkeypatch):
    table = table_after(*OPEN)
    assert [table.answer(f"trait Rage doom cost={cost}", ASH)["ok"] for cost in (10, 11)] == [True, False]
    now = [1e9]
    monkeypatch.setattr(token_bucket, "time", SimpleNamespace(monotonic=lambda: now[0]))
    codes = [table.answer("card Aegis focus", ASH).get("error", {}).get("code") for _ in range(61)]
    assert codes == [*[None] * 60, "too_many"]
    assert table.answer("tick Alarm", CREW)["ok"]
    now[0] += 1
    assert [table.answer("card Aegis focus", ASH)["ok"] for _ in range(6)] == [*[True] * 5, False]
    assert table.do("amend 1 cohort Ash Brin")["ok"]
    assert table.audit().faults == []


@pytest.mark.parametrize("principal", [ASH, CREW, SECOND_GM])
def test_no_seat_pushes_a_gms_id_out_of_memory(table_after, monkeypatch, principal):
    monkeypatch.setattr(idempotency, "REMEMBERED_IDS", 5)
    table = table_after(*OPEN)
    seq = table.do("tick Alarm id=once")["seq"]
    table.do(*(f"card Aegis focus id={id}" for id in ("once", *range(20))), principal=principal)
    restarted = reply_to(Service(table.store), "main", "tick Alarm id=once", GM)
    assert table.do("tick Alarm id=once")["seq"] == plain(table.run(restarted))["seq"] == seq
