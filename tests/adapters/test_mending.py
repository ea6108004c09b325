"""Amending and striking: the table becomes what it would have been, and no die changes."""

import json
import shutil
from pathlib import Path

import pytest

import doomclock
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.log import amendment
from tests.support.logs import audit, forged
from tests.support.processes import cli, cli_json
from tests.support.stories import recap

BRIDGE = ("scene Bridge d8", "test Bridge failure by=Ash", "clock Alarm 4", "tick Alarm", "test Bridge success")


def rolls(table):
    events = ((transition.record.seq, event) for transition in table.story() for event in transition.record.events)
    return {
        (seq, event.name): (rolled.raw.nth, rolled.faces) for seq, event in events if (rolled := event.shown_roll())
    }


def test_later_commands_are_decided_again_and_keep_their_numbers_names_and_times(table_after):
    table = table_after(*BRIDGE)
    before, stored = [(each.record.seq, each.record.by, each.record.at) for each in table.story()], table.lines()
    reply = table.do("amend 2 test Bridge success")
    assert reply["text"] == (
        "Record 2 is amended. Ash succeeds at Bridge: Hope spins down to 7. "
        "That changes the outcome of 1 later command."
    )
    assert (table.shown("Bridge")["hope"], table.shown("Bridge")["dread"]) == (6, 8)
    assert [(each.record.seq, each.record.by, each.record.at) for each in table.story()] == before
    assert table.lines()[:-1] == stored
    assert [revision["seq"] for revision in json.loads(table.lines()[-1])["revisions"]] == [2, 5]
    assert table.shown("Bridge", at=5)["dread"] == 7


def test_by_is_the_corrected_commands_and_id_is_the_amendments(table_after):
    table = table_after(*BRIDGE)
    first, again = (table.do("amend 2 test Bridge success by=Brin id=mend expect=5") for _ in range(2))
    assert (first["seq"], again["seq"], first["events"][0]["by"]) == (6, 6, None)
    table.do("amend 1 scene Bridge d10")
    assert table.story()[1].record.by == "Brin"


def test_a_command_that_no_longer_fits_is_named_or_dropped(table_after):
    table = table_after(*BRIDGE)
    refusal = table.refusal("strike 3")
    assert (refusal.code, "Record 4, `tick`" in refusal.message, "`drop`" in refusal.message) == (
        "conflict",
        True,
        True,
    )
    reply = table.do("strike 3 drop")
    assert reply["events"][0]["dropped"] == [
        {"seq": 4, "command": {"do": "tick", "name": "Alarm", "steps": 1, "die": None}}
    ]
    assert table.refusal("amend 4 note x").code == "conflict"
    assert [line["seq"] for line in table.audit().undone] == [3, 4]


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("amend 3 clock Other 4", "bad_command", "Only a start"),
        ("amend 3 undo", "bad_command", "cannot take the place"),
        ("amend 3 session end", "bad_command", "cannot take the place"),
        ("amend 3 strike 2", "bad_command", "cannot take the place"),
        ("strike 1", "bad_command", "but for its title"),
        ("amend 1 note x", "bad_command", "but for its title"),
        ("strike 4", "conflict", "not a command in force"),
        ("strike 5", "bad_command", "is an undo, a redo, a rewind or an amendment"),
        ("strike 99", "bad_command", "no record 99"),
        ("amend 3 tick Nobody", "unknown_name", "Nobody"),
    ],
)
def test_what_cannot_be_amended(table_after, line, code, saying):
    refusal = table_after("session start", "clock Alarm 4", "tick Alarm", "tick Alarm", "undo").refusal(line)
    assert (refusal.code, saying in refusal.message) == (code, True)


def test_a_game_nights_title_is_amended_under_the_same_dice(table_after):
    table = table_after(
        "session start Epsiode 1", "pool Fuse 30", "roll Fuse", "session end", "session start", "roll Fuse"
    )
    dice = rolls(table)
    table.do("amend 1 session start Episode 1")
    assert rolls(table) == dice
    told = recap(table.lines(), "markdown", night=1)
    assert ("Episode 1" in told, "Epsiode" in told) == (True, False)


