import json

import pytest

from tests.support.games import play, public_view

STARTS = ["scene X d4", "goal X d4", "sequence X", "fudge X 2", "pool X 2", "clock X 2", "countdown X 2"]


def told(*lines):
    """The public events of the last line."""
    return [
        {key: value for key, value in event.items() if key not in ("version", "by", "n")}
        for event in public_view(lines)[-1]["events"]
    ]


@pytest.mark.parametrize("start", STARTS)
def test_a_hidden_countdown_leaves_no_trace(start):
    steps = public_view([f"{start} hidden", "halt X", "undo", "redo", "rewind 1", "hide X", "clear X", "rewind 0"])
    assert {json.dumps(step) for step in steps} == {json.dumps(public_view(["note nothing"])[0])}


def test_a_veiled_countdown_does_not_tell_its_kind():
    stories = [public_view([f"{start} veiled", "halt X", "undo", "clear X"]) for start in STARTS]
    assert all(story == stories[0] for story in stories)
    assert stories[0][0]["board"]["countdowns"] == [{"name": "X", "visibility": "veiled", "status": "running"}]
    assert [step["events"][0]["type"] for step in stories[0]] == ["appeared", "status_changed", "undone", "vanished"]


def test_a_veiled_countdown_moves_in_silence_until_its_status_changes():
    veiled = ("fudge X 2 veiled", "stage X 1 Fever", "roll X +4")
    assert told(*veiled) == told(*veiled, "undo") == []
    assert [event["type"] for event in told(*veiled, "roll X +4")] == ["status_changed"]


def test_hiding_looks_like_clearing():
    assert public_view(["goal X d4", "hide X"]) == public_view(["goal X d4", "clear X"])


def test_stages_are_secret_until_reached():
    lines = ["fudge Venom 3", "stage Venom 1 Fever", "stage Venom 2 Delirium", "undo", "redo", "tick Venom"]
    seen = json.dumps(public_view(lines))
    assert "Fever" in seen
    assert "Delirium" not in seen


def test_one_record_is_filtered_event_by_event():
    table = ("fudge Seen 9 threshold=-4", "fudge Secret 9 hidden", "advance")
    assert [event["name"] for event in told(*table)] == ["Seen"]
    (undone,) = told(*table, "undo")
    assert undone == {"type": "undone", "text": "The last move is taken back."}


def test_undoing_a_reveal_hides_again_and_the_version_still_rises():
    steps = public_view(["goal X d4 hidden", "reveal X", "undo", "undo"])
    assert [(step["board"]["version"], len(step["board"]["countdowns"])) for step in steps] == [
        (0, 0),
        (1, 1),
        (2, 0),
        (2, 0),
    ]


def test_a_rewind_names_no_record():
    assert told("note one", "note two", "goal X d4", "rewind 2") == [{"type": "rewound", "text": "The table rewinds."}]


def test_a_note_is_private_unless_public_follows_it():
    assert told("note the public square burns") == []
    assert told('note "Act two" public') == [{"type": "noted", "note": "Act two", "text": "Act two."}]


def test_an_action_roll_does_not_betray_a_hidden_countdown():
    assert told("countdown X 5 hidden", "action success fear") == []
    assert [event["type"] for event in told("countdown X 5", "action success fear")] == [
        "action_rolled",
        "countdown_moved",
    ]


def test_a_public_roll_does_not_count_the_hidden_ones_before_it():
    (rolled,) = told("fudge X 9 hidden", "roll X", "reveal X", "roll X")
    assert rolled.keys() == {"type", "name", "total", "faces", "ticks", "limit", "moved", "physical", "text"}


@pytest.mark.parametrize("mending", [["undo"], ["hide Lich"], ["hide Lich", "reveal Lich", "undo"], ["rewind 0"]])
def test_mending_a_slip_does_not_say_the_name_again(mending):
    (event,) = told("clock Lich 4", *mending)
    assert "Lich" not in event["text"]


@pytest.mark.parametrize(
    "slip",
    [
        ['note "The duke is the traitor" public'],
        ["fear start 2", "fear gain 1 The duke is the traitor"],
        ["fudge X 4", 'stage X 1 "The duke is the traitor"', "tick X"],
        ["session start The duke is the traitor"],
        ["clock X 4", 'rename X "The duke is the traitor"'],
    ],
)
@pytest.mark.parametrize("mending", [["undo"], ["undo", "redo"], ["rewind 0"]])
def test_a_correction_quotes_nothing(slip, mending):
    assert "duke" in json.dumps(told(*slip))
    (event,) = told(*slip, *mending)
    assert "duke" not in json.dumps(event)


def test_a_rewind_is_announced_when_only_the_story_changes():
    assert [event["type"] for event in told('note "Act two" public', "rewind 0")] == ["rewound"]


def test_a_night_ends_in_one_sentence():
    night = ["session start", *(line for n in range(5) for line in (f"clock C{n} 1", f"tick C{n}")), "session end"]
    events = told(*night)
    assert [event["type"] for event in events] == [*["vanished"] * 5, "session_ended"]
    assert [event["text"] for event in events if event["text"]] == ["Game night 1 ends."]
    assert play(night)[-1]["text"] == "Game night 1 ends."


@pytest.mark.parametrize(("start", "typed"), [("fudge X 9", "++++"), ("pool X 2", "1 2")])
def test_typed_dice_are_marked_on_air(start, typed):
    (by_hand,), (by_the_service, *_) = told(start, f"roll X {typed}"), told(start, "roll X")
    assert (by_hand["physical"], by_the_service["physical"]) == (True, False)
    assert ["at the table" in event["text"] for event in (by_hand, by_the_service)] == [True, False]


@pytest.mark.parametrize("veil", ["", "veiled"])
def test_an_ending_says_that_it_is_one(veil):
    assert told(f"clock X 1 {veil}", "tick X")[-1]["ended"] is True
    assert "ended" not in told(f"clock X 1 {veil}", "pause X")[-1]
