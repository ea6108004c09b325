import json

import pytest

from doomclock.domain.kernel.principal import Principal
from doomclock.projections.controls.rehearsal import certain_refusal
from tests.support.given import given
from tests.support.table import Consumer

AMBUSH = ("fear start 1", "prepare Ambush clock Guards 4", "prepare Ambush fear gain 2")


def types(events):
    return [event["type"] for event in events]


def test_a_piece_is_secret_until_it_is_played_and_is_one_record(table_after):
    table = table_after(*AMBUSH, "clock Alarm 1", "when Alarm ends Ambush", "cue Lights")
    assert "Ambush" not in json.dumps([table.board(public=True), table.page(0)])
    assert [(piece["name"], len(piece["commands"])) for piece in table.board()["prepared"]] == [("Ambush", 2)]
    table.do("begin ambush")
    assert types(table.aired()) == ["clock_started", "fear_gained"]
    assert (table.do("undo")["board"]["fear"], table.shown("Guards")) == (1, None)


def test_a_piece_is_played_whole_or_not_at_all(table_after):
    table = table_after(*AMBUSH, "prepare Ambush fear spend 9", "clock Alarm 1", "when Alarm ends Ambush")
    refusal = table.refusal("begin Ambush")
    assert (refusal.code, refusal.message.startswith('Command 3 of "Ambush"')) == ("not_enough", True)
    reply = table.do("tick Alarm")
    assert "Ambush, which could not be played. Command 3" in reply["text"]
    assert (types(table.aired()), table.shown("Guards")) == (["clock_ticked", "clock_completed"], None)


@pytest.mark.parametrize("held", ["undo", "strike 1", "amend 1 note x", "session end", "prepare Other note x", "tick"])
def test_what_a_piece_cannot_hold(table_after, held):
    assert table_after().refusal(f"prepare Ambush {held}").code == "bad_command"


@pytest.mark.parametrize(
    ("start", "what", "moves", "fires"),
    [
        ("clock X 1", "ends", ["tick X"], 1),
        ("clock X 1", "ends", ["halt X"], 0),
        ("fudge X 1", "ends", ["stabilise X"], 0),
        ("fudge X 1", "Stabilised", ["stabilise X"], 1),
        ("countdown X 1 loop", "ends", ["tick X", "tick X"], 2),
        ("scene X d4", "tied", ["test X mixed"] * 3, 1),
        ("clock X 4", "fever", ["tick X", "tick X", "tick X -2", "tick X"], 2),
        ("clock X 1", "ends", ["tick X", "clock x 1", "tick x"], 2),
        ("clock X 1", "ends", ["rename X Y", "clock X 1", "tick X", "tick Y"], 1),
        ("clock X 1", "ends", ["when X ends Bell", "when X complete Bell", "tick X"], 1),
        ("clock X 1", "ends", ["discard Bell", "prepare Bell fear gain", "tick X"], 0),
    ],
)
def test_when_a_link_fires(table_after, start, what, moves, fires):
    table = table_after("fear start 1", "prepare Bell fear gain", start)
    table.answer("stage X 1 Fever")
    table.do(f"when X {what} Bell", *moves)
    assert table.board()["fear"] == 1 + fires


def test_a_link_may_name_a_countdown_that_a_piece_starts_and_nothing_that_it_cannot_get_to(table_after):
    table = table_after(*AMBUSH, "prepare Ambush stage Guards 2 Close", "prepare Bell cue Bell")
    table.do("when guards close Bell", "begin Ambush")
    assert types(table.do("tick Guards 2")["events"])[-2:] == ["piece_begun", "cued"]
    assert "Give `ends`, `Close`, `running`, `complete`" in table.refusal("when Guards edns Bell").message
    assert table.refusal("when Guards ends Belle").code == "unknown_name"


def test_prepared_commands_follow_a_rename_unless_a_piece_starts_that_name_anew(table_after):
    table = table_after("clock A 4", "prepare P tick A", "rename A B", "begin P")
    assert table.shown("B")["ticks"] == 1
    table = table_after("prepare P clock A 4", "prepare P tick A", "begin P", "rename A B", "begin P")
    assert (table.shown("A")["ticks"], table.shown("B")["ticks"]) == (1, 1)


def test_a_prepared_place_in_the_order_follows_a_rename(table_after):
    table = table_after("clock A 4", "clock Z 4", "prepare P edit Z before=A", "rename A B")
    assert [each["name"] for each in table.do("begin P")["board"]["countdowns"]] == ["Z", "B"]


def test_pieces_play_after_the_current_one_in_the_order_linked(table_after):
    pieces = ["prepare A tick Y", "prepare A cue A", "prepare B cue B", "prepare B begin A", "prepare C cue C"]
    table = table_after("clock X 1", "clock Y 1", *pieces, "when X ends A", "when X ends B", "when Y ends C")
    assert [event["label"] for event in table.do("tick X")["events"] if event["type"] == "cued"] == ["A", "B", "C"]


def test_each_command_of_a_piece_has_dice_of_its_own(table_after):
    piece = ["pool A 30", "pool B 30", "roll A", "roll B", "clear A", "pool A 30", "roll A"]
    table = table_after("prepare P note first", *(f"prepare P {line}" for line in piece))
    faces = [tuple(event["faces"]) for event in table.do("begin P")["events"] if "faces" in event]
    assert len(set(faces)) == 3
    table.do("strike 1")
    assert [event.faces for event in table.story()[-1].record.events if event.shown_roll()] == faces