def test_no_die_changes_when_an_earlier_roll_is_struck(table_after):
    table = table_after("note first", "fudge Dying 99", "roll Dying", "roll Dying", "countdown Siege 9d100", "advance")
    dice = rolls(table)
    table.do("strike 1", "strike 3")
    del dice[3, "Dying"]
    assert rolls(table) == dice
    assert table.do("roll Dying")["events"][0]["nth"] == 4
    assert [(roll["seq"], roll["name"]) for each in table.audit().amendments for roll in each["rolls"]] == [
        (3, "Dying")
    ]


def test_striking_the_latest_roll_is_no_re_roll(table_after):
    table = table_after("pool Fuse 40", "roll Fuse", "roll Fuse", "note later")
    struck = rolls(table)[3, "Fuse"]
    table.do("strike 3", "roll Fuse")
    assert rolls(table)[6, "Fuse"] == struck


def test_a_new_roll_comes_after_every_roll_in_force(table_after):
    table = table_after("fudge Dying 99", "roll Dying +1", "roll Dying", "roll Dying")
    dice = rolls(table)
    table.do("amend 2 roll Dying", "roll Dying")
    assert [nth for nth, _ in rolls(table).values()] == [3, 1, 2, 4]
    assert rolls(table)[3, "Dying"] == dice[3, "Dying"]


def test_a_larger_pool_takes_its_extra_faces_from_the_same_roll(table_after):
    table, larger = table_after("pool Fuse 5", "roll Fuse"), table_after("pool Fuse 9", "roll Fuse")
    table.do("amend 1 pool Fuse 9")
    assert rolls(table) == rolls(larger)
    assert table.audit().amendments[0]["rolls"] == []


def test_later_commands_follow_a_respelt_countdown_and_not_its_namesake(table_after):
    game = ("clock Alram 2", "prepare Raid tick alram", "when Alram ends Raid", "tick ALRAM", "clear Alram")
    table = table_after(*game, "clock Alram 6", "tick Alram")
    table.do("amend 1 clock Alarm 2")
    assert [json.loads(bytes(each.record.command)).get("name") for each in table.story()] == [
        *("Alarm", None, "Alarm", "Alarm", "Alarm"),
        *("Alram", "Alram"),
    ]
    (piece,) = table.board()["prepared"]
    assert (piece["commands"][0]["name"], piece["links"][0]["name"]) == ("Alarm", "Alarm")


@pytest.mark.parametrize(("mending", "name"), [("strike 2", "Alarm"), ("amend 2 rename Alarm Bells", "Bells")])
def test_later_commands_follow_a_mended_rename(table_after, mending, name):
    table = table_after("clock Alarm 4", "rename Alarm Sirens", "tick Sirens", mending)
    assert table.shown(name)["ticks"] == 1


def test_a_start_keeps_its_visibility_unless_the_line_gives_one(table_after):
    table = table_after("clock Plot 4 hidden", "tick Plot", "amend 1 clock Scheme 6")
    assert (table.shown("Scheme")["visibility"], table.aired()) == ("hidden", [])


def test_amending_a_start_to_hidden_takes_it_out_of_every_public_recap(table_after):
    table = table_after("clock Alarm 4", "clock Betrayal 4", "tick Betrayal", "amend 2 clock Betrayal 4 hidden")
    assert table.aired() == [
        {"type": "corrected", "text": "An earlier move is corrected.", "version": 4, "n": 0, "by": None, "keep": 1}
    ]
    for format in ("html", "markdown", "csv", "vtt", "srt"):
        assert "Betrayal" not in recap(table.lines(), format, public=True)
    assert "Betrayal" not in json.dumps(table.page(0))


