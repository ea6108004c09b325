"""A Fudge countdown, as it is shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Roll, Tick
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.fudge import (
    FUDGE,
    Fudge,
    FudgeEvent,
    FudgeExpired,
    FudgeResized,
    FudgeRolled,
    FudgeStarted,
    FudgeTicked,
    StartFudge,
    ThresholdChanged,
)
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance, Chances, Outcomes, totals
from doomclock.projections.presentation.elements import Button, Meter, Override
from doomclock.projections.presentation.phrases import at_stage, count, signed
from doomclock.projections.presentation.view import KindView


def tell(event: FudgeEvent, _: str | None) -> str:
    match event:
        case FudgeStarted():
            return f"{event.name} starts counting, with {count(event.limit, 'tick')} to go."
        case FudgeRolled():
            outcome = "ticks to" if event.moved else "holds at"
            return f"The dice fall {signed(event.total)}: {event.name} {outcome} {event.ticks} of {event.limit}."
        case FudgeTicked():
            outcome = "ticks to" if event.moved > 0 else "eases back to" if event.moved else "holds at"
            return f"{event.name} {outcome} {event.ticks} of {event.limit}."
        case ThresholdChanged():
            return f"{event.name} now ticks on {signed(event.threshold)} or more."
        case FudgeResized():
            return f"{event.name} now takes {count(event.limit, 'tick')}, with {event.limit - event.ticks:,} to go."
        case FudgeExpired():
            return f"The last tick falls: {event.name} has run its course."


def aside(event: FudgeEvent, _: TableState) -> str:
    match event:
        case FudgeStarted():
            return f"It rolls each {event.every}, and ticks on {signed(event.threshold)} or more."
        case FudgeRolled(faces=tuple(faces)):
            return f"The faces are {' '.join('−0+'[face + 1] for face in faces)}."
    return ""


def describe(fudge: Fudge) -> str:
    return at_stage(fudge, f"4dF each {fudge.every}, ticks on {signed(fudge.threshold)} or more")


def overrides(event: FudgeEvent) -> Iterator[Override]:
    if isinstance(event, FudgeTicked):
        yield Override(event.name, event.moved)


def buttons(fudge: Fudge) -> Iterator[Button]:
    yield Button("Roll 4dF", Roll(fudge.name))
    for total in range(-4, 5):
        yield Button(signed(total), Roll(fudge.name, total), "Physical dice")
    yield Button("Tick", Tick(fudge.name), "By hand")
    yield Button("Untick", Tick(fudge.name, -1), "By hand")


_4DF = totals(4, range(-1, 2))


def outcomes(fudge: Fudge, _: Chances) -> Outcomes:
    """The lowest total stands for all that fall short, and the threshold itself for all that reach it."""
    for alike in (range(min(_4DF), fudge.threshold), range(fudge.threshold, max(_4DF) + 1)):
        if alike:
            yield sum(_4DF[total] for total in alike), Roll(fudge.name, alike[0])


def settings(name: str, rolls: int) -> Iterator[list[StartFudge]]:
    for threshold in (0, +1, +2):
        yield [StartFudge(name, limit, threshold) for limit in range(1, rolls + 1)]


VIEW = KindView(
    mechanic=FUDGE,
    tell=tell,
    aside=aside,
    mark=plain.marks_ending_as("bad"),
    overrides=overrides,
    meters=lambda fudge: (Meter("Ticks", fudge.ticks, fudge.limit),),
    describe=describe,
    buttons=buttons,
    chance=Chance(outcomes, settings=settings),
)
