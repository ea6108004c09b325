"""Sunder's Sequence ability, and the Action Card that it runs on.

- Its die starts at 1. A use yields the value showing, and then raises it by 1.
- The use at the maximum yields the maximum, and the ability expires.
- While it runs on one side of a card, the other side of that owner's card can be neither used nor started.
- Ruling: `tick` moves the die by hand, within 1 and its maximum. It yields nothing, so it never ends the ability.
"""

from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Move, Start, Started, Tick
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic, TableMechanic
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import Die, KeyedName, Name, clamp, name_key

Side = Literal["focus", "flipside"]

# Commands


class StartSequence(Start, frozen=True, tag="sequence"):
    """Start a Sequence ability, whose die rises from 1 with each use.

    While it runs on one side of a `card`, the other side of that `owner`'s card is locked.

    Example: sequence Ward d6 owner=Ash card=Aegis
    """

    die: Die = 4
    card: KeyedName | None = None
    side: Side = "focus"


class Use(Move, frozen=True, tag="use"):
    """Use a Sequence ability once.

    Example: use Ward
    """

    least_role: ClassVar[Role] = "player"


class UseCard(Command, frozen=True, tag="card"):
    """Use one side of an Action Card.

    Example: card Aegis flipside owner=Ash
    """

    least_role: ClassVar[Role] = "player"
    card: Name
    side: Side
    owner: Name | None = None

    def from_player(self, seen: TableState, player: str) -> Self | None:
        return replace(self, owner=player) if name_key(self.owner or player) == name_key(player) else None


# Events


class SequenceStarted(Started, frozen=True, tag="sequence_started"):
    die: Public[int]
    card: Public[str | None] = None
    side: Public[Side] = "focus"


class SequenceUsed(CountdownEvent, frozen=True, tag="sequence_used"):
    value: Public[int]
    showing: Public[int]


class SequenceTicked(CountdownEvent, frozen=True, tag="sequence_ticked"):
    showing: Public[int]
    moved: Public[int]


class SequenceExpired(Ended, frozen=True, tag="sequence_expired"):
    status: str = "expired"


class CardUsed(Event, frozen=True, tag="card_used"):
    card: Public[str]
    side: Public[Side]
    owner: Public[str | None] = None


SequenceEvent = SequenceStarted | SequenceUsed | SequenceTicked | SequenceExpired

# State


class Sequence(Countdown, frozen=True, tag="sequence"):
    die: Public[int]
    card: Public[str | None]
    side: Public[Side]
    value: Public[int] = 1
    last_value: Public[int | None] = None


# Transitions


def it_yielded_its_maximum(attempt: Attempt[Sequence]) -> bool:
    return attempt.after.last_value == attempt.after.die


LIFECYCLE = Lifecycle.of_countdown(
    Step((Use,), RUNNING, "expired", when=it_yielded_its_maximum),
    Step((Use, Tick), RUNNING),
)

# Decide


def start(table: TableState, command: StartSequence, _: Context) -> SequenceStarted:
    if command.card:
        _require_unlocked(table, command.card, command.side, command.owner)
    return SequenceStarted(command.name, command.die, command.card, command.side)


def decide(sequence: Sequence, command: Use | Tick, _: Context) -> Events:
    match command:
        case Use():
            return (SequenceUsed(sequence.name, sequence.value, showing=min(sequence.value + 1, sequence.die)),)
        case Tick():
            showing = clamp(sequence.value + command.count(sequence), 1, sequence.die)
            return (SequenceTicked(sequence.name, showing, moved=showing - sequence.value),)


def use_card(table: TableState, command: UseCard) -> Events:
    _require_unlocked(table, command.card, command.side, command.owner)
    return (CardUsed(command.card, command.side, command.owner),)


def locking(table: TableState, card: str, side: Side, owner: str | None) -> Sequence | None:
    """The ability that is running on the other side of this owner's card."""
    running = (each for each in table.countdowns.values() if isinstance(each, Sequence) and not each.ended)
    wanted = (name_key(card), name_key(owner or ""))
    return next(
        (s for s in running if s.side != side and (name_key(s.card or ""), name_key(s.owner or "")) == wanted), None
    )


def _require_unlocked(table: TableState, card: str, side: Side, owner: str | None) -> None:
    if other := locking(table, card, side, owner):
        raise Refused(
            "card_locked",
            f'The {side} of {other.card} is locked while "{other.name}" runs on its {other.side}. '
            "It is freed when that ability expires or is halted.",
        )


# Evolve


def initial_state(event: SequenceStarted) -> Sequence:
    return Sequence(event.die, event.card, event.side, name=event.name)


def evolve(sequence: Sequence, event: SequenceUsed | SequenceTicked) -> Sequence:
    match event:
        case SequenceUsed():
            return replace(sequence, value=event.showing, last_value=event.value)
        case SequenceTicked():
            return replace(sequence, value=event.showing)


SEQUENCE = CountdownMechanic(
    rank=30,
    state=Sequence,
    start_command=StartSequence,
    moves=Use | Tick,
    events=SequenceEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    examples=(
        """
        sequence Ward owner=Ash card=Aegis -> running
        use Ward                -> running
        use Ward by=Ash         -> running
        tick Ward               -> running
        use Ward                -> expired
        """,
    ),
)
CARDS = TableMechanic(
    name="cards", rank=31, commands=UseCard, events=CardUsed, decide=use_card, examples=("card Aegis focus owner=Ash",)
)