@pytest.mark.parametrize(
    "mending",
    [
        "amend 1 clock Plot 4 visibility=public",
        "amend 1 clock Plan 4 veiled",
        "amend 2 reveal Plot",
        "strike 4",
        "amend 4 veil Slip",
    ],
)
def test_an_amendment_never_shows_more_of_a_secret(table_after, mending):
    refusal = table_after("clock Plot 4 hidden", "tick Plot", "clock Slip 4", "hide Slip", "clear Slip").refusal(
        mending
    )
    assert (refusal.code, "`reveal`" in refusal.message) == ("conflict", True)


def test_a_prepared_start_that_is_respelt_stays_as_secret_as_it_was(table_after):
    table = table_after("prepare P clock Trator 8 hidden", "begin P", "tick Trator")
    assert table.refusal("amend 1 prepare P clock Traitor 8 veiled").code == "conflict"
    table.do("amend 1 prepare P clock Traitor 8")
    assert (table.shown("Traitor")["ticks"], table.aired()) == (1, [])


def test_an_amendment_never_airs_a_name_that_was_changed_while_hidden(table_after):
    table = table_after("clock Traitor 4 hidden", "rename Traitor Omen", "reveal Omen")
    assert 'the hidden name "Traitor"' in table.refusal("strike 2").message
    assert table.do("amend 2 rename Traitor Portent")["board"]["countdowns"][0]["name"] == "Portent"


def test_a_hidden_namesake_can_be_struck(table_after):
    assert table_after("clock A 1", "tick A", "clock A 4 hidden", "strike 3").shown("A")["status"] == "complete"


def test_a_seats_moves_stand_when_their_countdown_is_amended_to_hidden(table_after):
    table = table_after("clock Traitor 4 owner=Ash")
    table.do("tick Traitor", principal=Principal("crew", "Booth"))
    table.do("tick Traitor", principal=Principal("player", "Ash"))
    assert "It is hidden." in table.do("amend 1 clock Traitor 4 owner=Ash hidden")["text"]
    assert (table.shown("Traitor")["ticks"], table.audit().faults) == (2, [])


@pytest.mark.parametrize("mending", ["amend 2 countdown A 2", "amend 1 prepare P pool Wick 30"])
def test_no_die_changes_for_a_countdown_that_a_set_piece_started(table_after, mending):
    game = ("prepare P pool Fuse 30", "countdown A 3", "when A ends P", *["action success hope"] * 3)
    table = table_after(*game, "roll Fuse", "advance")
    dice = list(rolls(table).values())
    table.do(mending)
    assert (list(rolls(table).values()), table.audit().faults) == (dice, [])


def test_the_audience_hears_of_a_changed_board_even_when_the_story_reads_the_same(table_after):
    table = table_after("clock Plot 4 hidden", "tick Plot", "reveal Plot", "amend 2 tick Plot 3")
    assert [(event["type"], event["keep"]) for event in table.aired()] == [("corrected", 1)]


def test_a_players_command_is_decided_again_as_that_players(table_after):
    table = table_after("sequence Ward owner=Ash")
    table.do("use Ward", principal=Principal("player", "Ash"))
    assert table.refusal("amend 1 sequence Ward owner=Brin").code == "conflict"
    table.do("amend 2 halt Ward")
    assert (table.story()[1].record.principal.role, table.audit().faults) == ("gm", [])


def test_a_preview_shows_what_would_change_and_records_nothing(table_after):
    table = table_after(*BRIDGE, "clock Plot 4 hidden", "tick Plot")
    shown = table.preview("amend 2 test Bridge success")
    assert shown["changes"] == shown["on_air"] == ["Bridge: Hope 7 → 6, Dread 7 → 8"]
    secret = table.preview("strike 6", dropping=True)
    assert (secret["changes"], secret["on_air"], secret["caption"]) == (["Plot leaves the board"], [], "")
    assert [(each["seq"], each["line"]) for each in secret["dropped"]] == [(7, "tick Plot")]
    assert table.seq == 7
    assert table.do("amend 2 test Bridge success")["board"] == shown["board"]


