"""The sentences of Destiny and Doom."""

from doomclock.domain.kernel.values import listed
from doomclock.domain.mechanics.dtgs import events as ev
from doomclock.projections.presentation.phrases import because, count, stop

_LASTING = {"turn": "", "event": " for the Event", "scenario": " for the Scenario"}
_FORMS = {"modify": "A Challenge changes", "hinder": "The Cohort is hindered", "challenge": "A new Challenge enters"}


def tell(event: ev.TidesEvent, by: str | None) -> str:
    who = by or "The Cohort"
    match event:
        case ev.CohortSet():
            return stop(f"The Cohort is {listed(event.cohort)}") + _lost(event.lost)
        case ev.TraitActivated():
            paid = (
                f"tempts Doom, which rises to {event.doom:,}"
                if event.pay == "doom"
                else f"spends {event.cost} Destiny, leaving {event.destiny}"
            )
            called = f"{who} calls on {event.trait}{_LASTING[event.lasts]}{f' and {paid}' if event.cost else ''}"
            return because(called, event.description or None)
        case ev.ChallengeTraitActivated():
            paid = f": {event.cost:,} Doom is spent, leaving {event.doom:,}" if event.cost else ""
            unleashed = f"The Challenge unleashes {event.trait}{_LASTING[event.lasts]}"
            if event.description and event.cost:
                return f"{because(unleashed, event.description)} {paid.removeprefix(': ')}."
            return because(unleashed + paid, event.description or None)
        case ev.DiceAdded():
            added = f"{who} spends {event.count} Destiny for +{event.count}d6, leaving {event.destiny}"
            return because(added, event.description or None)
        case ev.OpportunityCreated():
            waiting = f", and {event.pending_destiny:,} Destiny awaits the turn's end" if event.pending_destiny else ""
            change = "rises to" if event.doom_added else "holds at"
            return f"{who} creates an Opportunity: Doom {change} {event.doom:,}{waiting}."
        case ev.PointsGained():
            change = "rises to" if event.points > event.lost else "is full at"
            return because(f"{event.pool.title()} {change} {getattr(event, event.pool):,}", event.reason) + _lost(
                event.lost
            )
        case ev.PointsSpent():
            left = getattr(event, event.pool)
            return because(f"{event.points:,} {event.pool.title()} is spent, leaving {left:,}", event.reason)
        case ev.StressMoved():
            now = event.stress[event.pc]
            return f"{event.pc}'s Stress {'rises' if now > event.was else 'falls'} to {now:,}."
        case ev.PointsSet():
            return because(
                f"{event.pool.title()} is set from {event.was:,} to {getattr(event, event.pool):,}", event.reason
            )
        case ev.HandOfDoomPlayed():
            blow = _FORMS.get(event.form, f"Everyone in the Cohort takes {event.stress_dealt} Stress")
            return f"The Hand of Doom falls! {because(blow, event.description)}"
        case ev.StressSet():
            return f"{event.pc}'s Stress is set from {event.was:,} to {event.stress[event.pc]:,}."
        case ev.ResultRead():
            return _tell_result(event)
        case ev.TurnEnded():
            pools = (
                ("Destiny", event.destiny, event.destiny_earned - event.lost),
                ("Doom", event.doom, event.doom_earned),
            )
            risen = listed(f"{pool} rises to {points:,}" for pool, points, earned in pools if earned)
            return because("The turn ends", risen) + _lost(event.lost)
        case ev.EventStarted():
            return because("An Event begins", event.title)
        case ev.EventEnded():
            return because("The Event is over", event.title)
        case ev.ScenarioStarted():
            return f"{because('A Scenario begins', event.title)} Destiny and Doom stand at {event.doom}."
        case ev.ScenarioEnded():
            return f"{because('The Scenario is over', event.title)} Destiny and Doom drain away."


def _tell_result(event: ev.ResultRead) -> str:
    tally = (
        (event.overpowering, "overpowering success", "overpowering successes"),
        (event.criticals, "critical success", "critical successes"),
        (event.botches, "botch", "botches"),
    )
    rolled = f"The Cohort rolls {listed(count(*kind) for kind in tally if kind[0]) or 'nothing notable'}"
    if event.common:
        return f"{rolled}, against a Common Challenge that earns nothing."
    pools = ((event.pending_destiny, "Destiny"), (event.pending_doom, "Doom"))
    pending = listed(f"{points:,} {pool}" for points, pool in pools if points)
    return f"{rolled}: {pending} pending." if pending else f"{rolled}."


def _lost(points: int) -> str:
    return f" {points:,} Destiny over the maximum is lost." if points else ""
