"""Lines that are read against the board."""

import asyncio

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from doomclock import Refused, Table
from doomclock.adapters.application.countdown_history import countdowns_called
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.parse import offering, parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.language.script import rehearsing
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.countdown import SetVisibility
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.secrecy import audience
from tests.support.lines import LINES, OPEN, SECRET, accepts, table_after

TABLE = table_after(OPEN + SECRET)


def answer(line, table=TABLE):
    """The refusal of a line, whether the language or the rules refuse it."""
    with pytest.raises(Refused) as refused:
        accepts(table, parse(line, table))
    return refused.value if refused.value.suggestions else offering(refused.value, line, table, GM)


@pytest.mark.parametrize(
    ("typed", "exact"),
    [
        ("tick red sashes 2", 'tick "Red Sashes" 2'),
        ("tick 2 RED  SASHES.", 'tick "Red Sashes" 2'),
        ("hide guard #2", 'hide "Guard #2"'),
        ("tick guard 3", "tick Guard 3"),
        ("rename red sashes Crows", 'rename "Red Sashes" Crows'),
        ("reveal duke’s plot", '''reveal "Duke's Plot"'''),
        ("тревога +2", "tick Тревога 2"),
        ("red sashes −1", 'tick "Red Sashes" -1'),
        ('+1 guard #2 "he wakes" id=a', 'tick "Guard #2" 1 "he wakes" id=a'),
        ("torch -5m", "extend Torch -5m"),
        ("+1 doom", "gain doom 1"),
        ("destiny -1 a close call", 'spend destiny 1 "a close call"'),
        ("fear -1", "fear spend 1"),
        ("gain doom 2 by ash grey", 'gain doom 2 by="Ash Grey"'),
        ("gain doom 2 blinded by Brin", 'gain doom 2 "blinded by Brin"'),
        ("tick guard by=ash grey", 'tick Guard by="Ash Grey"'),
        ("stress ash grey +2", 'stress "Ash Grey" +2'),
        ("cohort drop ash grey", 'cohort drop "Ash Grey"'),
        ("advance long rest", 'advance "long rest"'),
        ("advance 3 rounds", "advance times=3"),
        ("pool Rot 4 every=Long Rest hidden", 'pool Rot 4 every="long rest" hidden'),
        ("edit guard before=red sashes", 'edit Guard before="Red Sashes"'),
        ("track Oil usage die d8", 'track Oil "Usage die" d8'),
        ("prepare big trap tick red sashes", 'prepare "Big Trap" tick "Red Sashes"'),
        ('{"do": "amend", "seq": 3, "to": "alarm +2"}', "amend 3 tick Alarm 2"),
        ("amend 3 red sashes +2", 'amend 3 tick "Red Sashes" 2'),
        ("roll fuse 3d6", "roll Fuse"),
        ("roll arrows d10", "roll Arrows"),
        ("roll arrows 0", "roll Arrows 10"),
        ("roll luck 00", "roll Luck 100"),
        ("fear gain 1 they plot to hide", 'fear gain 1 "they plot to hide"'),
    ],
    ids=ascii,
)
def test_a_line_reads_as_its_exact_form(typed, exact):
    assert parse(typed, TABLE) == parse(exact)


