"""What a reader who was away is sent. The conformance suite shows that it always adds up to the story."""

import json
import threading
from itertools import islice

import pytest

import doomclock
from doomclock.adapters.application import catching_up, missed_events
from doomclock.domain.log.record import Entry, decode, encode
from doomclock.domain.log.restoration import restored_record
from tests.support.table import Consumer


def told(page):
    return [(each["version"], each["type"], each.get("keep"), each.get("restated", False)) for each in page["events"]]


def test_what_was_undone_is_left_out_and_the_undo_is_not(table_after):
    table = table_after("clock Alarm 4", "note secret", 'note "The duke did it" public', "undo", "tick Alarm")
    page = table.page(0)
    assert told(page) == [(1, "clock_started", None, False), (3, "undone", 1, False), (4, "clock_ticked", None, False)]
    assert (page["version"], page["more"], page["gap"], page["board"]) == (4, False, False, table.board(public=True))
    assert table.page(4)["events"] == []


def test_a_correction_is_followed_by_what_is_in_force_after_keep(table_after):
    table = table_after("clock Alarm 4", "tick Alarm", "tick Alarm", "amend 2 tick Alarm 2")
    assert told(page := table.page(3)) == [(4, "corrected", 1, False), *[(4, "clock_ticked", None, True)] * 2]
    assert [(each["n"], each.get("ticks")) for each in page["events"]] == [(0, None), (1, 2), (2, 3)]


def test_dropping_part_of_a_restatement_restates_the_rest(table_after):
    table, consumer = table_after("clock A 9", "tick A", "tick A 2", "rewind 1", "redo"), Consumer()
    consumer.catch_up(table)
    table.do("undo")
    assert [event.get("ticks") for event in consumer.catch_up(table)] == [None, 1]


@pytest.mark.parametrize(
    ("since", "left"),
    [
        (["hide Plot"], []),
        (["rename Plot Plan", "hide Plan"], []),
        (["hide Plot", "reveal Plot", "tick Plot"], ["appeared", "clock_ticked"]),
        (["veil Plot"], ["appeared"]),
        (["veil Plot", "hide Plot"], []),
        (["clear Plot"], ["clock_started", "clock_ticked", "vanished"]),
        (["clear Plot", "clock Plot 4", "hide Plot"], ["clock_started", "clock_ticked", "vanished"]),
    ],
)
def test_it_is_no_way_to_read_what_has_since_been_hidden(table_after, since, left):
    table = table_after("clock Plot 4", "tick Plot")
    table.page(0)
    table.do(*since)
    assert [event["type"] for event in table.page(0)["events"]] == left


def test_a_consumer_that_caught_up_during_a_hide_gets_the_events_when_it_is_undone(table_after):
    table, consumer = table_after("clock Alarm 6", "clock Plot 6", "tick Plot", "hide Plot"), Consumer()
    assert [event["name"] for event in consumer.catch_up(table)] == ["Alarm"]
    table.do("undo", "tick Plot")
    assert [event.get("ticks", 0) for event in consumer.catch_up(table)] == [0, 0, 1, 2]


def test_rewinding_a_hide_that_changed_nothing_does_not_tell_when_the_secret_began(table_after):
    table = table_after("clock Plot 6 hidden", "clock Alarm 6", "tick Alarm", "hide Plot", "rewind 2")
    assert told(table.page(2)) == [(3, "rewound", 1, False)]


def test_a_page_says_which_request_it_answers(table_after):
    page = table_after("clock Alarm 6", "tick Alarm").page(1)
    assert (page["table"], page["after"]) == ("main", 1)


def test_a_consumer_that_is_ahead_of_a_restored_log_ends_up_right(table_after):
    table, consumer = table_after("clock A 99", *["tick A"] * 8), Consumer()
    consumer.catch_up(table)
    restored, backup = table_after(), table.lines()[:4]
    last = Entry(decode(backup[-1]), backup[-1])
    restored.run(restored.store.append("main", 0, [*backup, encode(restored_record(last, "r", last.record.at))]))
    restored.do(*["tick A 2"] * 7)
    assert consumer.catch_up(restored) == Consumer().catch_up(restored)
    assert [event.get("ticks") for event in consumer.held] == [None, 1, 2, *range(4, 17, 2)]


def test_pages_never_split_a_version_and_only_the_last_has_the_board(table_after, monkeypatch):
    monkeypatch.setattr(catching_up, "PAGE_BYTES", 100)
    table = table_after("clock A 1", "tick A", "clock B 1")
    pages = [table.page(after) for after in range(3)]
    assert [(len(page["events"]), page["version"], page["more"], "board" in page) for page in pages] == [
        (1, 1, True, False),
        (2, 2, True, False),
        (1, 3, False, True),
    ]


def test_a_gap_says_that_there_was_more(table_after, monkeypatch):
    table = table_after("clock A 99", *["tick A"] * 9, "amend 1 clock A 98")
    assert [table.page(10, most_bytes=most)["gap"] for most in (10_000, 600)] == [False, True]
    assert len(json.dumps(table.page(10, most_bytes=600)["events"])) < 1_000
    assert (table.page(12)["gap"], table.page(12)["version"]) == (True, 11)
    monkeypatch.setattr(missed_events, "REACH", 4)
    table = table_after("clock A 99", *["tick A"] * 9)
    assert [(page["gap"], page["events"][0]["version"]) for page in map(table.page, (5, 6))] == [(True, 7), (False, 7)]


def test_a_page_near_the_end_reads_little_of_a_long_log(table_after, monkeypatch):
    table = table_after("clock A 999", *["tick A"] * 900)
    read, counted = table.store.read, []

    async def counting(name, start, limit):
        counted.extend(lines := await read(name, start, limit))
        return lines

    monkeypatch.setattr(table.store, "read", counting)
    assert len(table.page(890)["events"]) == 11
    assert len(counted) < 150


def test_the_gm_catches_up_by_seq(table_after):
    table = table_after("clock Plot 4 hidden", "tick Plot", "undo", "redo")
    page = table.page(2, public=False)
    assert [(each["seq"], each["type"], each.get("keep"), each.get("restates")) for each in page["events"]] == [
        (3, "undone", 1, None),
        (4, "redone", 1, None),
        (4, "clock_ticked", None, 2),
    ]
    assert (page["seq"], page["board"]["seq"]) == (4, 4)


def test_the_library_follows_another_writer(store_path):
    with doomclock.Table(store_path) as table, doomclock.Table(store_path) as other:
        other.play("clock Alarm 9\nnote secret")
        events = table.follow(public=True)
        assert next(events)["type"] == "clock_started"
        (writer := threading.Thread(target=other.play, args=["tick Alarm\n" * 5])).start()
        assert [event["ticks"] for event in islice(events, 5)] == [1, 2, 3, 4, 5]
        writer.join()
        assert next(table.follow(after=1))["note"] == "secret"
        with pytest.raises(doomclock.Refused, match="out of reach"):
            next(table.follow(after=99))
