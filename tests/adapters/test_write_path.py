"""The write path's own promises: what it accepts can be imported, views cannot stop it, and it shares the loop."""

import asyncio
import datetime

import pytest

from doomclock import Refused
from doomclock.adapters.application import pacing
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.states import States
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.log.record import Entry, decode, encode
from doomclock.domain.log.restoration import restored_record
from doomclock.domain.mechanics.trackers.library import Define
from doomclock.domain.shared.night import Note
from doomclock.projections.boards import gm, public
from tests.support.logs import audit, forged, played
from tests.support.table import PlayedTable

ODD_TEXTS = [
    *(f"two{each}lines" for each in ("\n", "\r\n", "\t", "\x0b", "\x1f", "\x85", "\u2028", "\x1b", "\x00", "\u202e")),
    *("back\\nslash", "\u200b", " ", "é\u0301🎲", '"', "Ã©", "x" * 120),
]


def holding(text):
    """A command for each sort of place that a user's text can be in."""
    move = {"add": {"luck": 1}, "say": text}
    define = {"do": "define", "tracker": {"name": "Luck", "meters": {"luck": {}}, "moves": {"pray": move}}}
    named = {"do": "define", "tracker": {"name": text, "meters": {text: {}}}}
    simple = [define, named, {"do": "note", "text": text}, {"do": "clock", "name": text, "segments": 4, "memo": text}]
    yield from simple
    yield from ({"do": "prepare", "piece": "P", "command": each} for each in simple)
    yield from ({"do": "amend", "seq": 1, "to": each} for each in simple)
    yield from (
        {"do": "note", "text": "x", "by": text},
        {"do": "note", "text": "x", "id": text},
        {"do": "begin", "piece": "P"},
    )


def test_whatever_text_the_service_accepts_its_audit_passes(table_after):
    table = table_after("note first")
    accepted = [command for text in ODD_TEXTS for command in holding(text) if table.answer(command)["ok"]]
    assert next(holding("two\nlines")) in accepted
    assert table.audit().faults == []


@pytest.mark.parametrize(
    "sent",
    [
        Request(Note("a\x1bb")),
        Request(Note("x" * 5000)),
        Request(Note("\ud800")),
        Request(Note(7)),
        Request(Note("x"), by="\x1b[2J"),
        Request(Note("x"), id="\u200b"),
    ],
)
def test_a_command_that_no_parser_checked_is_refused_if_the_audit_would_refuse_it(table_after, sent):
    table = table_after()
    with pytest.raises(Refused) as refusal:
        table.run(table.service.commands.submit("main", sent, GM))
    assert (refusal.value.code, table.seq) == ("bad_command", 0)


def test_a_command_is_decided_as_it_will_be_read_back(table_after):
    table, define = table_after(), Define({"name": "Luck", "meters": {"luck": {}}})
    define.tracker["name"] = datetime.date(2026, 1, 2)  # JSON makes it a text.
    table.run(table.service.commands.submit("main", Request(define), GM))
    assert table.audit().faults == []


@pytest.mark.parametrize(
    ("view", "name", "principal"),
    [(gm, "board", GM), (gm, "events", GM), (public, "board", Principal("crew", "Booth"))],
)
def test_a_fault_in_a_view_refuses_no_write(table_after, monkeypatch, caplog, view, name, principal):
    table = table_after("clock Alarm 4")
    with monkeypatch.context() as broken:
        broken.setattr(view, name, lambda *_: 1 / 0)
        assert "was recorded" in table.do("tick Alarm", principal=principal)["text"]
    assert (table.shown("Alarm")["ticks"], "ZeroDivisionError" in caplog.text) == (1, True)


def test_a_new_table_among_others_says_so(table_after):
    table = table_after()
    assert "notice" not in table.do("note a")
    first, second = (table.run(reply_to(table.service, "mian", "note b", GM)) for _ in range(2))
    assert (first["notice"], "notice" in second) == (
        'This opened the new table "mian". The store also has "main".',
        False,
    )


@pytest.mark.parametrize("length", [0, 1, 3, 5])
def test_a_service_forgets_a_log_that_was_replaced_under_it(table_after, length):
    table = table_after("clock Old 9", "tick Old id=a", "tick Old id=b")
    table.store._logs["main"] = played([f"clock New{n} 4" for n in range(length)], seed=1)
    assert table.refusal("tick Old").code == "unknown_name"
    reply = table.do("clock Last 4 id=a")
    assert (reply["seq"], len(reply["board"]["countdowns"]), table.audit().faults) == (length + 1, length + 1, [])


