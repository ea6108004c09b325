"""A Sequence ability and its Action Card, as they are shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.sunder.goal import Goal
from doomclock.domain.mechanics.sunder.scene import Scene
from doomclock.domain.mechanics.sunder.sequence import (
    CARDS,
    SEQUENCE,
    CardUsed,
    Sequence,
    SequenceEvent,
    SequenceExpired,
    SequenceStarted,
    SequenceTicked,
    SequenceUsed,
    Use,
    UseCard,
    locking,
)
from doomclock.projections.presentation.elements import Button, Mark, Meter, Override, Prompt
from doomclock.projections.presentation.view import KindView, View


def tell(event: SequenceEvent, by: str | None) -> str:
    match event:
        case SequenceStarted():
            card = f", on the {event.side} of {event.card}" if event.card else ""
            opening = f"{event.owner} readies {event.name}" if event.owner else f"{event.name} is readied"
            return f"{opening}{card}: its d{event.die} shows 1."
        case SequenceUsed():
            opening = f"{by} uses {event.name} for {event.value}" if by else f"{event.name} yields {event.value}"
            return f"{opening}, and the die rises to {event.showing}." if event.showing > event.value else f"{opening}."
        case SequenceTicked():
            turn = "rises to" if event.moved > 0 else "drops to" if event.moved else "stays at"
            return f"The die of {event.name} {turn} {event.showing}."
        case SequenceExpired():
            return f"{event.name} has given its all, and expires."


def mark(event: SequenceEvent) -> Mark | None:
    """An ability is routine, and one that has run its course is no blow."""
    if isinstance(event, SequenceExpired):
        return Mark("minor", f"{event.name} is spent")
    return Mark("minor", event.name) if isinstance(event, SequenceStarted) else None


def describe(sequence: Sequence) -> str:
    owner = f"{sequence.owner}'s " if sequence.owner else ""
    card = f" on the {sequence.side} of {sequence.card}" if sequence.card else ""
    return f"{owner}d{sequence.die} sequence{card}"


def buttons(sequence: Sequence) -> Iterator[Button]:
    yield Button(f"Use for {sequence.value}", Use(sequence.name))
    yield Button("Up 1", Tick(sequence.name), "By hand")
    yield Button("Down 1", Tick(sequence.name, -1), "By hand")


def _sides(card: str, owner: str) -> tuple[Button, ...]:
    return Button("Focus", UseCard(card, "focus", owner)), Button("Flipside", UseCard(card, "flipside", owner))


def tell_card(event: CardUsed, by: str | None) -> str:
    return f"{event.owner or by or 'A player'} plays the {event.side} of {event.card}."


def unseen_lock(event: CardUsed, table: TableState) -> str:
    """A seat is not refused over a lock that it cannot see, so the GM is told instead."""
    lock = locking(table, event.card, event.side, event.owner)
    return f"Unknown to them, {lock.name} locks that side." if lock else ""


VIEW = KindView(
    mechanic=SEQUENCE,
    tell=tell,
    mark=mark,
    tallies=lambda event: [("Abilities used", 1)] if isinstance(event, SequenceUsed) else [],
    overrides=lambda event: [Override(event.name, event.moved)] if isinstance(event, SequenceTicked) else [],
    meters=lambda sequence: (Meter("Die", sequence.value, sequence.die),),
    describe=describe,
    buttons=buttons,
    seat_buttons=lambda ability: _sides(ability.card, ability.owner) if ability.card and ability.owner else (),
)
CARD_VIEW = View(
    mechanic=CARDS,
    tell=tell_card,
    aside=unseen_lock,
    in_use=lambda table: any(isinstance(each, Scene | Goal | Sequence) for each in table.countdowns.values()),
    prompts=lambda player: [Prompt("Action Card", "card", "card", _sides("A card", player))],
)
