"""Daggerheart's countdowns and Fear, as they are shown and told."""

from collections.abc import Iterator

from doomclock.domain.countdown import Tick
from doomclock.domain.mechanics import daggerheart as dh
from doomclock.domain.messages import Event
from doomclock.domain.state import Table
from doomclock.projections.views.phrases import because
from doomclock.projections.views.view import Button, Flow, KindView, Meter, PartView, Shown

_LOOPS = {0: "looping", 1: "increasing", -1: "decreasing"}


def tell(event: Event, _: str | None) -> str:
    match event:
        case dh.CountdownStarted():
            rolled = "a rolled " if event.faces else ""
            sort = _sort(event.pace, event.loop, event.shift)
            return f"{event.name} starts at {rolled}{event.start}, as a {sort}."
        case dh.CountdownMoved():
            outcome = "falls to" if event.moved < 0 else "climbs back to" if event.moved else "holds at"
            return f"{event.name} {outcome} {event.value}."
        case dh.CountdownLooped():
            return f"{event.name} strikes, and starts again from {event.start}."
    assert isinstance(event, dh.CountdownExpired)
    return f"Time is up for {event.name}."


def _sort(pace: str, loop: bool, shift: int) -> str:
    return f"{pace.replace('_', '-')} countdown{f', {_LOOPS[shift]}' if loop else ''}"


def describe(countdown: Shown) -> str:
    return _sort(countdown["pace"], countdown["loop"], countdown["shift"])


def buttons(countdown: dh.DaggerheartCountdown) -> Iterator[Button]:
    yield Button("Tick", Tick(countdown.name))
    yield Button("Untick", Tick(countdown.name, -1))


VIEW = KindView(
    state=dh.DaggerheartCountdown,
    shows="value start pace loop shift",
    events={
        dh.CountdownStarted: "name start pace loop shift faces",
        dh.CountdownMoved: "name value moved",
        dh.CountdownLooped: "name start",
        dh.CountdownExpired: "name status",
    },
    tell=tell,
    meters=lambda countdown: (Meter("Count", countdown["value"], countdown["start"]),),
    describe=describe,
    buttons=buttons,
)


def tell_fear(event: Event, by: str | None) -> str:
    match event:
        case dh.ActionRolled(outcome="critical"):
            return f"{by or 'The party'} rolls a critical success!"
        case dh.ActionRolled():
            verb = "succeeds" if event.outcome == "success" else "fails"
            return f"{by or 'The party'} {verb} with {str(event.duality).title()}."
        case dh.FearStarted():
            return f"The GM takes up {event.fear} Fear."
        case dh.FearGained():
            lost = f", and {event.lost:,} more is lost" if event.lost else ""
            return because(
                f"Fear {'rises to' if event.points > event.lost else 'is full at'} {event.fear}{lost}", event.reason
            )
        case dh.FearSpent():
            return because(f"The GM spends {event.points} Fear, leaving {event.fear}", event.reason)
    assert isinstance(event, dh.FearSet)
    return because(f"Fear is set from {event.was} to {event.fear}", event.reason)


def _countdowns(table: Table) -> list[dh.DaggerheartCountdown]:
    return [countdown for countdown in table.countdowns.values() if isinstance(countdown, dh.DaggerheartCountdown)]


def in_plain_sight(_: Event, table: Table) -> bool:
    """Where the audience sees nothing of Daggerheart, an action roll would betray a hidden countdown."""
    seen = any(countdown.visibility == "public" and not countdown.ended for countdown in _countdowns(table))
    return seen or table.part(dh.Fear).points is not None


def fear_buttons(table: Table) -> Iterator[Button]:
    if table.part(dh.Fear).points is None and not _countdowns(table):
        return
    for outcome, duality in dh.STEPS:
        critical = outcome == "critical"
        label = "Critical" if critical else f"{outcome.title()} with {duality.title()}"
        yield Button(label, dh.Action(outcome, None if critical else duality))
    yield Button("Spend Fear", dh.SpendFear())
    yield Button("Gain Fear", dh.GainFear())


def flows(event: Event) -> Iterator[Flow]:
    match event:
        case dh.FearStarted():
            yield Flow("Fear", "start", event.fear)
        case dh.FearGained():
            yield Flow("Fear", "earned", event.points)
            yield Flow("Fear", "lost", event.lost)
        case dh.FearSpent():
            yield Flow("Fear", "spent", event.points)
        case dh.FearSet():
            yield Flow("Fear", "overridden", event.fear - event.was)


FEAR = PartView(
    key="fear",
    state=dh.Fear,
    shape=int | None,
    show=lambda fear: fear.points,
    events={
        dh.ActionRolled: "outcome duality",
        dh.FearStarted: "fear",
        dh.FearGained: "fear points lost reason",
        dh.FearSpent: "fear points reason",
        dh.FearSet: "fear was reason",
    },
    tell=tell_fear,
    public_when=lambda event, table: not isinstance(event, dh.ActionRolled) or in_plain_sight(event, table),
    meters=lambda fear: () if fear is None else (Meter("Fear", fear, dh.MAX_FEAR),),
    describe=lambda fear: (),
    buttons=fear_buttons,
    flows=flows,
)
