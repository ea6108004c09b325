"""Whole games for tests that need a log: played through the real service, with a seeded secret and a steady clock."""

import asyncio
import random
from datetime import UTC, datetime, timedelta
from itertools import count

from doomclock.adapters.application.service import Service
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.kernel.principal import GM

EVENING = datetime(2026, 12, 25, 20, tzinfo=UTC)


class HandClock:
    """A clock that moves only when it is told to."""

    def __init__(self):
        self.now = EVENING

    def __call__(self):
        return self.now

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)


def seeded_service(store, seed=0, seconds_apart=20, clock=None):
    chance, ticks = random.Random(seed), count()
    return Service(
        store,
        clock=clock or (lambda: EVENING + timedelta(seconds=seconds_apart * next(ticks))),
        secrets=lambda: chance.randbytes(32).hex(),
    )


def with_service(work, path=None, seed=0):
    """The result of `await work(service)`. With no path the store is in memory."""

    async def run():
        store = await SqliteStore.open(path) if path else MemoryStore()
        try:
            return await work(seeded_service(store, seed))
        finally:
            await store.close()

    return asyncio.run(run())


def play(lines, path=None, table="main", seed=0):
    """The replies to `lines`, refusals included."""

    async def work(service):
        return [await reply_to(service, table, line, GM) for line in lines]

    return with_service(work, path, seed)


def public_view(lines):
    """The public board and events after each of `lines`, which must all be accepted."""

    async def work(service):
        for line in lines:
            await service.commands.submit("main", parse(line), GM)
        changes = [Change("main", transition) async for transition in (await service.queries.history("main")).replay()]
        return [{"board": change.public_board, "events": change.public_events} for change in changes]

    return with_service(work)


def random_lines(seed, how_many, history=True):
    """Plausible commands of every mechanic. About two in three are accepted."""
    chance = random.Random(seed)
    yield from ("cohort Ash Brin Cato", "scenario start", "event start", "fear start 3")
    for _ in range(how_many):
        if history and chance.random() < 0.08:
            yield chance.choice(["undo", "undo", "undo", "redo", f"rewind {chance.randrange(4, 40)} reveal"])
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


EVERY_EVENT = [
    *("session start Pilot", "note The duke lies", 'note "Act one" public'),
    *("scene Bridge d4", "tick Bridge 2 hope", "tick Bridge 2 dread", "test Bridge mixed", "rule Bridge victory"),
    *(
        "scene Bridge d4 table",
        "tick Bridge 3 hope",
        "goal Vault d4 hidden",
        "reveal Vault",
        "test Vault crit",
        "tick Vault 2",
    ),
    *("sequence Ward owner=Ash card=Aegis", "card Aegis focus owner=Ash", *["use Ward by=Ash"] * 4),
    *("fudge Dying Poor", "stage Dying 1 Fading", "threshold Dying 0", "roll Dying +0-0", "tick Dying"),
    *("fudge Venom 9 veiled", "roll Venom", "stabilise Venom"),
    *("pool Fuse 2 fast", "roll Fuse 4 1", "replenish Fuse 1", "tick Fuse 2"),
    *("clock Alarm 4", "tick Alarm great", "tick Alarm", "clock Rival 6", "halt Rival"),
    *(
        "fear start 3",
        "countdown Tide 2 consequence decreasing",
        "action failure fear",
        "tick Tide",
        "fear spend 2",
        "fear set 5",
    ),
    *("cohort Ash Brin", "scenario start Marsh", "event start Ambush", "trait Keen", "add dice", "create opportunity"),
    *("challenge trait Swarm", "result 9 7 1", "turn end", "gain doom 9 an omen", "set destiny 1", "hand of doom"),
    *("hand of doom hinder Fog", "undo", "redo", "rewind 3", "redo", "event end", "scenario end", "session end"),
]