@pytest.mark.parametrize(
    ("line", "rolls"),
    [
        ("roll Fuse", True),
        ("amend 1 pool Fuse 31", True),
        ("amend 3 roll Fuse", True),
        ("amend 4 countdown Siege 2d8", True),
        ("amend 1 pool Fuse 29", False),
        ("amend 4 countdown Storm 2d6", False),
        ("strike 3", False),
    ],
)
def test_a_preview_never_shows_a_roll_that_has_not_been_made(table_after, line, rolls):
    table = table_after("pool Fuse 30", "roll Fuse", "note x", "countdown Siege 2d6")
    shown = table.preview(line)
    assert shown["rolls"] == rolls
    assert shown["board"] == (table.board() if rolls else table.do(line)["board"])


def test_the_audit_decides_an_amendment_again(table_after):
    lines = table_after(*BRIDGE, "amend 2 test Bridge success").lines()
    (listed,) = audit(lines).amendments
    assert (listed["record"], listed["was"]["result"], listed["now"]["result"]) == (2, "failure", "success")
    for forgery in (
        lambda record: record["revisions"][1]["events"][0].update(hope=3),
        lambda record: record["revisions"].pop(),
        lambda record: record["revisions"][1].update(events=[7]),
        lambda record: record["events"][0].update(heard_until=None),
        lambda record: record.pop("revisions"),
    ):
        assert audit(forged(lines, lambda records: forgery(records[6]))).faults[0].seq == 6  # noqa: B023


def test_the_ledger_is_of_the_mended_story(table_after):
    table = table_after("cohort Ash", "scenario start", "gain doom 9", "gain doom 1", "amend 3 set doom 3")
    found = table.audit()
    assert (found.ledger["Doom"]["earned"], found.ledger["Doom"]["overridden"], found.ledger["Doom"]["end"]) == (
        1,
        2,
        4,
    )
    assert [(each["seq"], each["change"]) for each in found.overrides] == [(5, 2)]


def test_it_reaches_back_a_thousand_commands_and_no_further_than_its_limit(table_after, monkeypatch):
    turn = ("gain doom 5", "hand of doom", "result 7 1", "turn end")
    table = table_after("cohort Ash Brin Cato Dara", "scenario start", "event start", "gain doom 1", *turn * 250)
    doom = table.board()["tides"]["doom"]
    assert table.do("amend 4 gain doom 3")["board"]["tides"]["doom"] == doom + 2
    monkeypatch.setattr(amendment, "REACH", 1_000)
    assert table.refusal("strike 4").code == "too_large"


def test_a_released_store_is_amended_and_goes_through_export_import_and_audit(tmp_path, store_path):
    shutil.copyfile(Path(__file__).parents[1] / "fixtures" / "v1" / "v1.sqlite", store_path)
    with doomclock.Table(store_path) as table:
        first = next(line for line in table.log() if line["command"]["do"] == "note" and not line["undone"])
        reply = table.do(f"strike {first['seq']}")
        assert (reply.text, next(table.log(after=first["seq"] - 1))["undone"]) == (
            f"Record {first['seq']} is struck.",
            True,
        )
    exported = cli("export", "--store", store_path).stdout
    assert cli("import", "-", "--store", tmp_path / "copy.db", input=exported).returncode == 0
    assert cli_json("board", "--store", tmp_path / "copy.db") == reply.board


def test_the_terminal_shows_a_dry_run_and_an_amendment(store_path):
    cli("play", "-", "--store", store_path, input="\n".join(BRIDGE))
    shown = cli("do", "--dry-run", "strike", 3, "drop", "--store", store_path).stdout
    assert all(part in shown for part in ("Nothing was recorded", "Alarm leaves the board", "4  tick Alarm"))
    assert cli_json("do", "amend", 2, "test", "Bridge", "crit", "by=Ash Grey", "--store", store_path)["seq"] == 6
    assert "Record 2, `test Bridge failure`, is now `test Bridge crit`." in cli("audit", "--store", store_path).stdout
    assert "[by Ash Grey, amended]" in cli("log", "--store", store_path).stdout
