"""Fields that hold a command or a list of free words, on structs that no mechanic owns."""

import json

import msgspec
import pytest

from doomclock import Refused
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.inbound.language.usage import usage
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.values import Amount, Line, Name, SparseLine
from tests.support.lines import table_after


class Mend(Command, frozen=True, tag="mend"):
    """Example: mend 3 tick Alarm"""

    seq: Amount
    to: SparseLine
    drop: bool = False


class Keep(Command, frozen=True, tag="keep"):
    """Example: keep Ambush tick Alarm"""

    piece: Name
    command: Line


class Follow(Start, frozen=True, tag="follow"):
    """Example: follow Torch Usage d8"""

    tracker: Name
    values: tuple[Name, ...] = ()


@pytest.fixture(autouse=True)
def verbs(monkeypatch):
    for command in (Mend, Keep, Follow):
        monkeypatch.setitem(VERBS, command.verb(), command)


def fields(given):
    return json.loads(msgspec.json.encode(parse(given).command))


CLOCK = {"do": "clock", "name": "Big Bell", "segments": 6}
READINGS = [
    ('mend 3 clock "Big Bell" 6', {"seq": 3, "drop": False, "to": CLOCK}),
    ('mend 3 drop clock "Big Bell" 6 public', {"drop": True, "to": {**CLOCK, "visibility": "public"}}),
    ('mend seq=3 clock name="Big Bell" 6 visibility=public', {"to": {**CLOCK, "visibility": "public"}}),
    ('mend 3 "clock ""Big Bell"" 6"', {"to": CLOCK}),
    ('mend 3 to="clock ""Big Bell"" 6" drop', {"drop": True, "to": CLOCK}),
    ("mend 3 session start Ep #12", {"to": {"do": "session_start", "title": "Ep #12"}}),
    ("mend 3 rewind seq=2", {"seq": 3, "to": {"do": "rewind", "seq": 2}}),
    ("mend 3 note x public=false", {"to": {"do": "note", "text": "x", "public": False}}),
    ("keep drop note a; b # why", {"piece": "drop", "command": {"do": "note", "text": "a; b", "public": False}}),
    ("mend 3 keep P undo", {"to": {"do": "keep", "piece": "P", "command": {"do": "undo"}}}),
    ('{"do": "mend", "seq": 3, "to": "clock “Big Bell” 6"}', {"to": CLOCK}),
    ({"do": "mend", "seq": 3, "to": CLOCK}, {"to": CLOCK}),
    ('follow Torch "Usage die" d8 3 hidden', {"values": ["d8", "3"], "visibility": "hidden"}),
    ("follow Torch Usage Veiled d8", {"values": ["d8"], "visibility": "veiled"}),
    ('follow Torch Usage "hidden"', {"values": ["hidden"], "visibility": "public"}),
]


@pytest.mark.parametrize(("given", "expected"), READINGS)
def test_a_command_holds_another_and_survives_being_spelt_or_sent(given, expected):
    assert {key: fields(given)[key] for key in expected} == expected
    command = parse(given).command
    assert parse(spell(command)).command == parse(msgspec.json.encode(command)).command == command
    assert spell(command).startswith(command.verb())


@pytest.mark.parametrize(
    "given",
    ["mend 3 id=a undo by=Ash expect=4", '{"do": "mend", "seq": 3, "id": "a", "to": "undo by=Ash expect=4"}'],
)
def test_the_envelope_is_the_outer_commands(given):
    request = parse(given)
    assert (request.by, request.id, request.expect, fields(given)["to"]) == ("Ash", "a", 4, {"do": "undo"})


@pytest.mark.parametrize(
    ("given", "saying"),
    [
        ("mend 3", "`to` is missing"),
        ("keep P gain doom 2 he lied hidden", "Type `keep P gain doom 2`"),
        ("keep P clock Big Bell 6", 'Type `keep P clock "Big Bell" 6`'),
        ("mend 3 gain doom 2 wolves drop", "Type `mend 3 drop gain doom 2 wolves`"),
        ("follow Torch Usage d8 hidden=yes", "needs quotes"),
        ("keep P frobnicate", "not a command"),
        ("keep P clock Alarm", "`segments` is missing"),
        ("mend 3 by=Ash undo by=Brin", "twice"),
        ("keep P " * 500 + "undo", "at most 3 deep"),
        ({"do": "mend", "seq": 3, "to": 7}, "takes a command"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_inner_command_is_checked(given, saying):
    with pytest.raises(Refused, match=saying):
        parse(given)


def test_usage_and_completion_carry_on_inside():
    def offers(typed):
        return [(offer.text, offer.replaces) for offer in complete(typed, table_after(["clock Alarm 4"]))]

    assert usage(Mend) == "mend SEQ [drop] COMMAND…"
    assert offers("mend 3 dr") == [("drop", 2)]
    assert offers("mend 3 drop hand o") == [("hand of doom", 6)]
    assert offers("keep P tic") == [("tick", 3)]
    assert offers("keep P tick a") == [("Alarm", 1)]
