"""Daggerheart's countdown, as it is shown and told."""

from collections.abc import Iterator

from msgspec.structs import replace

from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.daggerheart import countdown as dh
from doomclock.domain.mechanics.daggerheart import fear as fr
from doomclock.domain.mechanics.daggerheart.action import Action
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance, Chances, Outcomes, Results, totals
from doomclock.projections.presentation.elements import Button, Mark, Meter
from doomclock.projections.presentation.view import KindView

_LOOPS = {0: "looping", 1: "increasing", -1: "decreasing"}


def tell(event: dh.DaggerheartEvent, _: str | None) -> str:
    match event:
        case dh.CountdownStarted():
            rolled = "a rolled " if event.faces else ""
            return f"{event.name} starts counting down from {rolled}{event.start}."
        case dh.CountdownMoved():
            outcome = "falls to" if event.moved < 0 else "climbs back to" if event.moved else "holds at"
            return f"{event.name} {outcome} {event.value}."
        case dh.CountdownLooped():
            return f"{event.name} strikes, and starts again from {event.start}."
        case dh.CountdownResized():
            return f"{event.name} now counts from {event.start}, with {event.value} to go."
        case dh.CountdownExpired():
            return f"Time is up for {event.name}."


def _sort(pace: str, loop: bool, shift: int) -> str:
    return f"{pace.replace('_', '-')} countdown{f', {_LOOPS[shift]}' if loop else ''}"


def aside(event: dh.DaggerheartEvent, _: TableState) -> str:
    return f"It is a {_sort(event.pace, event.loop, event.shift)}." if isinstance(event, dh.CountdownStarted) else ""


def mark(event: dh.DaggerheartEvent) -> Mark | None:
    return Mark("turn", f"{event.name} strikes") if isinstance(event, dh.CountdownLooped) else plain.mark(event)


def describe(countdown: dh.DaggerheartCountdown) -> str:
    return _sort(countdown.pace, countdown.loop, countdown.shift)


def buttons(countdown: dh.DaggerheartCountdown) -> Iterator[Button]:
    yield Button("Tick", Tick(countdown.name))
    yield Button("Untick", Tick(countdown.name, -1))


# Each action roll, with how many of the 144 falls of 2d12 give it when the dice must total 13. Doubles are critical.
_ACTIONS = {
    "critical": (12, Action("critical")),
    "success_hope": (36, Action("success", "hope")),
    "success_fear": (36, Action("success", "fear")),
    "failure_hope": (30, Action("failure", "hope")),
    "failure_fear": (30, Action("failure", "fear")),
}


def _result(event: Event) -> str | None:
    if not isinstance(event, fr.ActionRolled):
        return None
    return "critical" if event.outcome == "critical" else f"{event.outcome}_{event.duality}"


ACTION_ROLLS = Results("action roll", {result: ways / 144 for result, (ways, _) in _ACTIONS.items()}, _result)


def outcomes(countdown: dh.DaggerheartCountdown, chances: Chances) -> Outcomes:
    if countdown.pace == "long_term":
        return ()
    return ((chances[result], action) for result, (_, action) in _ACTIONS.items())


def settings(name: str, rolls: int) -> Iterator[list[dh.StartCountdown]]:
    for pace in ("standard", "progress", "consequence"):
        yield [dh.StartCountdown(name, start, pace) for start in range(1, 3 * rolls + 1)]


def openings(start: dh.StartCountdown) -> Iterator[tuple[float, list[Command]]]:
    """A rolled start is the highest one ticked down, so that all its totals share one chain of states."""
    falls = {start.start: 1.0} if isinstance(start.start, int) else _totals(start.start)
    highest = replace(start, start=(most := max(falls)))
    for total, chance in falls.items():
        yield chance, [highest, Tick(start.name, most - total)] if total < most else [highest]


def _totals(dice: str) -> dict[int, float]:
    count, sides = dh.handful_of(dice)
    return totals(count, range(1, sides + 1))


VIEW = KindView(
    mechanic=dh.COUNTDOWN,
    tell=tell,
    aside=aside,
    mark=mark,
    meters=lambda countdown: (Meter("Count", countdown.value, countdown.start),),
    describe=describe,
    buttons=buttons,
    chance=Chance(outcomes, ACTION_ROLLS, settings, openings),
)
