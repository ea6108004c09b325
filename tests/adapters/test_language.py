import contextlib
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doomclock import Refused
from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.words import quote
from doomclock.domain.kernel.values import table_name
from tests.support.games import EVERY_EVENT


def fields(given):
    request = parse(given)
    return {
        **json.loads(msgspec.json.encode(request.command)),
        "by": request.by,
        "id": request.id,
        "expect": request.expect,
    }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            'test "Burning Bridge" success dread adversary by=Ash',
            {"name": "Burning Bridge", "choice": "dread", "adversary": True, "by": "Ash"},
        ),
        ("TEST Bridge Success ADVERSARY Dread", {"result": "success", "choice": "dread", "adversary": True}),
        ("goal Hidden d6", {"name": "Hidden", "visibility": "public"}),
        ("goal die=8 Vault visibility=veiled", {"name": "Vault", "die": 8, "visibility": "veiled"}),
        ("goal Guard #2 d6", {"name": "Guard #2"}),
        ("strike #6", {"seq": 6}),
        ("timer Egg 1 hour 30 min", {"duration": "1hour30min"}),
        ("edit X color=Red memo= pinned=no", {"colour": "red", "memo": "", "pinned": False}),
        ('{"do": "edit", "name": "X", "color": "red", "group": null}', {"colour": "red", "group": ""}),
        ('tick X 2 "they bribe him"', {"steps": 2, "reason": "they bribe him"}),
        ("tick X reason=bribes", {"reason": "bribes"}),
        ('goal "by=Ash" d6', {"name": "by=Ash", "by": None}),
        ('goal "Room #4" d6 # a comment, with a stray "', {"name": "Room #4"}),
        ("goal Room#4 d6", {"name": "Room#4"}),
        ('goal "The ""Red"" Door" d6', {"name": 'The "Red" Door'}),
        ('goal "The “Red” Door" d6', {"name": "The “Red” Door"}),
        ("goal\t“Zoë’s\u00a0Stand”\u00a0D6", {"name": "Zoë’s Stand", "die": 6}),
        ("sequence Ward flipside hidden d8 owner=“Ash Grey”", {"die": 8, "side": "flipside", "owner": "Ash Grey"}),
        ("fudge Dying Fair −2", {"limit": 4, "threshold": -2}),
        ("roll Dying –3", {"dice": -3}),
        ("roll Dying +000", {"dice": [1, 0, 0, 0]}),
        ("roll Dying 0000", {"dice": [0, 0, 0, 0]}),
        ("roll Dying —0+", {"dice": [-1, -1, 0, 1]}),
        ("roll Dying + + - 0", {"dice": [1, 1, -1, 0]}),
        ("roll Fuse 6,1, 3", {"dice": [6, 1, 3]}),
        ("tick Bridge dread -2", {"steps": -2, "die": "dread"}),
        ("cohort Ash, “Brin, the Bold”, Cato", {"names": ["Ash", "Brin, the Bold", "Cato"]}),
        ("result 7 botch common", {"dice": [7, "botch"], "common": True}),
        ("note the public square burns", {"text": "the public square burns", "public": False}),
        ("note Act two public", {"text": "Act two public", "public": False}),
        ('note "Act two" public', {"text": "Act two", "public": True}),
        ('note a 6" nail, "rusty" and a=b by=Ash', {"text": 'a 6" nail, "rusty" and a=b', "by": "Ash"}),
        ('gain doom "a bad omen"', {"points": 1, "reason": "a bad omen"}),
        ("gain doom 2 grey wolves id=w expect=4", {"points": 2, "reason": "grey wolves", "id": "w", "expect": 4}),
        ('gain doom "3"', {"points": 1, "reason": "3"}),
        ('hand of doom "hinder"', {"form": "stress", "text": "hinder"}),
        ("hand_of_doom modify Iron hide", {"do": "hand_of_doom", "form": "modify", "text": "Iron hide"}),
        (
            '{"do": "Scene", "name": "Bridge", "die": "D6", "reading": "TABLE"}',
            {"do": "scene", "die": 6, "reading": "table"},
        ),
        ('{"do": "roll", "name": "Dying", "dice": "++-0"}', {"dice": [1, 1, -1, 0]}),
        ('{"do": "stabilize", "name": "Dying", "by": null}', {"do": "stabilise", "by": None}),
        ("\ufeffundo\r\n", {"do": "undo"}),
    ],
)
def test_a_line_reads_as_people_mean_it(line, expected):
    assert {key: fields(line)[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("", "bad_command", "empty"),
        ("scnee Bridge d6", "bad_command", 'Did you mean "scene"?'),
        ("scenario", "bad_command", "`scenario start` or `scenario end`"),
        ("scene", "bad_command", "Usage: scene NAME DIE"),
        ("timer Egg 5", "bad_command", "90s, 10m, 1h30m"),
        ("edit X colour=plaid", "bad_command", "red, orange"),
        ("clock Ala\ufffem 6", "bad_command", "U+FFFE"),
        ("scene Bridge", "bad_command", "`die` is missing"),
        ("scene Bridge d20", "bad_command", "d4, d6, d8, d10 or d12"),
        ("fudge Dying Fair hiden", "bad_command", "Type `fudge Dying Fair hidden`"),
        ('fudge Dying Fair "hidden"', "bad_command", "fits nothing"),
        ("fudge Dying Fair hour", "bad_command", "fits nothing"),
        ("fudge Dying 1001", "bad_command", "1 to 1,000"),
        ("sequence Ward Ash", "bad_command", "fits nothing"),
        ("goal Vault d6 hidden public", "bad_command", "fits nothing"),
        ("goal Vault d6 visibility=hidden visibility=public", "bad_command", "twice"),
        ("card Aegis focus ownr=Ash", "bad_command", "Type `card Aegis focus owner=Ash`"),
        ("trait Keen Eye", "bad_command", "quotes"),
        ('note "Act two public', "bad_command", "quotes"),
        ('goal " " d6', "bad_command", "empty"),
        ("gain doom -1", "bad_command", "from 1"),
        ("tick Vault 0", "bad_command", "moves nothing"),
        ("cohort Ash ASH", "bad_command", "twice"),
        ("cohort " + " ".join(f"P{n}" for n in range(21)), "bad_command", "1 to 20"),
        ("undo\nundo", "bad_command", "one command"),
        ("note \x1b[2Jboo", "bad_command", "U+001B"),
        ("goal a\u202eb d6", "bad_command", "U+202E"),
        (b"note \xff", "bad_command", "UTF-8"),
        ("note \ud800", "bad_command", "UTF-8"),
        ('{"do": "note", "text": "\\ud800"}', "bad_command", "JSON"),
        ('{"do": "note", "text": "a\\n"}', "bad_command", "U+000A"),
        ('{"do": "undo"', "bad_command", "JSON"),
        ("[]", "bad_command", "one object"),
        ('{"name": "Bridge"}', "bad_command", '"do"'),
        ('{"do": "goal", "name": "X", "die": 6, "hidden": true}', "bad_command", 'no field "hidden"'),
        ('{"do": "gain", "pool": "doom", "points": true}', "bad_command", "a number"),
        ('{"do": "gain", "pool": "doom", "points": 1.5}', "bad_command", "a number"),
        ('{"do": "note", "text": ' + "[" * 8000 + "]" * 8000 + "}", "bad_command", ""),  # The cause varies by Python.
        ('{"do": "gain", "pool": "doom", "points": 1' + "0" * 40 + "}", "too_large", "1,000,000"),
        ("gain doom 1000001", "too_large", "1,000,000"),
        ("tick Vault -" + "9" * 9000, "too_large", "1,000,000"),
        (f"goal {'x' * 121} d6", "too_large", "120"),
        (f"note {'x' * 2001}", "too_large", "2,000"),
        ("result " + "4 " * 101, "too_large", "100"),
        ("result " + "4 " * 8000, "too_large", "1,100 words"),
        ("note " + "é" * 9000, "too_large", "16 KiB"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(line, code, saying):
    with pytest.raises(Refused) as refusal:
        parse(line)
    assert (refusal.value.code, saying in refusal.value.message) == (code, True), refusal.value.message
    assert refusal.value.message.isprintable()


@pytest.mark.parametrize("name", ["", "a.b", "*", ">", "a b", "main\n", "é", "x" * 65, "../x"])
def test_a_table_name_is_one_plain_token(name):
    with pytest.raises(Refused, match="cannot name a table"):
        table_name(name)


@pytest.mark.parametrize("verb", VERBS)
def test_each_commands_help_has_an_example_of_itself(verb):
    assert type(parse(help_for(VERBS[verb]).example).command) is VERBS[verb]


@pytest.mark.parametrize("dice", [[], [0]])
def test_a_command_that_words_would_change_is_spelt_as_json(dice):
    roll = {"do": "roll", "name": "Fuse", "dice": dice}
    for sent in (roll, {"do": "amend", "seq": 3, "drop": False, "to": roll}):
        assert msgspec.json.decode(spell(parse(sent).command)) == sent


@pytest.mark.parametrize("line", sorted({*EVERY_EVENT, *(help_for(command).example for command in VERBS.values())}))
def test_a_command_survives_being_spelt_out_and_being_sent_as_json(line):
    command = parse(line).command
    assert parse(spell(command)).command == parse(msgspec.json.encode(command)).command == command
    assert spell(command).startswith((command.verb(), '{"do":"define"'))


@given(
    st.text(st.characters(categories=("L", "N", "P", "S")) | st.just(" "), min_size=1, max_size=30).filter(
        lambda t: t == t.strip()
    )
)
def test_any_printable_name_survives_quoting(name):
    assert fields(f"goal {quote(name)} d6 hidden")["name"] == name


WORDS = [
    "d6",
    "4",
    "-1",
    "++-0",
    "hidden",
    "fear",
    "doom",
    "great",
    "X",
    '"',
    "“",
    "=",
    "by=",
    "dice=",
    ",",
    "#",
    "1d6",
    "9" * 30,
]


@settings(max_examples=600)
@given(st.sampled_from(sorted(VERBS)), st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=5))
def test_whatever_is_accepted_can_be_read_back_from_the_log(verb, words):
    with contextlib.suppress(Refused):
        command = parse(" ".join([verb, *words])).command
        assert msgspec.json.decode(msgspec.json.encode(command), type=type(command)) == command
