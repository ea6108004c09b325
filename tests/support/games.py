"""Whole games for tests that need a log: played through the real service, with a seeded secret and a steady clock."""

import asyncio
import random
from datetime import UTC, datetime, timedelta
from itertools import count

from doomclock.adapters.service import Service
from doomclock.adapters.stores.sqlite import SqliteStore

EVENING = datetime(2026, 12, 25, 20, tzinfo=UTC)


def seeded_service(store, seed=0, seconds_apart=20):
    chance, ticks = random.Random(seed), count()
    return Service(
        store,
        clock=lambda: EVENING + timedelta(seconds=seconds_apart * next(ticks)),
        secrets=lambda: chance.randbytes(32).hex(),
    )


def play(lines, path=None, table="main", seed=0):
    """The replies to `lines`, refusals included. With no path the store is in memory."""

    async def run():
        store = await SqliteStore.open(path)
        try:
            service = seeded_service(store, seed)
            return [await service.answer(table, line) for line in lines]
        finally:
            await store.close()

    return asyncio.run(run())


def random_lines(seed, how_many, history=True):
    """Plausible commands of every mechanic. About two in three are accepted."""
    chance = random.Random(seed)
    yield from ("cohort Ash Brin Cato", "scenario start", "event start", "fear start 3")
    for _ in range(how_many):
        if history and chance.random() < 0.08:
            yield chance.choice(["undo", "undo", "undo", "redo", f"rewind {chance.randrange(4, 40)}"])
        else:
            yield _random_line(chance)


def _random_line(chance):
    pick = chance.choice
    shown = pick(["", "", "", " veiled", " hidden"])
    name = pick(["Bridge", "Vault", "Ward", "Dying", "Fuse", "Alarm", "Siege"])
    result = pick(["crit", "success", "mixed", "mixed up", "failure", "miff", "success adversary"])
    by = pick(["", " by=Ash", " by=Brin"])
    starts = ["scene Bridge d6", "goal Vault d8", "sequence Ward d6 owner=Ash card=Aegis", "fudge Dying Fair"]
    starts += ["pool Fuse 5", "clock Alarm 6", "countdown Siege 1d6 consequence", "countdown Siege 3 decreasing"]
    moves = [f"test Bridge {result}", f"test Vault {result}", "use Ward", "roll Dying", "roll Dying ++-0", "roll Fuse"]
    moves += ["advance", "tick Alarm standard", f"tick {name} {pick([-1, 1, 2])}", "tick Bridge dread"]
    moves += ["action success fear", "action critical", "replenish Fuse 2", "card Aegis flipside owner=Ash"]
    tides = [
        "trait Keen",
        "trait Rage doom lasts=event",
        "add dice",
        "result 7 9 1",
        "result 0",
        "turn end",
        "turn end",
    ]
    tides += ["create opportunity", "gain doom 2 an omen", "gain destiny 4", "hand of doom", "challenge trait Swarm"]
    rare = [f"{verb} {name}" for verb in ("halt", "clear", "reveal", "veil", "hide", "stabilise")]
    rare += ["rule Bridge victory", "threshold Dying 0", f"stage {pick(['Dying', 'Fuse'])} 2 Delirium", "set doom 3"]
    rare += [
        "hand of doom hinder Choking ash",
        "hand of doom modify Iron hide",
        "event end",
        "event start",
        "event start",
    ]
    rare += [
        "scenario end",
        "scenario start",
        "scenario start",
        "cohort Ash Brin",
        "fear spend",
        "fear gain 9",
        "fear set 2",
    ]
    rare += ["session start", "session end", "note the duke lies", 'note "Act two" public']
    family = chance.choices([starts, moves, tides, rare], [4, 8, 5, 3])[0]
    return pick(family) + (shown if family is starts else by)
