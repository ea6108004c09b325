"""Commands a second, from a line of text to its reply: on one table, on many at once, and on a full board."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

import uvloop

from benchmarks import peer
from benchmarks.logs import BareCommits
from benchmarks.report import Row, in_turns
from doomclock.adapters.application.deadlines import TIMEOUT
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.aggregate.table import MAX_COUNTDOWNS
from doomclock.domain.kernel.principal import GM

LINES = [*peer.TURN] * 32  # Three snapshots' worth.
TABLES = [f"t{n}" for n in range(16)]


async def play(service: Service, table: str, lines: list[str]) -> None:
    for line in lines:
        assert (await reply_to(service, table, line, GM))["ok"]


def measure(folder: Path, shrink: int) -> Iterator[Row]:
    rounds = max(3, 60 // shrink)
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:  # The loop that `serve` runs on.
        yield from _durable(runner, folder, rounds)
        yield from _full_board(runner, folder, rounds)


def _durable(runner: asyncio.Runner, folder: Path, rounds: int) -> Iterator[Row]:
    stores = [runner.run(SqliteStore.open(folder / f"{name}.db")) for name in ("one", "many", "free", "raw")]
    stores[2]._db.execute("PRAGMA synchronous = OFF")
    one, many, free = (Service(store, timeout=TIMEOUT) for store in stores[:3])
    plain, tuned = peer.Peer(folder / "plain.db"), peer.Peer(folder / "tuned.db", tuned=True)
    at_plain, at_tuned, bare = plain.open_table(), tuned.open_table(), BareCommits(folder / "bare.db")
    seqs = iter(range(10**9))

    async def at_once(lines: list[str]) -> None:
        await asyncio.gather(*(play(many, table, lines) for table in TABLES))

    async def appends() -> None:
        for _ in LINES:
            await stores[3].append("main", next(seqs), [BareCommits.RECORD])

    for service in (one, free):
        runner.run(play(service, "main", [*peer.OPENING]))
    runner.run(at_once([*peer.OPENING]))
    contenders = {
        "ours": lambda: runner.run(play(one, "main", LINES)),
        "many": lambda: runner.run(at_once(LINES[: len(LINES) // len(TABLES)])),
        "unsynced": lambda: runner.run(play(free, "main", LINES)),
        "appends": lambda: runner.run(appends()),
        "plain": lambda: [plain.do(at_plain, line) for line in LINES],
        "tuned": lambda: [tuned.do(at_tuned, line) for line in LINES],
        "bare": lambda: [bare.commit() for _ in LINES],
    }
    seconds = in_turns(contenders, rounds)
    shown, kept = runner.run(one.queries.board("main"))["tides"], plain.repository.get(at_plain)
    assert (shown["destiny"], shown["doom"], shown["stress"]) == (kept.destiny, kept.doom, kept.stress)
    for store in stores:
        runner.run(store.close())

    for title, ours, theirs, target in (
        ("Durable commands, against the peer", "ours", "plain", 1.3),
        ("Durable commands, against the tuned peer", "ours", "tuned", 1.1),
        (f"The same from {len(TABLES)} tables at once", "many", "tuned", 3),
        ("Floor: the store's synced append alone, against the tuned peer", "appends", "tuned", None),
        ("Floor: a whole command but for the sync, against the tuned peer", "unsynced", "tuned", None),
        ("Durable commands, against bare commits", "ours", "bare", None),
    ):
        result = f"{len(LINES) / seconds[ours]:,.0f}/s against {len(LINES) / seconds[theirs]:,.0f}/s"
        yield Row(title, result, seconds[theirs] / seconds[ours], at_least=target)


def _full_board(runner: asyncio.Runner, folder: Path, rounds: int) -> Iterator[Row]:
    store = runner.run(SqliteStore.open(folder / "unsynced.db"))
    store._db.execute("PRAGMA synchronous = OFF")
    service, lines = Service(store, timeout=TIMEOUT), [*LINES, *["tick C0", "tick C0 -1"] * 32]
    for table, countdowns in (("empty", 1), ("full", MAX_COUNTDOWNS)):
        runner.run(play(service, table, [*peer.OPENING, *(f"clock C{n} 8" for n in range(countdowns))]))
    seconds = in_turns({t: lambda t=t: runner.run(play(service, t, lines)) for t in ("empty", "full")}, rounds)
    runner.run(store.close())
    result = " against ".join(f"{seconds[table] / len(lines) * 1e6:.0f} µs" for table in ("full", "empty"))
    title = f"A command among {MAX_COUNTDOWNS} countdowns, against one, without the sync"
    yield Row(title, result, seconds["full"] / seconds["empty"], at_most=2)
