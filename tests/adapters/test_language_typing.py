"""Lines as people, phones, word processors and rulebooks write them."""

import json

import msgspec
import pytest

from doomclock import Refused
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.values import name_key, visible_name_key

MARKS = ["«»", "»«", "»»", "‹›", "„“", "„”", "‚‘", "‘’", "''", "「」", "『』", "《》", "＂＂", "``"]


def fields(given):
    return json.loads(msgspec.json.encode(parse(given).command))


def refusal(given):
    with pytest.raises(Refused) as refused:
        parse(given)
    assert refused.value.code == "bad_command"
    return refused.value


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("fear gain 3, a long rest", 'fear gain 3 "a long rest"'),
        ("fear spend 2: wolves", "fear spend 2 wolves"),
        ("fear spend 2 — wolves", "fear spend 2 wolves"),
        ("fear spend 2\u202f: les loups", 'fear spend 2 "les loups"'),
        ("fear gain (2) wolves", "fear gain 2 wolves"),
        ("Fear gain 2.", "fear gain 2"),
        ("fear gain 02", "fear gain 2"),
        ("fear gain ٢", "fear gain 2"),
        ("fear gain \u200e2", "fear gain 2"),
        ("fear gain 2 points", "fear gain 2"),
        ("gain doom 1,000", "gain doom 1000"),
        ("gain 2 doom", "gain doom 2"),
        ("hand of doom hinder: ash", "hand of doom hinder ash"),
        ("clock Alarm: 6 segments, (Hidden).", "clock Alarm 6 hidden"),
        ("clock Alarm 6 [veiled]", "clock Alarm 6 veiled"),
        ("clock Alarm 6 --hidden", "clock Alarm 6 hidden"),
        ("clock Alarm hidden 6", "clock Alarm 6 hidden"),
        ("clock Alarm 6 hid\xadden", "clock Alarm 6 hidden"),
        ("clock «\xa0Pont Noir\xa0» 6", 'clock "Pont Noir" 6'),
        ("clock 'Zoë's Stand' 6", 'clock "Zoë\'s Stand" 6'),
        ('clock "Big Bell": 6', 'clock "Big Bell" 6'),
        *((f"note {marks[0]}Acte deux{marks[1]} public", 'note "Acte deux" public') for marks in MARKS),
        ("•\tundo.", "undo"),
        ("2. tick Alarm", "tick Alarm"),
        ("session start: Finale", "session start Finale"),
        ("session start Episode #12: The Fall # a comment", 'session start "Episode #12: The Fall"'),
        ("session start #12 by=Ash", 'session start "#12"'),
        ("scene Bridge 1d6", "scene Bridge d6"),
        ("scene Bridge W8", "scene Bridge d8"),
        ("add dice +2d6", "add dice 2"),
        ("roll Venom 4dF", "roll Venom"),
        ("roll Venom [+][+][-][0]", "roll Venom ++-0"),
        ("roll Fuse (6, 3 and 1)", "roll Fuse 6 3 1"),
        ("countdown Rage decreasing 8", "countdown Rage 8 decreasing"),
        ("countdown Rage (Loop 1d6)", "countdown Rage 1d6 loop"),
        ("countdown Rage 8 long term", "countdown Rage 8 long_term"),
        ("action success with Fear", "action success fear"),
        ("cohort Ash, Brin and Cato.", "cohort Ash Brin Cato"),
        ("cohort Ash, Brin, and Cato", "cohort Ash Brin Cato"),
        ("cohort Ash Brin & Cato", "cohort Ash Brin Cato"),
        ("cohort Ash Brin Cato,", "cohort Ash Brin Cato"),
        ("cohort Ash, Brin et Cato", "cohort Ash Brin Cato"),
        ("cohort Ash、Brin、Cato", "cohort Ash Brin Cato"),
        ('cohort "Ash","Brin"', "cohort Ash Brin"),
        ("cohort Ash Grey, Brin Stone Jr.", 'cohort "Ash Grey" "Brin Stone Jr."'),
        ("cohort Ash Grey and Brin Stone", 'cohort "Ash Grey" "Brin Stone"'),
        ("cohort Salt and Pepper, Cato", 'cohort "Salt and Pepper" Cato'),
        ("clock Ala\xadrm\u2060 6", "clock Alarm 6"),
        ("clock \u200bAla\u200drm 6", "clock Alarm 6"),
    ],
    ids=ascii,
)
def test_a_line_reads_as_its_clean_form(typed, clean):
    command = parse(typed).command
    assert command == parse(clean).command == parse(spell(command)).command
    assert spell(command).startswith(command.verb())


@pytest.mark.parametrize(
    "text",
    [
        "a hidden door opens",
        "hidden archers fire",
        "Iron hide",
        "two guards arrive",
        "2nd wave",
        "3-headed dog",
        "50% of the town burns",
        "room #4 burns",
        "they halt Ash and hide inside",
        "blinded by Ash",
        "Hand of Doom refund",
        "'Run' he said",
        "«Non» dit-il",
        "'tis the boys' night",
        "волки воют",
    ],
)
def test_prose_after_an_amount_stays_text(text):
    assert fields(f"gain doom 1 {text} # the twins'") == {"do": "gain", "pool": "doom", "points": 1, "reason": text}


@pytest.mark.parametrize("title", ["Roll Call", "Ep 4 | Clear Skies", "Clock Tower 2", "Act 3 (finale)", "2 Towers"])
def test_a_title_may_hold_numbers_and_brackets(title):
    assert fields(f"session start {title}")["title"] == title


