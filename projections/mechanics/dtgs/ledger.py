"""What each event of Destiny and Doom adds to the audit, the totals and the recap."""

from collections.abc import Iterator

from doomclock.domain.mechanics.dtgs import events as ev
from doomclock.projections.presentation.elements import Flow, Mark, Override


def flows(event: ev.TidesEvent) -> tuple[Flow, ...]:
    match event:
        case ev.ScenarioStarted():
            return Flow("Destiny", "start", event.destiny), Flow("Doom", "start", event.doom)
        case ev.ScenarioEnded():
            return Flow("Destiny", "emptied", event.destiny_left), Flow("Doom", "emptied", event.doom_left)
        case ev.TurnEnded():
            earned = Flow("Destiny", "earned", event.destiny_earned), Flow("Doom", "earned", event.doom_earned)
            return *earned, Flow("Destiny", "lost", event.lost)
        case ev.TraitActivated():
            return (
                Flow("Doom", "earned", event.cost) if event.pay == "doom" else Flow("Destiny", "spent", event.cost),
            )
        case ev.ChallengeTraitActivated() | ev.HandOfDoomPlayed():
            return (Flow("Doom", "spent", event.cost),)
        case ev.DiceAdded():
            return (Flow("Destiny", "spent", event.count),)
        case ev.OpportunityCreated():
            return (Flow("Doom", "earned", event.doom_added),)
        case ev.PointsGained():
            return Flow(event.pool.title(), "earned", event.points), Flow(event.pool.title(), "lost", event.lost)
        case ev.PointsSpent():
            return (Flow(event.pool.title(), "spent", event.points),)
        case ev.PointsSet():
            return (Flow(event.pool.title(), "overridden", getattr(event, event.pool) - event.was),)
        case ev.CohortSet() if event.lost:
            return (Flow("Destiny", "lost", event.lost),)
    return ()


def overrides(event: ev.TidesEvent) -> Iterator[Override]:
    if isinstance(event, ev.StressSet):
        yield Override(f"{event.pc}'s Stress", event.stress[event.pc] - event.was)
    yield from (Override(pool, points) for pool, column, points in flows(event) if column == "overridden")


def tallies(event: ev.TidesEvent) -> tuple[tuple[str, int], ...]:
    match event:
        case ev.TraitActivated():
            return ("Traits", 1), ("Doom tempted", event.cost if event.pay == "doom" else 0)
        case ev.ResultRead():
            return (
                ("Botches", event.botches),
                ("Crits", event.criticals),
                ("Overpowering successes", event.overpowering),
            )
        case ev.HandOfDoomPlayed():
            return (("Hands of Doom", 1),)
    return ()


def mark(event: ev.TidesEvent) -> Mark | None:
    match event:
        case ev.ScenarioStarted():
            return Mark("act", event.title or "A Scenario begins")
        case ev.EventStarted():
            return Mark("act", event.title or "An Event begins")
        case ev.HandOfDoomPlayed():
            return Mark("turn", "The Hand of Doom falls", "bad")
    return None
