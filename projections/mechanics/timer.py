"""A timer, as it is shown and told."""

from collections.abc import Iterator
from math import ceil

from doomclock.domain.kernel.countdown import Pause, Resume
from doomclock.domain.kernel.durations import duration
from doomclock.domain.kernel.values import listed
from doomclock.domain.mechanics.timer import (
    TIMER,
    Extend,
    Timer,
    TimerEvent,
    TimerExpired,
    TimerExtended,
    TimerLooped,
    TimerSet,
    TimerStarted,
)
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.elements import Button, Mark, Meter
from doomclock.projections.presentation.phrases import at_stage, count, stop
from doomclock.projections.presentation.view import KindView, Reshaped


def tell(event: TimerEvent, _: str | None) -> str:
    match event:
        case TimerStarted(loop=True):
            return f"{event.name} comes round in {_spoken(event.seconds)}, again and again."
        case TimerStarted():
            return f"{event.name} starts, with {_spoken(event.seconds)} to go."
        case TimerSet():
            return ""
        case TimerExtended():
            change = f"{'gains' if event.added > 0 else 'loses'} {_spoken(abs(event.added))}"
            return f"{event.name} {change}, with {duration(event.left)} to go."
        case TimerLooped():
            return f"{event.name} comes round, and starts again."
        case TimerExpired():
            return stop(f"Time is up for {event.name}")


def _spoken(seconds: int) -> str:
    parts = ((seconds // 3600, "hour"), (seconds // 60 % 60, "minute"), (seconds % 60, "second"))
    return listed(count(number, unit) for number, unit in parts if number)


def mark(event: TimerEvent) -> Mark | None:
    return Mark("minor", f"{event.name} comes round") if isinstance(event, TimerLooped) else plain.mark(event)


def describe(timer: Timer) -> str:
    about = f"looping timer of {_spoken(timer.lap)}" if timer.loop else f"timer of {_spoken(timer.full)}"
    return at_stage(timer, about)


def buttons(timer: Timer) -> Iterator[Button]:
    yield Button("Pause", Pause(timer.name)) if timer.until else Button("Resume", Resume(timer.name))
    yield Button("+1 min", Extend(timer.name, "1m"))
    yield Button("−1 min", Extend(timer.name, "-1m"))


VIEW = KindView(
    mechanic=TIMER,
    tell=tell,
    mark=mark,
    meters=lambda timer: (Meter("Time", ceil(timer.left), timer.full, text=duration(timer.left)),),
    describe=describe,
    buttons=buttons,
    reshaped={
        "left": Reshaped(float | None, lambda timer: None if timer.until else timer.left),
        "lap": Reshaped(int | None, lambda timer: timer.lap if timer.loop else None),
    },
)