@pytest.mark.parametrize(
    "text",
    [
        "the duke is hidden",
        "a; clock Poison 6",
        "«Acte deux» publik",
        "Act two public",
        "'a' is 'b' public",
        "'tis the twins' public",
    ],
)
def test_a_private_note_takes_anything_and_stays_private(text):
    assert fields(f"note {text}") == {"do": "note", "text": text, "public": False}


@pytest.mark.parametrize(
    ("typed", "cause", "instead"),
    [
        # The amount comes first, in digits.
        ("fear gain 1d4", "in digits", None),
        ("fear gain 1.5", "in digits", None),
        ("fear gain deux", "in digits", "fear gain 2"),
        ("fear gain Two for the rest", "in digits", "fear gain 2 for the rest"),
        ("fear gain wolves (2)", "in digits", "fear gain 2 wolves"),
        ("fear gain a long rest", "in digits", "fear gain 1 a long rest"),
        # Marks and numbers need quotes.
        ("gain 2 doom and 1 destiny", '"1"', "gain 2 doom"),
        ("hand of doom 3", '"3"', "hand of doom"),
        ("fear gain 1 the clock strikes 12", '"12"', 'fear gain 1 "the clock strikes 12"'),
        ("fear gain 1 wolves [grey]", '"["', 'fear gain 1 "wolves [grey]"'),
        ("fear gain 1 visibility=hidden he lied", '"="', "fear gain 1"),
        ("session start a=b", '"="', 'session start "a=b"'),
        ("clock Plot(hidden) 6", "`(`", "clock Plot 6 hidden"),
        ("goal x=y d6", "`=`", None),
        ("fear spend 1; undo", "one command", "fear spend 1"),
        ("cohort Ash Brin; Cato", "one command", "cohort Ash Brin"),
        ('fear spend 1 "wolves"; tick Alarm', "fits nothing", 'fear spend 1 "wolves"'),
        *((f"fear spend 1{end}clock Mutiny 6", "several lines", "fear spend 1") for end in "\n\v\x85\u2028"),
        # A word of secrecy hides nothing.
        *(
            (f"gain doom 2 he lied {wish} id=a", "hides nothing", "gain doom 2 id=a")
            for wish in ("hidden", "VEILED.", "(secret)", "secretly", "--private", "«privately»!")
        ),
        ("stage Venom 2 Death hidden", "hides nothing", None),
        ("event start Ambush veiled", "hides nothing", "event start"),
        ("note public=true he lied hidden", "hides nothing", None),
        ("gain doom 2 he lied # (secret)", "comment", None),
        ("clock Plot 6 memo=x #hidden", "comment", "clock Plot 6 memo=x hidden"),
        # No offer makes public what was wished hidden.
        *(
            (typed, "", "clock Plot 6 hidden")
            for typed in (
                *("clock Plot 6 secret", "clock Plot 6 hidden=true", "hidden clock Plot 6", "clock Plot 6 hiden"),
                *("clock Plot 6 geheim", "clock Plot 6 and keep it secret"),
            )
        ),
        ("secret clock The Big Heist 6", "not a command", 'clock "The Big Heist" 6 hidden'),
        ("cohort Ash und Kira", "capital", "cohort Ash, Kira"),
        ("cohort ash add bo", "no name", None),
        ("cohort + Bo", "no name", "cohort add Bo"),
        ("cohort 4", "no name", None),
        ("correct 5", '"amend"', None),
        ("correct 5 tick Alarm", "not a command", "amend 5 tick Alarm"),
        ("scnee Bridge d6", "not a command", "scene Bridge d6"),
        ("end turn", "not a command", "turn end"),
        ("spend 2 fear", "destiny or doom", "fear spend 2"),
        ("clock Pont Noir 6", "quotes", 'clock "Pont Noir" 6'),
        ("countdown Time Loop 8", "quotes", 'countdown "Time Loop" 8'),
        ("trait Keen Eye doom", "quotes", 'trait "Keen Eye" doom'),
        ("test Bridge crit by=Ash Grey", "fits nothing", 'test Bridge crit by="Ash Grey"'),
        ("tick Alarm - 1", "fits nothing", "tick Alarm -1"),
        ("tick Alarm 2 they heard us", "needs quotes", 'tick Alarm 2 "they heard us"'),
        ("advance round 3", "comes first", None),
        ("roll Fuse 5d6", "fits nothing", "roll Fuse"),
        ("clock \u2060\u3164 6", "empty", None),
    ],
    ids=ascii,
)
def test_a_refusal_names_the_cause_and_offers_the_line_to_type(typed, cause, instead):
    refused = refusal(typed)
    assert cause in refused.message
    assert refused.suggestions == ((instead,) if instead else ())
    assert not instead or refused.message.endswith(f"`{instead}`")


@pytest.mark.parametrize("text", ["he lied hidden", "1d4", "a; clock Poison 6", "room #4"])
def test_quotes_and_json_make_anything_text(text):
    assert fields(f'fear gain "{text}"')["reason"] == fields({"do": "fear_gain", "reason": text})["reason"] == text


def test_json_may_not_say_two_things_of_one_field():
    start = '{"do": "goal", "name": "Plot", "die": 6, "visibility": "hidden", "visibility": '
    assert '"visibility" twice' in refusal(start + '"public"}').message
    assert fields(start + '"hidden"}')["visibility"] == "hidden"


@pytest.mark.parametrize(
    "name", ["👩\u200d🚀", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cروم", "🏴\U000e0067\U000e007f"]
)
def test_a_name_keeps_the_invisible_characters_that_shape_it(name):
    assert fields(f"clock {name}\u2060 6")["name"] == name


def test_bare_drops_what_name_key_must_keep_for_stored_logs():
    assert (visible_name_key("ALA\xadRM\u200d"), name_key("ALA\xadRM")) == ("alarm", "ala\xadrm")