def test_each_event_is_as_public_as_its_countdown_is_at_that_point(table_after):
    piece = ["hide Venom", "tick Venom", "tick Plot", "reveal Plot", "tick Plot"]
    table = table_after("fudge Venom 4", "stage Venom 1 Delirium", "clock Plot 4 hidden")
    table.do(*(f"prepare P {line}" for line in piece), "begin P")
    assert [(event["type"], event.get("ticks")) for event in table.aired()] == [
        ("vanished", None),
        ("appeared", None),
        ("clock_ticked", 2),
    ]


def test_a_players_command_sets_off_a_secret_piece_which_is_not_credited_to_them(table_after):
    table = table_after("clock Mine 1 owner=Ash", "clock Plot 4 hidden", "goal Vault d6", "prepare P tick Plot")
    table.do("prepare P test Vault crit", "prepare P test Vault miff by=Brin", "when Mine ends P")
    reply = table.do("tick Mine", principal=Principal("player", "Ash"))
    assert (table.shown("Plot")["ticks"], "Plot" in json.dumps(reply)) == (1, False)
    assert [event["by"] for event in reply["events"]] == ["Ash", "Ash", None, "Brin"]
    assert table.audit().faults == []


def test_a_cue_is_given_once(table_after):
    table = table_after("clock Alarm 2", "prepare P cue Lights", "when Alarm ends P", "tick Alarm 2")
    gm = Consumer(public=False)
    assert "cued" in types(gm.catch_up(table))
    for line in ("undo", "redo", "amend 1 clock Alarm 1"):
        table.do(line)
        assert "cued" not in types([*table.change().gm_events, *gm.read_a_page(table)["events"]])


def test_each_edit_of_a_piece_is_one_record_and_keeps_its_links(table_after):
    table = table_after(*AMBUSH, "prepare Ambush cue Drums", "clock Alarm 1", "when Alarm ends Ambush", "clear Alarm")

    def kept():
        (piece,) = table.board()["prepared"]
        return [(each["do"], each.get("by")) for each in piece["commands"]], len(piece["links"])

    said = table.do('prepare Ambush replacing=1 goal "Iron Gate" d6 by=Ash')["text"]
    assert said == 'Command 1 of the set piece Ambush becomes `goal "Iron Gate" 6 by=Ash`.'
    assert table.do("arrange Ambush 3 1")["text"] == "The set piece Ambush loses command 2."
    assert kept() == ([("cue", None), ("goal", "Ash")], 1)
    for line in ("arrange Ambush 1 3", "prepare Ambush replacing=3 cue Drums"):
        assert "no command 3" in table.refusal(line).message
    assert table.refusal("unlink Alarm halted Ambush").code == "unknown_name"
    table.do("unlink alarm ENDS ambush")
    assert kept()[1] == 0
    table.do("undo")
    table.do("undo")
    assert kept() == ([("goal", "Ash"), ("fear_gain", None), ("cue", None)], 1)


def test_a_link_follows_a_stage_to_its_new_label_and_a_new_label_alone_sets_nothing_off(table_after):
    table = table_after("clock Alarm 4", "stage Alarm 2 Steps", "prepare P cue Lights", "when Alarm Steps P")
    assert table.do("stage Alarm 2 Boots")["board"]["prepared"][0]["links"] == [{"name": "Alarm", "what": "Boots"}]
    assert "cued" in types(table.do("tick Alarm 2")["events"])
    assert types(table.do("stage Alarm 2 Shouts")["events"]) == ["stage_set", "stage_reached"]
    assert table.audit().faults == []


def test_a_link_stays_with_a_label_that_another_stage_still_has(table_after):
    table = table_after("clock A 4", "stage A 1 Steps", "stage A 3 Steps", "prepare P cue Lights", "when A Steps P")
    assert table.do("stage A 1 Boots")["board"]["prepared"][0]["links"] == [{"name": "A", "what": "Steps"}]


def test_a_link_that_cannot_fire_says_why(table_after):
    table = table_after("clock A 4", "stage A 2 Steps", "prepare P cue Lights", "when A Steps P")
    lines = ("tick A", "halt A", "clear A", "clock A 6", "stage A 5 steps", "clear A")
    lines += ("prepare Q clock A 4", "prepare Q stage A 1 Steps")
    off, no_stage = '"A" is not on the board.', '"A" has no stage "Steps".'
    said = [table.do(line)["board"]["prepared"][0]["links"][0].get("dead") for line in lines]
    assert said == [None, '"A" has ended.', off, no_stage, None, off, no_stage, None]


@pytest.mark.parametrize("amendment", ["amend 4 tick Alarm 4", "amend 4 tick Alarm 3"])
def test_an_amendment_says_that_its_cue_is_not_sent(table_after, amendment):
    table = table_after("clock Alarm 4", "prepare P cue Lights", "when Alarm ends P", "tick Alarm", "tick Alarm")
    said = table.do(amendment.replace(" tick", " drop tick"))["text"]
    assert ('The cue "Lights" is not sent.' in said, "Cue:" in said) == (True, False)


@pytest.mark.parametrize(
    ("commands", "refusal"),
    [
        (["roll Fuse", "tick Ghost"], 'Command 2 of "P": No countdown is called "Ghost"'),
        (["advance", "clock Alarm 4", "fear spend"], 'Command 3 of "P": Fear has not been started'),
        (["roll Fuse", "rename Fuse Wick", "tick Wick"], ""),
        (["roll Fuse", "pool Fuse 4"], ""),  # The roll may free the name.
        (["countdown Siege 1d6", "tick Siege"], ""),
    ],
)
def test_a_refusal_is_certain_only_if_no_roll_can_avert_it(commands, refusal):
    found = certain_refusal(given("pool Fuse 1", *(f"prepare P {each}" for each in commands)).table, "p")
    assert (found.startswith(refusal), bool(found)) == (True, bool(refusal))
