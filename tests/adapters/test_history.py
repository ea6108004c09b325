import asyncio
import sqlite3
from itertools import count

import pytest

from doomclock import Refused
from doomclock.adapters.application import idempotency, snapshots
from doomclock.adapters.application.history import History
from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel.principal import GM
from tests.support.games import play, random_lines, with_service


def values(replies):
    return [
        r["board"]["countdowns"][0]["value"] if r["ok"] and r["board"]["countdowns"] else r.get("error", {}).get("code")
        for r in replies
    ]


def one_by_one(lines, path):
    """Each line in a service of its own, as if the program were restarted between them."""
    return [play([line], path, seed=n)[0] for n, line in enumerate(lines)]


def test_undo_redo_and_rewind_survive_restarts(store_path):
    story = [
        ("undo", "nothing_to_undo"),
        ("goal Vault d8", 8),
        ("tick Vault", 7),
        ("tick Vault 2", 5),
        ("undo", 7),
        ("undo", 8),
        ("undo", None),
        ("undo", "nothing_to_undo"),
        ("redo", 8),
        ("tick Vault 4", 4),
        ("redo", "nothing_to_redo"),
        ("rewind 3", 5),
        ("undo", 7),
        ("redo", 5),
        ("redo", 4),
        ("redo", "nothing_to_redo"),
        ("rewind 4", 7),
        ("rewind 0", None),
        ("rewind 99", "bad_command"),
    ]
    assert values(one_by_one([line for line, _ in story], store_path)) == [value for _, value in story]


@pytest.mark.parametrize(
    "lines",
    [
        ["scene Bridge d4", "tick Bridge 3 hope"],
        ["fudge Dying Terrible", "roll Dying +1"],
        ["cohort Ash", "scenario start"],
        ["session start", "goal Vault d4", "halt Vault", "session end"],
    ],
)
def test_undo_crosses_a_victory_a_death_a_scenarios_start_and_a_nights_end(lines):
    *_, before, _, undone = play([*lines, "undo"])
    assert undone["board"] == {**before["board"], "seq": undone["seq"]}


def test_undo_is_no_reroll(store_path):
    replies = one_by_one(
        ["pool Fuse 30", "roll Fuse", "undo", "note a detour", "advance", "rewind 0", "pool Other 30", "roll Other"],
        store_path,
    )
    assert replies[1]["events"][0]["faces"] == replies[4]["events"][0]["faces"] == replies[7]["events"][0]["faces"]


def test_each_table_and_each_game_night_has_its_own_secret():
    lines = ["pool Fuse 30", "roll Fuse", "undo", "session start", "roll Fuse"]
    rolls = [
        tuple(r["events"][0]["faces"]) for seed in (1, 2) for r in play(lines, seed=seed) if "faces" in r["events"][0]
    ]
    assert len(set(rolls)) == 4


def test_expect_refuses_a_press_made_on_a_stale_view():
    assert values(play(["goal Vault d8 expect=0", "tick Vault expect=0", "undo expect=2", "tick Vault expect=1"])) == [
        8,
        "conflict",
        "conflict",
        7,
    ]


def test_an_id_gets_its_first_answer_with_todays_board_even_after_a_restart_and_an_undo(store_path):
    lines = ["goal Vault d8", "tick Vault id=a expect=1", "undo", "TICK Vault 1 id=a expect=1", "tick Vault 2 id=a"]
    _, first, undone, again, other = one_by_one(lines, store_path)
    assert (again["seq"], again["events"], again["board"]) == (2, first["events"], undone["board"])
    assert other["error"]["code"] == "conflict"


def test_a_made_up_id_can_be_retried_and_a_refused_one_is_not_used_up(store_path):
    first, refused = play(["goal Vault d8", "tick Nope id=a"], store_path)
    assert not refused["ok"]
    assert [reply["seq"] for reply in play([f"goal Vault d8 id={first['id']}", "tick Vault id=a"], store_path)] == [
        1,
        2,
    ]


def test_an_id_is_remembered_for_exactly_so_many_records(store_path, monkeypatch):
    monkeypatch.setattr(idempotency, "REMEMBERED_IDS", 100)
    retried = ["note x id=a", *["note y"] * 99, "note x id=a", "note y", "note x id=a"]
    assert [reply["seq"] for reply in play(retried)][-3:] == [1, 101, 102]
    play(retried[:100], store_path)
    assert [reply["seq"] for reply in one_by_one(retried[100:], store_path)] == [1, 101, 102]


