"""Daggerheart's Fear and action rolls, as they are shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.daggerheart import countdown as dh
from doomclock.domain.mechanics.daggerheart import fear as fr
from doomclock.domain.mechanics.daggerheart.action import Action
from doomclock.projections.presentation.elements import Button, Flow, Meter, Override
from doomclock.projections.presentation.phrases import because
from doomclock.projections.presentation.view import PartView


def tell(event: fr.FearEvent, by: str | None) -> str:
    match event:
        case fr.ActionRolled(outcome="critical"):
            return f"{by or 'The party'} rolls a critical success!"
        case fr.ActionRolled():
            verb = "succeeds" if event.outcome == "success" else "fails"
            return f"{by or 'The party'} {verb} with {str(event.duality).title()}."
        case fr.FearStarted():
            return f"The GM takes up {event.fear} Fear."
        case fr.FearGained():
            lost = f", and {event.lost:,} more is lost" if event.lost else ""
            return because(
                f"Fear {'rises to' if event.points > event.lost else 'is full at'} {event.fear}{lost}", event.reason
            )
        case fr.FearSpent():
            return because(f"The GM spends {event.points} Fear, leaving {event.fear}", event.reason)
        case fr.FearSet():
            return because(f"Fear is set from {event.was} to {event.fear}", event.reason)


def _countdowns(table: TableState) -> list[dh.DaggerheartCountdown]:
    return [countdown for countdown in table.countdowns.values() if isinstance(countdown, dh.DaggerheartCountdown)]


def tallies(event: fr.FearEvent) -> Iterator[tuple[str, int]]:
    if isinstance(event, fr.ActionRolled):
        yield {"critical": "Crits", "success": "Successes", "failure": "Failures"}[event.outcome], 1


def aside(event: fr.FearEvent, table: TableState) -> str:
    unearned = isinstance(event, fr.ActionRolled) and event.duality == "fear" and table.part(fr.Fear).points is None
    return "No Fear is gained until it is started, with `fear start`." if unearned else ""


def buttons(table: TableState) -> Iterator[Button]:
    if table.part(fr.Fear).points is None and not _countdowns(table):
        return
    for outcome, duality in dh.STEPS:
        critical = outcome == "critical"
        label = "Critical" if critical else f"{outcome.title()} with {duality.title()}"
        yield Button(label, Action(outcome, None if critical else duality))
    yield Button("Spend Fear", fr.SpendFear())
    yield Button("Gain Fear", fr.GainFear())


def flows(event: fr.FearEvent) -> Iterator[Flow]:
    match event:
        case fr.FearStarted():
            yield Flow("Fear", "start", event.fear)
        case fr.FearGained():
            yield Flow("Fear", "earned", event.points)
            yield Flow("Fear", "lost", event.lost)
        case fr.FearSpent():
            yield Flow("Fear", "spent", event.points)
        case fr.FearSet():
            yield Flow("Fear", "overridden", event.fear - event.was)


VIEW = PartView(
    mechanic=fr.FEAR,
    place=20,
    key="fear",
    title="Fear",
    shape=int | None,
    show=lambda fear: fear.points,
    tell=tell,
    aside=aside,
    tallies=tallies,
    overrides=lambda event: [Override("Fear", event.fear - event.was)] if isinstance(event, fr.FearSet) else [],
    colours={"Fear": "magenta"},
    meters=lambda fear: () if fear is None else (Meter("Fear", fear, fr.MAX_FEAR),),
    buttons=buttons,
    flows=flows,
)
