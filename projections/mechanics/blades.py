"""A progress clock, as it is shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.mechanics.blades import (
    CLOCK,
    Clock,
    ClockCompleted,
    ClockEvent,
    ClockResized,
    ClockStarted,
    ClockTicked,
)
from doomclock.projections.presentation.elements import Button, Meter
from doomclock.projections.presentation.phrases import at_stage, count
from doomclock.projections.presentation.view import KindView


def tell(event: ClockEvent, _: str | None) -> str:
    match event:
        case ClockStarted():
            segments = count(event.limit, "segment")
            drawn = f"{event.ticks:,} of {segments} filled" if event.ticks else segments
            return f"A clock is drawn for {event.name}, with {drawn}."
        case ClockTicked():
            effect = f"{event.effect.title()} effect: " if event.effect else ""
            outcome = "fills to" if event.moved > 0 else "falls back to" if event.moved else "holds at"
            return f"{effect}{event.name} {outcome} {event.ticks} of {event.limit}."
        case ClockResized():
            return f"{event.name} now takes {count(event.limit, 'segment')}, with {event.ticks:,} filled."
        case ClockCompleted():
            return f"The clock is full: {event.name} comes to pass."


def buttons(clock: Clock) -> Iterator[Button]:
    yield Button("Limited", Tick(clock.name, "limited"))
    yield Button("Standard", Tick(clock.name, "standard"))
    yield Button("Great", Tick(clock.name, "great"))
    yield Button("Untick", Tick(clock.name, -1))


VIEW = KindView(
    mechanic=CLOCK,
    tell=tell,
    meters=lambda clock: (Meter("Ticks", clock.ticks, clock.limit),),
    describe=lambda clock: at_stage(clock, f"clock of {count(clock.limit, 'segment')}"),
    buttons=buttons,
)
