"""Reading a definition: as people save it, and with every mistake under its key."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from doomclock.adapters.outbound.files.tracker_file import document
from doomclock.adapters.outbound.files.tracker_file import toml as as_toml
from doomclock.domain.mechanics.trackers import reader
from doomclock.domain.mechanics.trackers.keys import Mistakes
from doomclock.domain.mechanics.trackers.reader import read
from doomclock.domain.mechanics.trackers.shipped import SHIPPED

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "schemas" / "tracker.json").read_text("utf-8"))
IN_THE_MANUAL = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/guide/trackers.md").read_text("utf-8"), re.DOTALL)
FILES = [*(each.toml for each in SHIPPED), *IN_THE_MANUAL]
SAVINGS = {
    "a byte order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "a chat's fence": lambda text: f"```toml\n{text}```\n",
    "a full stop after an interval": lambda text: text.replace('"round"', '"round."'),
    "CR alone": lambda text: text.replace("\n", "\r"),
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text),
    "German quotes": lambda text: re.sub('"(.*?)"', r"„\1“", text),
    "curly single quotes": lambda text: re.sub('"(.*?)"', r"‘\1’", text),
    "hard spaces": lambda text: text.replace(" = ", "\xa0=\xa0"),
    "real minus signs": lambda text: text.replace("-", "−"),
    "capitals": lambda text: re.sub(r"\b(name|meters|moves|max|at|add|rows|ask)\b", lambda m: m[0].title(), text),
}


def mistakes_in(toml):
    with pytest.raises(Mistakes) as refusal:
        read(document(toml))
    return refusal.value.mistakes


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saving):
    assert [read(document(SAVINGS[saving](toml))) for toml in FILES] == [read(document(toml)) for toml in FILES]


ODD = """
name = "Odd"
meters.a = { min = -2, max = "ask", start = 0, at.0 = {}, at.-1.set.b = 0 }
meters.b = { ladder = [3, 1, 3], start = 2, wrap = true, at.1.add.a = "-1d4", at.max.set.a = "min" }
roll = { die = 7, count = "a", at_least = 1, at_most = 4, total = true, rows = [{ over = 0 }, { on = [1, "3-4"] }, {}] }
moves.idle = {}
"""


def test_a_definition_is_written_back_as_a_file_that_reads_the_same():
    for definition in (read(document(toml)) for toml in (*FILES, ODD)):
        assert read(document(as_toml(definition))) == definition


def test_what_is_inside_quotes_stays_as_it_was_typed():
    assert document('a = "He said “run” – it’s late"') == {"a": "He said “run” – it’s late"}


@pytest.mark.parametrize(
    ("toml", "key", "saying"),
    [
        ("meters.a.mx = 3", "meters.a.mx", 'Did you mean "max"?'),
        ("meters.a = 3", "meters.a", "a table"),
        ("meters.a = { min = 3, max = 3 }", "meters.a.max", "above the meter's `min`"),
        ("meters.a = { start = 9, max = 3 }", "meters.a.start", "from 0 to 3"),
        ("meters.a.max = 2.5", "meters.a.max", 'a whole number or "ask"'),
        ("meters.a.max = 1979-05-27", "meters.a.max", "a whole number"),
        ("meters.a.wrap = true", "meters.a.wrap", "`max`"),
        ('meters.a.at.max.end = "x"', "meters.a.at.max", "no `max`"),
        ("meters.a = { max = 3, at.4 = {} }", "meters.a.at.4", "from 0 to 3"),
        ('meters.a.at.1.add.a = "ask"', "meters.a.at.1.add.a", "Only a move"),
        ('meters.a = { ladder = ["x", "y"], start = "z" }', "meters.a.start", '"x", "y" or "ask"'),
        ('meters.a.ladder = ["x"]', "meters.a.ladder", "at least two"),
        ("meters = { a = {}, A = {} }", "meters.A", "twice"),
        ("meters.ask = {}", "meters.ask", "amounts"),
        ('meters.luck = {}\nmoves."a b".add.lck = 1', 'moves."a b".add.lck', 'Did you mean "luck"?'),
        ('meters.a = {}\nmoves.m = { add.a = "ask", every = "day" }', "moves.m.every", "no amount"),
        ('meters.a = {}\nmoves.m.set.a = "max"', "moves.m.set.a", "no `max`"),
        ('meters.a = {}\nmoves.m.add.a = "101d6"', "moves.m.add.a", "1 to 100 dice"),
        ('meters.a = {}\nmoves.m.add.a = "1d6*2"', "moves.m.add.a", '"1d6+1"'),
        ("moves.m.roll = true", "moves.m.roll", "no [roll]"),
        ('moves.m.end = "Paused"', "moves.m.end", "another word"),
        ('moves.m.say = "\\u001b[2J"', "moves.m.say", "U+001B"),
        ('roll.die = "2d6"', "roll.die", 'die = "d6" and count = 2'),
        ('roll.die = "d101"', "roll.die", '"d100"'),
        ("roll.count = 2", "roll.die", "missing"),
        ('roll = { die = "d6", count = 101 }', "roll.count", "to 100"),
        ('roll = { die = "d6", rows = [{}, { on = "5-7" }] }', "roll.rows[2].on", "from 1 to 6"),
        ('roll = { die = "d6", rows = [{ on = 1, over = 2 }] }', "roll.rows[1]", "only one"),
        ("\n".join(f"meters.m{n} = {{}}" for n in range(9)), "meters", "limit is 8"),
        ("\n".join(f"moves.m{n} = {{}}" for n in range(25)), "moves", "limit is 24"),
        (f'roll = {{ die = "d6", rows = [{"{}," * 25}] }}', "roll.rows", "limit is 24"),
        ("roll.die = d6", "line 2", '"roll.die = d6" is not TOML'),
        ("a = " + "[" * 5000, "the file", "too deep"),
        ("#" * 16_384, "the file", "16 KiB"),
        ("", "the file", "nothing to track"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_its_key_and_says_what_is_allowed(toml, key, saying):
    (mistake,) = mistakes_in(f'name = "T"\n{toml}\n')
    assert mistake.key == key
    assert saying in mistake.message


def test_every_mistake_is_reported_at_once():
    found = mistakes_in('meters.a.max = "x"\nmoves.m.add.b = 1\nroll.die = "d0"')
    assert [mistake.key for mistake in found] == ["name", "meters.a.max", "roll.die", "moves.m.add.b"]


def places(value):
    for key, each in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        yield from places(each) if isinstance(each, list | dict) else ()


WORDS = st.sampled_from([*reader.FILE_KEYS, *reader.METER_KEYS, *reader.MOVE_KEYS, *reader.ROLL_KEYS, "ask", "supply"])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.text(max_size=2), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(FILES), st.integers(0, 100), ANYTHING)
def test_any_value_in_any_place_is_read_or_is_a_mistake(toml, place, value):
    spoilt = document(toml)
    holder, key = (found := list(places(spoilt)))[place % len(found)]
    holder[key] = value
    try:
        outcome = read(spoilt).name
    except Mistakes as refusal:
        outcome = all(mistake.key and mistake.message.encode() for mistake in refusal.mistakes)
    assert outcome


def test_the_schema_has_the_readers_keys_and_takes_every_file():
    Draft202012Validator.check_schema(SCHEMA)
    keys = {name: set(each["properties"]) for name, each in {"File": SCHEMA, **SCHEMA["$defs"]}.items()}
    assert keys == {
        "File": {*reader.FILE_KEYS},
        "Meter": {*reader.METER_KEYS},
        "Effect": {*reader.EFFECT_KEYS},
        "Move": {*reader.MOVE_KEYS},
        "Roll": {*reader.ROLL_KEYS},
        "Row": {*reader.CONDITIONS, *reader.EFFECT_KEYS} - {"roll"},
    }
    validator = Draft202012Validator(SCHEMA)
    assert all(validator.is_valid(document(toml)) for toml in FILES)
    assert not validator.is_valid({"name": "T", "meters": {"a": {"mx": 3}}})
