"""The dice-pool countdown of What's O.L.D. is N.E.W.

- Each interval the pool's d6s are rolled, and the high ones are removed.
- It expires when no die is left.
- It can be replenished with more dice, or stabilised.
"""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, KeyedInterval, Move, Roll, Start, Started, Tick
from doomclock.domain.kernel.dice import Handful, RawRoll, ShownRoll
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Stage
from doomclock.domain.kernel.state import RUNNING, TableState
from doomclock.domain.kernel.values import MAX_DICE, D6s, clamp
from doomclock.domain.shared.interval import Advance, Stabilise, Stabilised, Timed

Speed = Literal["slow", "medium", "fast"]
REMOVED_FROM: dict[Speed, int] = {"slow": 6, "medium": 5, "fast": 4}

# Commands


class StartPool(Start, frozen=True, tag="pool"):
    """Start a dice pool: each interval, roll its d6s and remove each 6 (slow), 5 or 6 (medium), or 4 to 6 (fast).

    Example: pool Fuse 5 fast
    """

    dice: D6s
    speed: Speed = "slow"
    every: KeyedInterval = "round"


class Replenish(Move, frozen=True, tag="replenish"):
    """Add dice to a pool.

    Example: replenish Fuse 2
    """

    dice: D6s


PoolMove = Roll | Advance | Tick | SetStage | Replenish

# Events


class PoolStarted(Started, frozen=True, tag="pool_started"):
    dice: Public[int]
    speed: Public[Speed]
    every: Public[str]


class PoolMoved(CountdownEvent, frozen=True):
    dice: Public[int]
    moved: Public[int]


class PoolRolled(PoolMoved, frozen=True, tag="pool_rolled"):
    """`nth` is null for physical dice."""

    faces: Public[tuple[int, ...]]
    nth: int | None = None

    def shown_roll(self) -> ShownRoll:
        return ShownRoll("d6", self.faces, sum(self.faces), RawRoll(self.faces, 6, self.nth))


class PoolTicked(PoolMoved, frozen=True, tag="pool_ticked"):
    pass


class PoolReplenished(PoolMoved, frozen=True, tag="pool_replenished"):
    """The first release did not record `size`. There it means the most dice that the pool has held."""

    size: int | UnsetType = UNSET


class PoolExpired(Ended, frozen=True, tag="pool_expired"):
    status: str = "expired"


PoolEvent = PoolStarted | PoolRolled | PoolTicked | PoolReplenished | PoolExpired

# State


class Pool(Timed, frozen=True, tag="pool"):
    dice: Public[int]
    size: Public[int]  # The most dice that it has held.
    speed: Public[Speed]

    def passed(self) -> list[Stage]:
        return [stage for stage in reversed(self.stages) if stage.ticks >= self.dice]

    def position(self, ticks: int) -> str:
        return f"with {ticks} left"


# Transitions


def no_die_is_left(attempt: Attempt[Pool]) -> bool:
    return attempt.after.dice == 0


LIFECYCLE = Lifecycle.of_countdown(
    Step((Roll, Advance, Tick), RUNNING, "expired", when=no_die_is_left),
    Step((Roll, Advance, Tick, SetStage, Replenish), RUNNING),
    Step((Stabilise,), RUNNING, "stabilised"),
)

# Decide


def start(_: TableState, command: StartPool, __: Context) -> PoolStarted:
    return PoolStarted(command.name, command.dice, command.speed, command.every)


def handful(pool: Pool) -> Handful:
    return Handful(pool.dice, sides=6)


def decide(pool: Pool, command: PoolMove, context: Context) -> Events:
    match command:
        case Roll() | Advance():
            throw = context.dice.throw(pool, handful(pool), command.dice if isinstance(command, Roll) else None)
            removed = sum(face >= REMOVED_FROM[pool.speed] for face in throw.faces)
            return (PoolRolled(pool.name, pool.dice - removed, -removed, throw.faces, throw.nth),)
        case Tick():
            left = clamp(pool.dice - command.count(pool), 0, pool.size)
            return (PoolTicked(pool.name, left, moved=left - pool.dice),)
        case Replenish() if pool.dice + command.dice > MAX_DICE:
            raise Refused("too_large", f'A pool holds at most {MAX_DICE} dice, and "{pool.name}" has {pool.dice}.')
        case Replenish():
            held = pool.dice + command.dice
            return (PoolReplenished(pool.name, held, moved=command.dice, size=max(pool.size, held)),)
        case SetStage():
            return (command.within(pool, pool.size),)


# Evolve


def initial_state(event: PoolStarted) -> Pool:
    return Pool(event.dice, event.dice, event.speed, name=event.name, every=event.every)


def evolve(pool: Pool, event: PoolRolled | PoolTicked | PoolReplenished) -> Pool:
    match event:
        case PoolRolled() | PoolTicked():
            return replace(pool, dice=event.dice)
        case PoolReplenished():
            return replace(
                pool, dice=event.dice, size=max(pool.size, event.dice) if event.size is UNSET else event.size
            )


POOL = CountdownMechanic(
    rank=50,
    state=Pool,
    start_command=StartPool,
    moves=PoolMove,
    events=PoolEvent | Stabilised,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    handful=handful,
    examples=(
        """
        pool Fuse 2 fast        -> running
        stage Fuse 1 Sparks     -> running
        roll Fuse 4 1           -> running
        replenish Fuse 2        -> running
        tick Fuse               -> running
        roll Fuse 5 6           -> expired
        """,
        """
        pool Flood 40           -> running
        advance                 -> running
        stabilise Flood         -> stabilised
        """,
    ),
)