def test_the_loser_of_a_race_catches_up_and_decides_again():
    async def work(first):
        second = Service(first.store)
        for line in ("cohort Ash", "scenario start", "event start"):
            await first.commands.submit("main", parse(line), GM)
        await second.queries.board("main")
        spends = [await reply_to(service, "main", "add dice", GM) for service in (first, second)]
        await reply_to(first, "main", "gain destiny", GM)
        stale_refusal = await reply_to(second, "main", "add dice", GM)
        gains = await asyncio.gather(*(reply_to(service, "main", "gain doom", GM) for service in (first, second) * 5))
        return [reply["ok"] for reply in (*spends, stale_refusal)], sorted(
            reply["board"]["tides"]["doom"] for reply in gains
        )

    assert with_service(work) == ([True, False, True], list(range(2, 12)))


def test_a_board_past_its_limit_is_refused_and_can_still_shrink():
    hand = "hand of doom modify " + "é" * 2000
    *_, refused, shrunk = play(
        ["cohort Ash", "scenario start", "event start", "gain doom 999", *[hand] * 70, "event end"]
    )
    assert (refused["error"]["code"], shrunk["ok"]) == ("too_large", True)
    assert "256 KiB" in refused["error"]["message"]


class Counting:
    def __init__(self, store):
        self.store, self.records = store, 0

    def __getattr__(self, name):
        return getattr(self.store, name)

    async def read(self, *arguments):
        lines = await self.store.read(*arguments)
        self.records += len(lines)
        return lines


def test_opening_undoing_and_looking_back_read_a_few_blocks_at_any_age():
    async def work(service):
        for n in range(3000):
            await reply_to(service, "main", "undo" if n % 7 == 6 else f"note {n}", GM)
        read = []
        for use in (
            lambda s: s.queries.board("main"),
            lambda s: s.queries.board("main", at=1500),
            lambda s: reply_to(s, "main", "undo", GM),
            lambda s: reply_to(s, "main", "rewind 700 reveal", GM),
        ):
            await use(Service(store := Counting(service.store)))
            read.append(store.records)
        return read

    assert 0 < max(with_service(work)) <= 3 * snapshots.BLOCK


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM beside",
        "UPDATE beside SET value = 'junk'",
        """UPDATE beside SET value = CAST(replace(CAST(value AS TEXT), '"doom":', '"doom":7') AS BLOB)""",
        "UPDATE beside SET value = (SELECT value FROM beside WHERE key LIKE '%.64')",
    ],
)
def test_snapshots_are_only_a_cache(store_path, damage):
    board = [reply for reply in play(random_lines(3, 600, history=False), store_path) if reply["ok"]][-1]["board"]
    with sqlite3.connect(store_path) as db:
        kept = db.execute("SELECT * FROM beside ORDER BY key").fetchall()
        db.execute(damage)
    assert with_service(lambda service: service.queries.board("main"), store_path) == board
    assert len(kept) > 3
    assert db.execute("SELECT * FROM beside ORDER BY key").fetchall() == kept
    db.close()


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ('"v":1', '"v":2', "format version 2"),
        ("goal_ticked", "goal_warped", "goal_warped"),
        ('"value":7', '"value":2', "damaged at record 3"),
    ],
)
def test_a_record_that_is_newer_or_changed_is_refused_by_name(store_path, old, new, saying):
    play(["goal Vault d8", "tick Vault", "note later"], store_path)
    with sqlite3.connect(store_path) as db:
        db.execute("UPDATE records SET record = replace(record, ?, ?) WHERE seq = 2", (old, new))
    db.close()
    with pytest.raises(Refused, match=saying):
        with_service(lambda service: service.queries.board("main"), store_path)


@pytest.mark.parametrize("read", [lambda history: history.replay(), lambda history: history.log.backward()])
def test_a_long_read_refuses_a_changed_record_too(table_after, read):
    table = table_after("note first", "note second", "note third")
    table.store._logs["main"][2] = table.lines()[2].replace(b"second", b"forged")

    async def read_all():
        return [each async for each in read(await History.of(table.store, "main"))]

    with pytest.raises(Refused, match="damaged at record 3"):
        table.run(read_all())


def test_a_command_whose_reply_would_not_fit_a_nats_message_is_refused():
    names = [f"{n}{'龍' * 90}" for n in range(200)]
    *ready, refused = play([*(f"fudge {name} 1 -4" for name in names), f"advance by={'龍' * 120} id={'龍' * 120}"])
    assert (ready[-1]["seq"], refused["error"]["code"]) == (200, "too_large")
    assert "reply" in refused["error"]["message"]


@pytest.mark.parametrize(("losses", "outcome"), [(3, None), (1000, "unavailable")])
def test_losing_to_a_writer_that_has_not_finished_is_waited_out_but_not_for_ever(losses, outcome):
    class Contested(Counting):
        async def append(self, *arguments, **options):
            if next(attempts) < losses:
                raise Conflict
            await self.store.append(*arguments, **options)

    attempts = count()
    reply = with_service(lambda service: reply_to(Service(Contested(service.store)), "main", "note x", GM))
    assert reply.get("error", {}).get("code") == outcome
