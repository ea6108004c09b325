"""The commands that bring a countdown, or a part of a table, to where it stands, for carrying it to another table.

A kind needs no function of its own if it starts from its size and its fields, and `tick` moves its meters.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import singledispatch
from math import ceil
from typing import Any, NamedTuple

from msgspec import structs
from msgspec.structs import replace

from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import Start, Tick
from doomclock.domain.kernel.durations import duration
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Staged
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.mechanics.blades import Clock
from doomclock.domain.mechanics.daggerheart.countdown import DaggerheartCountdown
from doomclock.domain.mechanics.daggerheart.fear import Fear, SetFear, StartFear
from doomclock.domain.mechanics.dtgs.commands import SetCohort
from doomclock.domain.mechanics.dtgs.state import Tides
from doomclock.domain.mechanics.sunder.results import ReportTest
from doomclock.domain.mechanics.sunder.scene import Scene
from doomclock.domain.mechanics.timer import Extend, Timer
from doomclock.domain.mechanics.trackers.asking import answered
from doomclock.domain.mechanics.trackers.library import Define, TrackerLibrary
from doomclock.domain.mechanics.trackers.tracker import Tracker
from doomclock.domain.mechanics.trackers.writer import written
from doomclock.projections.presentation.elements import Meter


class Source(NamedTuple):
    """The table that is carried, the time at which its timers are read, and how to read any countdown's meters."""

    table: TableState
    now: datetime
    meters: Callable[[Countdown], tuple[Meter, ...]]


def parts(table: TableState) -> Iterator[Command]:
    """What outlasts a game night: the table's own trackers, its Cohort and its Fear."""
    yield from (Define(written(definition)) for definition in table.part(TrackerLibrary).own.values())
    if cohort := table.part(Tides).cohort:
        yield SetCohort(cohort)
    if (fear := table.part(Fear).points) is not None:
        yield StartFear(fear or 1)
        yield from () if fear else (SetFear(0),)


@singledispatch
def restated(countdown: Countdown, source: Source) -> Iterator[Command]:
    """The commands that start a countdown as this one stands. They leave it running."""
    return _ticked(source, countdown, _start(countdown, source))


@restated.register
def _(clock: Clock, source: Source) -> Iterator[Command]:
    return _ticked(source, clock, _start(clock, source, **{"filled": clock.ticks} if clock.ticks else {}))


@restated.register
def _(countdown: DaggerheartCountdown, source: Source) -> Iterator[Command]:
    return _ticked(
        source, countdown, _start(countdown, source, increasing=countdown.shift > 0, decreasing=countdown.shift < 0)
    )


@restated.register
def _(scene: Scene, source: Source) -> Iterator[Command]:
    tied = scene.hope == scene.dread == 1  # Either die alone would end it, so both take their last step together.
    yield from _ticked(source, replace(scene, hope=2, dread=2) if tied else scene, _start(scene, source))
    yield from (ReportTest(scene.name, "mixed"),) if tied else ()


@restated.register
def _(timer: Timer, source: Source) -> Iterator[Command]:
    length = timer.lap if timer.loop else timer.full
    yield _start(timer, source, duration=duration(length))
    yield from (SetStage(timer.name, duration(stage.ticks), stage.label) for stage in timer.stages)
    if change := max(ceil(timer.left_at(source.now)), 1) - length:
        yield Extend(timer.name, "-" * (change < 0) + duration(abs(change)))


@restated.register
def _(tracker: Tracker, source: Source) -> Iterator[Command]:
    """No command sets a meter, so one that has moved is started from a passing definition that begins there."""
    library, values = source.table.part(TrackerLibrary), tracker.values()
    meters = {meter.name: replace(meter, start=values[meter.name]) for meter in tracker.definition.meters}
    wanted = replace(tracker.definition, meters=tuple(meters.values()))
    usual = library.all().get(name_key(wanted.name), tracker.definition)
    with suppress(Refused, KeyError):
        asked = ((meters[meter.name], field) for meter in usual.meters for field in meter.asks)
        answers = tuple(str(meter.shown(getattr(meter, field) or 0)) for meter, field in asked)
        if answered(library, wanted.name, answers) == wanted:
            return iter([_start(tracker, source, tracker=wanted.name, values=answers)])
    return iter(
        [Define(written(wanted)), _start(tracker, source, tracker=wanted.name, values=()), Define(written(usual))]
    )


def _start(countdown: Countdown, source: Source, **given: Any) -> Start:
    """The field after the name is its size. Each other is taken from the countdown's field of that name."""
    start_command = mechanic_of(countdown).start_command
    size = next(
        (field.name for field in structs.fields(start_command) if field.required and field.name != "name"), None
    )
    own = {name: getattr(countdown, name, None) for name in start_command.__struct_fields__}
    own["pinned"] = None if countdown.pinned else False
    if size and size not in given:
        own[size] = next((meter.most for meter in source.meters(countdown)), None) or own[size]
    return start_command(**{name: value for name, value in own.items() if value is not None} | given)


def _ticked(source: Source, countdown: Countdown, start: Start) -> Iterator[Command]:
    yield start
    fresh = fold(TableState(), decide(TableState(), start, PREVIEW)).countdowns[countdown.name]
    dice = mechanic_of(countdown).words.get(Tick, {}).get("die", (None,))
    for die, first, now in zip(dice, source.meters(fresh), source.meters(countdown), strict=False):
        if steps := abs(now.value - first.value):
            yield Tick(countdown.name, steps, die)
    if isinstance(countdown, Staged):
        yield from (SetStage(countdown.name, stage.ticks, stage.label) for stage in countdown.stages)