@pytest.mark.parametrize(
    ("typed", "code", "offer"),
    [
        ("tick red", "unknown_name", 'tick "Red Sashes"'),
        ("tick sashs 2", "unknown_name", 'tick "Red Sashes" 2'),
        ("tick the alarm", "unknown_name", "tick alarm"),
        ("tick Guard #3", "unknown_name", None),
        ("alrm +2", "bad_command", "Alarm +2"),
        ("alarm+2", "bad_command", "alarm +2"),
        ("alarm 2", "bad_command", "tick alarm 2"),
        ("show plot", "bad_command", '''reveal "Duke's Plot"'''),
        ("delete alarm", "bad_command", "clear alarm"),
        ("make alarm hidden", "bad_command", "hide Alarm"),
        ("rename Alarm Betrayal hidden", "bad_command", "hide Alarm"),
        ("rename Alarm Betrayal hiden", "bad_command", "hide Alarm"),
        ("rename Alarm Betrayal veiled", "bad_command", "veil Alarm"),
        ("rename Alarm secret Betrayal", "bad_command", None),
        ("edit Alarm hidden", "bad_command", "hide Alarm"),
        ("edit Alarm visibility=veiled", "bad_command", "veil Alarm"),
        ("prepare Ambush clock Wolves 4 secret", "bad_command", "prepare Ambush clock Wolves 4 hidden"),
        ("reveal duke's plot and keep it secret", "bad_command", '''hide "Duke's Plot"'''),
        ("fear gian 1 plot", "bad_command", "fear gain 1 plot"),
        ("tick alarm by Ash", "bad_command", 'tick alarm by="Ash Grey"'),
        ("roll alarm", "wrong_kind", "tick alarm"),
        ("brin takes 2 stress", "bad_command", "stress brin +2"),
        ("cohort remove Brin", "bad_command", "cohort drop Brin"),
        ("tick alarm by Zed", "bad_command", "tick alarm by=Zed"),
        ("tick alarm to 3", "bad_command", None),
        ("set alarm 3", "bad_command", None),
        ("set sashes 5", "bad_command", None),
        ("tick alarme deux", "unknown_name", "tick Alarm 2"),
        ("tick the alarm twice for the noise", "unknown_name", 'tick alarm 2 "for the noise"'),
        ("tick alarm 1 two guards wake", "bad_command", 'tick alarm 1 "two guards wake"'),
        ("scene two moons d6", "bad_command", 'scene "two moons" d6'),
        ("red sashes 5/8", "bad_command", None),
        ("secret clock Traitor 4", "bad_command", "clock Traitor 4 hidden"),
        ("rename guard to Captain Vale", "bad_command", 'rename guard "Captain Vale"'),
        ("тревога +2 стража проснулась", "bad_command", 'тревога +2 "стража проснулась"'),
        ("fuse -1", "bad_command", 'tick "Fuse" 1'),
        ("+2 fuse", "bad_command", 'tick "Fuse" -2'),
        ("dont tick alarm yet", "bad_command", None),
        ("fear gain 1 wolves then tick Alarm", "bad_command", "fear gain 1 wolves"),
        ("fear gain 1 the duke's plot thickens", "bad_command", "fear gain 1"),
        ("fear gain 1 他们的阴谋开始了", "bad_command", "fear gain 1"),
        ("tick alarm because of duke's plot", "bad_command", None),
    ],
    ids=ascii,
)
def test_a_near_miss_is_never_played_but_offered(typed, code, offer):
    refused = answer(typed)
    assert (refused.code, refused.suggestions) == (code, (offer,) if offer else ())


@pytest.mark.parametrize(
    ("start", "typed", "readings"),
    [
        ('clock "Guard 2" 4', "tick Guard 2", ('tick "Guard 2"', 'tick "Guard" 2')),
        ("clock Other 4", "tick Guard 2", ('tick "Guard #2"', 'tick "Guard" 2')),
        ("clock Doom 4", "doom +2", ('tick "Doom" +2', "gain doom 2")),
    ],
)
def test_a_line_with_two_readings_that_play_is_refused_with_both(start, typed, readings):
    assert answer(typed, table_after([*OPEN, start])).suggestions == readings


@pytest.mark.parametrize("typed", ["timer Bomb 90", "extend Torch 5", "torch -5", "torch +5"])
def test_a_duration_without_a_unit_is_offered_in_seconds_and_in_minutes(typed):
    refused = answer(typed)
    assert refused.suggestions == (f"{typed}s", f"{typed}m")
    assert "tick" not in refused.message


def test_fear_start_offers_the_size_of_the_cohort():
    assert answer("fear start", table_after(["cohort Ash Grey, Brin and Cato"])).suggestions == ("fear start 3",)


def test_an_interval_that_no_countdown_has_is_quoted_as_typed():
    assert answer("advance 3 days").message.startswith('No running countdown has the interval "days".')


def test_a_signed_number_moves_the_one_thing_that_can_move():
    assert parse("doom +2", table_after(["clock Doom 4"])) == parse("tick Doom 2")


def test_a_signed_number_does_not_pass_to_a_pool_from_a_countdown_that_falls():
    assert answer("doom -1", table_after([*OPEN, "countdown Doom 4"])).suggestions == ('tick "Doom" 1',)


def test_a_line_that_was_read_before_is_read_again_when_the_board_changes():
    lines = ["fear start 2", "clock Guard 4", "clock Plot 4"]
    for line in ("tick guard 2", "fear gain 1 the plot thickens"):
        parse(line, table_after(lines))
        assert answer(line, table_after([*lines, 'clock "Guard 2" 4', "hide Plot"])).code == "bad_command"


