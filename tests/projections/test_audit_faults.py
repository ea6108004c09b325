"""What the audit finds: broken links, and forgeries whose chain was made whole again."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doomclock.domain.log.record import EDITIONS, digest, encode
from tests.support.games import random_lines
from tests.support.logs import audit, forged, played

GAME = [
    "session start",
    "cohort Ash Brin",
    "scenario start",
    "event start",
    "fudge Dying Fair",  # 5
    "roll Dying",
    "gain doom 2",
    "undo",
    "redo",
    ("Ash", "trait Keen"),  # 10
    "pool Fuse 3 hidden",
    "roll Fuse",
    "countdown Siege 2d6",
    "rewind 12",
    "note done",  # 15
]


@cache
def game():
    return played(GAME)


@cache
def generated(seed, length=40):
    return played(random_lines(seed, length), seed, strict=False)


def messages(lines, **options):
    return " ".join(fault.message for fault in audit(lines, **options).faults)


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_log_has_no_fault(seed):
    lines = generated(seed, 700)
    found = audit(lines, digest(lines[-1]))
    assert (found.faults, found.vouched) == ([], len(lines) - 1)


@st.composite
def tamperings(draw):
    lines = generated(draw(st.integers(0, 5)))
    place, other = (draw(st.integers(0, len(lines) - 1)) for _ in range(2))
    tampered = list(lines)
    match draw(st.sampled_from(["byte", "field", "drop", "swap", "insert", "cut"])):
        case "byte":
            line = bytearray(lines[place])
            line[draw(st.integers(0, len(line) - 1))] ^= draw(st.integers(1, 255))
            tampered[place] = bytes(line)
        case "field":
            record = json.loads(lines[place])
            field = draw(st.sampled_from(sorted(record)))
            record[field] = draw(st.sampled_from([None, 0, 7, "x", []]).filter(lambda value: value != record[field]))
            tampered[place] = encode(record)
        case "drop":
            del tampered[place]
        case "swap":
            other = other if other != place else place - 1
            tampered[place], tampered[other] = lines[other], lines[place]
        case "insert":
            tampered.insert(place, draw(st.sampled_from([lines, generated(6, 80)]))[other])
        case "cut":
            del tampered[max(place, 1) :]
    return lines, tampered


@settings(max_examples=300)
@given(tamperings())
def test_given_the_head_every_tampering_with_one_record_is_found(logs):
    honest, tampered = logs
    assert audit(tampered, digest(honest[-1])).faults


def _leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, key))
    else:
        yield path, value


@settings(max_examples=300)
@given(st.integers(0, 5), st.data())
def test_a_rechained_change_to_any_event_is_found_without_the_head(seed, data):
    lines = generated(seed)
    seq = data.draw(st.integers(1, len(lines) - 1))
    (*path, key), was = data.draw(st.sampled_from(list(_leaves(json.loads(lines[seq])["events"]))))
    odd = [-1, 0, 1, 3, 10**12, 10**30, "", "Nobody", "hidden", "halted", "undone", "cleared", None, True, [], {}]
    value = data.draw(st.sampled_from(odd).filter(lambda value: encode(value) != encode(was)))

    def change(records):
        holder = records[seq]["events"]
        for step in path:
            holder = holder[step]
        holder[key] = value

    assert audit(forged(lines, change)).faults[0].seq == seq


@pytest.mark.parametrize(
    ("tamper", "ends", "cause"),
    [
        (lambda log: [*log[:5], log[5].replace(b"20:01", b"20:02"), *log[6:]], (5, 6), "one of them was changed"),
        (lambda log: log[:5] + log[6:], (4, 6), "record 5 is missing"),
        (lambda log: log[:5] + log[8:], (4, 8), "records 5 to 7 are missing"),
        (lambda log: [*log[:5], log[6], log[5], *log[7:]], (4, 6), "missing or out of place"),
        (lambda log: [*log[:5], log[2], *log[5:]], (4, 2), "inserted, repeated or moved"),
    ],
)
def test_a_broken_link_is_named_by_both_its_ends(tamper, ends, cause):
    fault = audit(tamper(game())).faults[0]
    assert (fault.after, fault.seq) == ends
    assert f"between record {ends[0]} (line" in fault.message
    assert f"and record {ends[1]} (line" in fault.message
    assert cause in fault.message


def test_a_log_that_has_lost_its_start_is_found():
    assert "begins at record 3 (line 1)" in messages(game()[3:])


@pytest.mark.parametrize(
    ("seq", "fields", "cause"),
    [
        (0, {"secret": None}, "should hold a secret"),
        (0, {"secret": "not hex"}, "should hold a secret"),
        (0, {"events": [{"type": "noted", "note": "x"}]}, "no command or event"),
        (1, {"secret": None}, "should draw a new secret"),
        (1, {"secret": "zz"}, "should draw a new secret"),
        (5, {"secret": "ab" * 32}, "changes the secret"),
        (5, {"base": 2}, "should build on record 4"),
        (5, {"base": 99}, "should build on record 4"),
        (5, {"redo": 2}, "as its `redo`"),
        (5, {"events": []}, "no event where the rules give `fudge_started`"),
        (5, {"command": {"do": "use", "name": "Ward"}}, "would have been refused"),
        (5, {"command": {"do": "fly"}}, "cannot read"),
        (5, {"command": None}, "cannot read"),
        (5, {"command": {"do": "undo"}}, "`fudge_started` where the rules give `undone`"),
        (5, {"at": "teatime"}, "not a time"),
        (7, {"command": {"do": "gain", "pool": "doom", "points": 1}}, "where the rules give points 1"),
        (7, {"player": True, "by": "Ash"}, "A player can"),
        (8, {"base": 3}, "should build on record 6"),
        (8, {"base": 8}, "cannot be replayed"),
        (8, {"base": -1}, "cannot be replayed"),
        (8, {"base": 10**30}, "cannot be replayed"),
        (8, {"redo": 2}, "where 7 is due"),
        (8, {"player": True, "by": "Ash"}, "A player can"),
        (11, {"version": 11}, "public version 11, where 10 is due"),
        (12, {"events": [{"type": "halted", "name": "Nobody"}]}, "cannot be replayed"),
        (14, {"command": {"do": "rewind", "seq": 99}}, "no record 99"),
        (15, {"rules": 3}, "newer doomclock"),
        (15, {"revised": {"clock": 99}}, "newer doomclock"),
        (0, {"rules": 0}, "never existed"),
        (7, {"rules": 0}, "never existed"),
        (7, {"rules": -7}, "never existed"),
        (7, {"revised": {"tides": 0}}, "never existed"),
        (7, {"version": -5}, "public version -5"),
        (7, {"by": "\x1b[2J"}, "`by` that is empty, too long, or holds a control character"),
        (7, {"by": "x" * 121}, "`by`"),
        (7, {"id": ""}, "`id`"),
        (7, {"seat": "Ash"}, "without its role"),
        (7, {"seat": "Ash", "role": "viewer"}, "a role that no such seat has"),
        (5, {"seat": "Ash", "role": "crew"}, "The crew can"),
        (7, {"revisions": [{"seq": 6}]}, "only an amendment"),
        (5, {"command": {"do": "fudge", "name": "Dying", "limit": 0}}, "cannot read"),
        (15, {"command": {"do": "note", "text": "a\x1bb"}, "events": [{"type": "noted", "note": "a\x1bb"}]}, "control"),
    ],
)
def test_a_forgery_with_a_whole_chain_is_found(seq, fields, cause):
    fault = audit(forged(game(), lambda records: records[seq].update(fields))).faults[0]
    assert fault.seq == seq
    assert cause in fault.message


@pytest.mark.parametrize("seq", [6, 12, 13])
def test_every_roll_of_the_service_is_recomputed(seq):
    def load_the_dice(records):
        faces = records[seq]["events"][0]["faces"]
        faces[0] = 1 if faces[0] != 1 else 0

    assert f"Record {seq} does not follow" in (found := messages(forged(game(), load_the_dice)))
    assert "and the secret gives" in found


@pytest.fixture
def pools_corrected(monkeypatch):
    """As if a later release had corrected a rule of the dice pool."""
    game()
    monkeypatch.setitem(EDITIONS, "pool", 2)


def test_a_pool_too_large_to_roll_does_not_hang_the_audit(pools_corrected):
    def swell(records):
        records[11]["events"][0]["dice"] = 10**15

    assert "Record 11 cannot be replayed" in messages(forged(game(), swell))


def test_only_the_records_of_a_corrected_mechanic_are_not_decided_again(pools_corrected):
    def under_older_rules(records):
        records[11]["command"]["dice"] = 2  # As if a pool once had a die more than was asked for.

    found = audit(forged(game(), under_older_rules))
    assert found.faults == []
    assert [(run.first, run.last, run.rules) for run in found.undecided] == [(11, 11, 1)]
    assert "Record 7 does not follow" in messages(
        forged(game(), lambda records: records[7]["command"].update(points=1))
    )


def test_a_table_that_has_reached_newer_rules_cannot_plead_older_ones(pools_corrected):
    def by_an_older_release(records):
        del records[2]["revised"]

    def with_a_die_more(records):
        by_an_older_release(records)
        records[2]["events"][0]["dice"] = 3

    lines = played(["note a", "pool Fuse 2", "note b"])
    honest = audit(forged(lines, by_an_older_release))
    assert (honest.faults, honest.undecided) == ([], [])
    assert "Record 2 does not follow" in messages(forged(lines, with_a_die_more))


def test_an_id_is_not_used_twice():
    def repeat(records):
        records[3]["id"] = records[7]["id"] = "again"

    assert "Record 7 has the id of record 3" in messages(forged(game(), repeat))


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda: game()[:-1],
        lambda: forged(game(), lambda records: records[7].update(by="Brin")),
        lambda: played(GAME, seed=1),
    ],
    ids=["cut short", "another name", "played again"],
)
def test_only_a_head_kept_elsewhere_catches_a_consistent_rewriting(rewrite):
    assert audit(rewrite()).faults == []
    assert [fault.kind for fault in audit(rewrite(), digest(game()[-1])).faults] == ["head"]


def test_a_head_names_its_record_however_it_was_pasted():
    assert audit(game(), f" {digest(game()[9]).upper()}\n").vouched == 9
    assert "64 hexadecimal digits" in messages(game(), head=digest(game()[9])[:12])
    assert "64 hexadecimal digits" in messages(game(), head="")
