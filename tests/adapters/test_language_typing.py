"""Lines as people, phones, word processors and rulebooks write them."""

import json
import re

import msgspec
import pytest

from doomclock import Refused
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.values import bare, name_key

MARKS = ["«»", "»«", "»»", "‹›", "„“", "„”", "‚‘", "‘’", "''", "「」", "『』", "《》", "＂＂", "``"]


def fields(given):
    return json.loads(msgspec.json.encode(parse(given).command))


def refusal(given):
    with pytest.raises(Refused) as refused:
        parse(given)
    assert refused.value.code == "bad_command"
    return refused.value.message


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
        ('session start "Finale" #12', "session start Finale"),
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
        ("cohort Ash; Brin et Cato", "cohort Ash Brin Cato"),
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
        "the door is well-hidden",
        "the duke keeps a secret",
        'he whispers "stay hidden"',
        "Iron hide",
        "they meet in private",
        "two guards arrive",
        "one of the guards wakes",
        "2nd wave",
        "3-headed dog",
        "50% of the town burns",
        "the clock strikes 12",
        "a roll of 1",
        "roll a 6",
        "wolves; roll for initiative",
        "they halt Ash and hide inside",
        "the guards shout, halt them",
        "Hand of Doom refund",
        "'Run' he said",
        "«Non» dit-il",
        "'tis the boys' night",
    ],
)
def test_prose_stays_text(text):
    assert fields(f"gain doom {text} # blame the twins'") == {"do": "gain", "pool": "doom", "points": 1, "reason": text}


@pytest.mark.parametrize("title", ["Roll Call", "Ep 4 | Clear Skies", "Clock Tower 2", "Act 3 - Secret", "2 Towers"])
def test_a_title_may_look_like_something_else(title):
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
        ("fear gain 1d4", "amount", "fear gain N"),
        ("fear gain d4 short rest", "amount", "fear gain N short rest"),
        ("fear gain 1.5", "amount", "fear gain N"),
        ("fear spend all", "amount", "fear spend N"),
        ("fear gain 1 + 1d4", "amount", "fear gain 1"),
        ("fear gain a d4", "amount", "fear gain N"),
        ("fear gain 1 per PC", "amount", "fear gain 1"),
        ("fear gain two", "amount", "fear gain 2"),
        ("fear gain Two for the rest", "amount", "fear gain 2 for the rest"),
        ("fear gain x2 wolves", "amount", "fear gain 2 wolves"),
        ("fear gain wolves (2)", "amount", "fear gain 2 wolves"),
        ("fear gain 2:wolves", "amount", "fear gain 2 wolves"),
        ("fear gain amount=2", "amount", "fear gain 2"),
        *(
            (f"gain doom 2 {text} by=Ash", "goes on air", f'gain doom 2 "{text}" by=Ash')
            for text in (
                *("he lied hidden", "he lied VEILED.", "he lied hiden", "he lied (secret)", "he lied, private"),
                *("he lied hidden=true", "visibility=hidden he lied", "he lied --hide", "he lied gm only"),
                *("he lied private", "he lied (hidden from players)", "he lied (don't show)", "wolves // he lied"),
                *("hidden: he lied", "secret: he lied", "«he lied» secret"),
            )
        ),
        ("stage Venom 2 Death hidden", "goes on air", 'stage Venom 2 "Death hidden"'),
        ("event start Ambush veiled", "goes on air", 'event start "Ambush veiled"'),
        ("note public=true he lied hidden", "goes on air", 'note public=true "he lied hidden"'),
        ("cohort Ash hidden", "goes on air", 'cohort "Ash" "hidden"'),
        ("gain doom 2 he lied #hidden", "comment", "gain doom 2 he lied"),
        ("gain doom 2 room #4 burns", "comment", 'gain doom 2 "room #4 burns"'),
        ("clock Plot 6 #hidden", "comment", "clock Plot 6 hidden"),
        ("sequence Ward #2 hidden", "comment", "sequence Ward hidden"),
        ("clock Plot 6 secret", "fits nothing", "clock Plot 6 hidden"),
        ("clock Plot 6 hidden=true", "fits nothing", "clock Plot 6 hidden"),
        ("hidden clock Plot 6", "not a command", "clock Plot 6 hidden"),
        *(
            (f"fear spend 1{rest}", "second command", "fear spend 1")
            for rest in (
                *("; clock Poison 6 hidden", ";hide plot", " && undo", " clock Mutiny 6", " then tick Alarm"),
                *(". Clock Mutiny 6", "\\nclock Mutiny 6", " note the duke lies", ", turn end", "; clock Plot 6 hiden"),
            )
        ),
        ("fear spend 1 wolves clock Mutiny 6 tick Mutiny", "second command", "fear spend 1 wolves"),
        ('fear spend 1 "wolves"; tick Alarm', "second command", 'fear spend 1 "wolves"'),
        ("cohort Ash Brin; scenario start", "second command", "cohort Ash Brin"),
        ("advance; undo", "second command", "advance"),
        *((f"fear spend 1{end}clock Mutiny 6", "several lines", "fear spend 1") for end in "\n\v\x85\u2028"),
        ("scnee Bridge d6", "not a command", "scene Bridge d6"),
        ("clock Pont Noir 6", "quotes", 'clock "Pont Noir" 6'),
        ("clock Room #4 6 hidden", "missing", 'clock "Room #4" 6 hidden'),
        ("countdown Time Loop 8", "quotes", 'countdown "Time Loop" 8'),
        ("test Bridge crit by=Ash Grey", "quotes", 'test Bridge crit by="Ash Grey"'),
        ("tick Alarm - 1", "fits nothing", "tick Alarm -1"),
        ("roll Fuse 5d6", "fits nothing", "roll Fuse"),
        ("rewind #12", "missing", "rewind 12"),
        ("clock \u200d 6", "empty", "clock Alarm 6"),
        ("clock \u2060\u3164 6", "empty", "clock Alarm 6"),
    ],
    ids=ascii,
)
def test_a_refusal_names_the_cause_and_ends_in_the_line_to_type(typed, cause, instead):
    message = refusal(typed)
    assert cause in message
    assert message.endswith(f"`{instead}`")
    parse(re.sub(r"\bN\b", "2", instead))


@pytest.mark.parametrize("text", ["he lied hidden", "1d4", "a; clock Poison 6", "room #4"])
def test_quotes_and_json_make_anything_text(text):
    assert fields(f'fear gain "{text}"')["reason"] == fields({"do": "fear_gain", "reason": text})["reason"] == text


def test_json_may_not_say_two_things_of_one_field():
    start = '{"do": "goal", "name": "Plot", "die": 6, "visibility": "hidden", "visibility": '
    assert '"visibility" twice' in refusal(start + '"public"}')
    assert fields(start + '"hidden"}')["visibility"] == "hidden"


@pytest.mark.parametrize(
    "name", ["👩\u200d🚀", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cروم", "🏴\U000e0067\U000e007f"]
)
def test_a_name_keeps_the_invisible_characters_that_shape_it(name):
    assert fields(f"clock {name}\u2060 6")["name"] == name


def test_bare_drops_what_fold_must_keep_for_stored_logs():
    assert (bare("ALA\xadRM\u200d"), name_key("ALA\xadRM")) == ("alarm", "ala\xadrm")