def test_a_longer_name_that_cannot_move_does_not_pass_the_move_to_a_shorter():
    table = table_after(["clock Guard 4", 'clock "Guard 2" 4', 'pause "Guard 2"'])
    assert answer("tick Guard 2", table).code == "wrong_state"


def aired(request):
    """The words that a request puts on air, in names and texts that were not on the public board."""
    shown = audience.disclosures(TABLE, accepts(TABLE, request), request.by)
    texts = (getattr(each.event, field, None) for each in shown for field in TEXT_FIELDS)
    board = repr(audience.public_state(TABLE))
    return [text.lower() for text in texts if isinstance(text, str) and repr(text) not in board]


TEXT_FIELDS = ("name", "reason", "text", "title", "label", "owner", "trait", "every")
NAMING = st.builds(
    "{} {} {}".format,
    st.sampled_from(["rename alarm", "renam alarm", "clock", "clok", "fear gian 1", "tik alarm", "sesion start"]),
    st.sampled_from(["Betrayal", "plot", "they stop", "Big Show 6", "the duke", "secret Pact 4"]),
    st.sampled_from(["", "hidden", "secret", "veiled", "privately", "show", "6", "6 hidden"]),
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(LINES | NAMING)
@example("rename alarm Betrayal hidden")
@example("fear gian plot")
@example("advance dark")
def test_every_offered_line_plays_and_airs_only_what_was_typed(line):
    try:
        accepts(TABLE, parse(line, TABLE))
    except Refused as refusal:
        refused = refusal if refusal.suggestions else offering(refusal, line, TABLE, GM)
        for offer in refused.suggestions:
            assert f"`{offer}`" in refused.message
            texts = aired(request := parse(offer, TABLE))
            if {"hidden", "secret", "secretly", "privately"} & {*line.split()}:
                assert not texts, offer
            elif not isinstance(request.command, SetVisibility):
                assert all(text in line.lower() and "veil" not in text for text in texts), offer


async def service_after(lines):
    service = Service(MemoryStore(), secrets=lambda: "0" * 64)
    for line in lines:
        assert (await reply_to(service, "main", line, GM))["ok"], line
    return service


async def refused_after(lines, sent, sender=GM):
    service = await service_after(lines)
    return service, (await reply_to(service, "main", sent, sender))["error"]


@pytest.mark.parametrize("typed", ["amend 99 tick Plot", "amend 99 tick Alarm", "rewind 99"])
def test_nothing_is_offered_for_a_record_that_does_not_exist(typed):
    _, error = asyncio.run(refused_after(["clock Plot 6 hidden", "clock Alarm 6"], typed))
    assert error["message"].startswith("There is no record 99")
    assert "suggestion" not in error


@pytest.mark.parametrize(
    ("lines", "sent", "offer"),
    [
        (["clock Gone 4", "clear Gone"], "hide gone", "amend 1 clock Gone 4 hidden"),
        (["clock Gone 4", "clear Gone"], {"do": "hide", "name": "Gone"}, "amend 1 clock Gone 4 hidden"),
        (["clock Gone 4", "clear Gone", "clock Gong 4"], "hide Gone id=a", "amend 1 clock Gone 4 hidden"),
        (['clock "Gone Home" 4', "clear gone home"], "hide gone home", 'amend 1 clock "Gone Home" 4 hidden'),
        (["session start", "clock Gone 2", "tick Gone 2", "session end"], "hide Gone", "amend 2 clock Gone 2 hidden"),
        (["clock Gone 4 hidden", "reveal Gone", "rename Gone Went", "clear Went"], "hide Went", "amend 2 hide Gone"),
    ],
)
def test_hiding_what_has_left_the_board_offers_the_amendment_that_does_it(lines, sent, offer):
    async def run():
        service, error = await refused_after(lines, sent)
        assert error["suggestion"] == offer
        history = await service.queries.history("main")
        assert await countdowns_called(history, "Gone Home" if "Home" in offer else "Gone", in_public=True)
        assert (await reply_to(service, "main", offer, GM))["ok"]
        with pytest.raises(Refused, match="on air"):
            await countdowns_called(history, "Gone Home" if "Home" in offer else "Gone", in_public=True)
        assert "already hidden" in (await reply_to(service, "main", sent, GM))["error"]["message"]

    asyncio.run(run())


def test_veiling_what_has_left_the_board_offers_a_veiled_start():
    _, error = asyncio.run(refused_after(["clock Gone 4", "clear Gone"], "veil Gone"))
    assert error["suggestion"] == "amend 1 clock Gone 4 veiled"


def test_hiding_what_a_set_piece_started_names_its_record():
    _, error = asyncio.run(refused_after(["prepare P clock Gone 4", "begin P", "clear Gone"], "hide Gone"))
    assert "amend record 2" in error["message"]
    assert "suggestion" not in error


@pytest.mark.parametrize(
    "sent", ["tick the dark ritual", "the dark ritual +1", {"do": "tick", "name": "The Dark Ritual"}]
)
def test_the_crew_is_told_that_a_veiled_countdown_is_the_gms(sent):
    _, error = asyncio.run(refused_after(['clock "The Dark Ritual" 6 veiled'], sent, Principal("crew", "Mo")))
    assert error["message"] == '"The Dark Ritual" is veiled, so only the GM can move it.'


@pytest.mark.parametrize("seat", [Principal("player", "Brin"), Principal("crew", "Mo")], ids=["player", "crew"])
def test_a_seats_line_is_answered_alike_with_and_without_the_secrets(seat):
    lines = [
        *(
            "tick duke's plot",
            "tick plot",
            "duke's plot +1",
            "tick Guard 2",
            "tick Guard #3",
            "guard 2 +1",
            "show plot",
        ),
        *("fear gain 1 the Duke's Plot thickens", "fear gain 1 then tick Duke's Plot", "tick alarm by Mole", "doom +1"),
        *(
            "advance dark moon",
            "advance dark",
            "roll curse 5d6",
            "when alarm the bells ring Big Trap",
            "begin big trap",
        ),
        *("скрыть 阴谋", "tick alarm by=mole", "stage alarm 3 the bells"),
    ]

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(LINES)
    def draw(line):
        lines.append(line)

    draw()

    async def answers(played):
        service, found = await service_after(played), {}
        for line in lines:
            async with rehearsing(service, "main") as copy:
                reply = await reply_to(copy, "main", line, seat)
            found[line] = reply.get("error") or [event["type"] for event in reply["events"][:1]]
        return found

    assert asyncio.run(answers(OPEN + SECRET)) == asyncio.run(answers(OPEN))


def test_a_retry_is_read_against_the_board_that_the_first_sending_saw(tmp_path):
    with Table(tmp_path / "store.db") as table:
        table.do('clock "Red Sashes" 8')
        assert table.do("clear red sashes id=once").seq == table.do("clear red sashes id=once").seq == 2


def test_a_script_is_read_against_its_own_earlier_lines_before_any_is_played(tmp_path):
    with Table(tmp_path / "store.db") as table:
        start = 'clock "Red Sashes" 8\nclock Plot 4 hidden\nfear start 2\ntick red sashes 2\n'
        with pytest.raises(Refused, match=r"Line 5: .*hidden") as refused:
            table.play(start + "fear gain 1 the Plot thickens")
        assert (list(table.log()), refused.value.suggestions) == ([], ("fear gain 1",))
        assert table.play(start)[-1].board["countdowns"][0]["ticks"] == 2


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("scen", [("scene", 4), ("scenario start", 4), ("scenario end", 4)]),
        ("hand o", [("hand of doom", 6)]),
        ("tick sa", [('"Red Sashes"', 2)]),
        ("tick red sa", [('"Red Sashes"', 6)]),
        ('tick "red s', [('"Red Sashes"', 6)]),
        ("sash", [('"Red Sashes"', 4)]),
        ("reveal plo", [('''"Duke's Plot"''', 3)]),
        ("test red sashes mi", [("mixed", 2), ("miff", 2)]),
        ("stress gr", [('"Ash Grey"', 2)]),
        ("advance re", [('"long rest"', 2)]),
        ("goal Vault d6 h", [("hidden", 1)]),
        ("fudge Dying f", [("fair", 1)]),
        ("edit alarm col", [("colour=", 3)]),
    ],
)
def test_completion_offers_what_could_come_next(typed, offers):
    assert [(offer.text, offer.replaces) for offer in complete(typed, TABLE)] == offers


def test_a_refusal_never_echoes_a_control_character():
    assert answer("tick \x1b[2J sashes").message.isprintable()
