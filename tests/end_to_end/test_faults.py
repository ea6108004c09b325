"""A short run of the fault harness, and proof that its checks can fail."""

import json

import pytest

from benchmarks.faults import consumers
from benchmarks.faults import run as faults
from benchmarks.faults.history import Command, check, check_timers
from benchmarks.faults.rig import FAULTS
from tests.support.processes import needs_posix

ACCEPTED, REFUSED = {"ok": True, "seq": 1}, {"ok": False, "seq": None}


@needs_posix
@pytest.mark.slowest
@pytest.mark.timeout(600)
def test_every_promise_holds_through_each_kind_of_fault(tmp_path):
    result = faults.run(tmp_path, commands=300, faults=len(FAULTS), seed=1, longest=6)
    assert result.problems == []
    assert set(result.faults) == set(FAULTS)
    assert min(result.acknowledged, result.refused, result.corrections["amend"], result.events_consumed) > 0
    assert result.timer_endings >= result.timers_through_a_fault == len(FAULTS)


def log(*records):
    return {"main": [json.dumps({"seq": seq, "id": id}).encode() for seq, id in [(0, "opening"), *records]]}


@pytest.mark.parametrize(
    ("answers", "records", "complaint"),
    [
        ([ACCEPTED], [], "the log has None"),
        ([{"ok": True, "seq": 2}], [(1, "a")], "the log has 1"),
        ([ACCEPTED], [(1, "a"), (2, "a")], "played 2 times"),
        ([ACCEPTED], [(1, "a"), (1, "b")], "not numbered"),
        ([ACCEPTED], [(1, "a"), (2, "b")], "nobody sent b"),
        ([ACCEPTED, REFUSED], [(1, "a")], "both accepted and refused"),
        ([REFUSED], [(1, "a")], "was refused"),
    ],
)
def test_a_broken_history_is_caught(answers, records, complaint):
    assert complaint in "\n".join(check([Command("main", "a", "undo", answers)], log(*records)))


@pytest.mark.parametrize(("held", "sound"), [("ab", True), ("a", False), ("abb", False), ("ba", False), ("axb", False)])
def test_a_consumer_that_misses_repeats_or_keeps_an_undone_event_is_caught(held, sound):
    story = [{"text": text, "version": version} for version, text in enumerate("ab")]
    restated = [{"text": text, "version": 9, "restated": True} for text in held]
    assert (not list(consumers.check(restated, story))) == sound


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [("S2 E2 S4 E5", ""), ("S2 E2 E3", "again"), ("S2 E1", "early"), ("S2 S3 E3", "never"), ("S2", "never")],
)
def test_an_ending_that_is_repeated_early_or_missing_is_caught(steps, complaint):
    types = {"S": "timer_started", "E": "timer_expired"}
    records = [{"seq": 1, "at": time, "events": [{"type": types[kind], "until": time}]} for kind, time in steps.split()]
    found = list(check_timers([json.dumps(record).encode() for record in records]))
    assert [complaint in each for each in found] == [True] * bool(complaint)


def test_an_unknown_outcome_may_go_either_way():
    unknown = [Command("main", "a", "undo")]
    assert [*check(unknown, log()), *check(unknown, log((1, "a")))] == []