def test_a_restore_leaps_past_every_lost_version_and_changes_nothing_else(table_after):
    backup, table = played(["clock Alarm 9", "tick Alarm", "tick Alarm", "undo"]), table_after()
    restored = restored_record(Entry(decode(backup[-1]), backup[-1]), "r", "2026-12-25T22:00:00.000Z")
    table.run(table.store.append("main", 0, [*backup, encode(restored)]))
    assert [(event["type"], event["keep"], event["version"]) for event in table.aired()] == [
        ("rewound", 4, 1_798_236_000_000)
    ]
    assert [each.record.seq for each in table.story()] == [1, 2]
    assert table.do("redo")["board"]["countdowns"][0]["ticks"] == 2
    assert table.audit().faults == []
    assert "public version" in audit(forged(table.lines()[:6], lambda log: log[5].update(version=5))).faults[0].message


@pytest.fixture(scope="module")
def long_log():
    return played(
        ["note a", "fudge Rot 999 threshold=-4", "clock Alarm 4", *["advance"] * 150, "hide Rot", "clear Alarm"]
    )


@pytest.mark.parametrize("line", ["amend 2 fudge Rot 998 threshold=-4", "rewind 1", "rewind 3"])
def test_a_long_command_lets_other_tables_play_and_outlasts_the_timeout(long_log, monkeypatch, line):
    class Ticking:
        """Time, for the pacer and for the loop's timeouts, in which each step of the work takes 20 ms."""

        now = 0.0

        def step(self):
            self.now += 0.02
            return self.now

    async def race():
        loop, time = asyncio.get_running_loop(), Ticking()
        await (store := MemoryStore()).append("main", 0, long_log)
        service, others = Service(store, timeout=1), 0
        with monkeypatch.context() as patched:
            patched.setattr(pacing, "monotonic", time.step)
            patched.setattr(loop, "time", lambda: time.now / 2)
            long = asyncio.create_task(reply_to(service, "main", line, GM))
            while not long.done():
                others += 1
                await asyncio.sleep(0)
        return long.result().get("error", {}).get("code"), others > 150, time.now / 2 > 1

    assert asyncio.run(race()) == ("conflict" if line == "rewind 3" else None, True, True)


@pytest.mark.parametrize(
    ("line", "meanwhile", "starts_again"),
    [
        ("amend 3 clock Alarm 9", "tick Alarm", False),
        ("amend 3 clock Alarm 9", "advance", False),
        ("amend 1 note b", "advance", False),
        ("amend 4 roll Rot", "tick Alarm", False),
        ("amend 4 roll Rot", "advance", True),
        ("amend 3 clock Alarm 9", "undo", True),
    ],
)
def test_an_amendment_that_loses_a_race_carries_on_if_it_safely_can(
    table_after, monkeypatch, line, meanwhile, starts_again
):
    table = table_after("note a", "fudge Rot 99", "clock Alarm 4", "note c", "advance", "tick Alarm")
    append, branch, rivals, starts = table.store.append, States.branch, [meanwhile] * 2, []

    async def after_a_rival(*arguments, **options):
        if b"amended" in arguments[2][-1] and rivals:
            await reply_to(Service(table.store), "main", rivals.pop(), GM)
        await append(*arguments, **options)

    monkeypatch.setattr(table.store, "append", after_a_rival)
    monkeypatch.setattr(States, "branch", lambda *arguments: starts.append(1) or branch(*arguments))
    assert (table.do(line)["seq"], len(starts)) == (9, 3 if starts_again else 1)
    assert (table.board(cold=True), table.audit().faults) == (table.board(), [])


def test_an_amendment_stops_once_the_two_stories_agree(long_log, monkeypatch):
    table = PlayedTable()
    table.run(table.store.append("main", 0, long_log))
    board = table.board()
    monkeypatch.setattr("doomclock.domain.kernel.dice.Dice.throw", lambda *_: pytest.fail("decided again"))
    assert table.do("amend 1 note b")["board"] == {**board, "seq": board["seq"] + 1}
    table.close()
