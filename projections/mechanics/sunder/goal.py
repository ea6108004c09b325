"""A goal, as it is shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.mechanics.sunder.goal import (
    GOAL,
    SPINS,
    Goal,
    GoalCompleted,
    GoalEvent,
    GoalStarted,
    GoalTested,
    GoalTicked,
    StartGoal,
)
from doomclock.domain.mechanics.sunder.results import ReportTest
from doomclock.projections.mechanics.sunder.results import DICE, TESTS, spins, tallies, tested, tests
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance
from doomclock.projections.presentation.elements import Button, Meter
from doomclock.projections.presentation.view import KindView


def tell(event: GoalEvent, by: str | None) -> str:
    match event:
        case GoalStarted():
            return f"A new goal is set: {event.name}, on a d{event.die}."
        case GoalTested():
            return f"{tested(event.result, event.adversary, by)}: {spins(event.name, event.value, event.moved)}."
        case GoalTicked():
            return f"{spins(event.name, event.value, event.moved)}."
        case GoalCompleted():
            return f"{event.name} is complete!"


def buttons(goal: Goal) -> Iterator[Button]:
    for result in SPINS:
        yield Button(result.title(), ReportTest(goal.name, result))
    yield Button("Mixed, up", ReportTest(goal.name, "mixed", "up"), "Other choice")
    for result in SPINS:
        yield Button(result.title(), ReportTest(goal.name, result, adversary=True), "Adversary")
    yield Button("Down 1", Tick(goal.name), "By hand")
    yield Button("Up 1", Tick(goal.name, -1), "By hand")


VIEW = KindView(
    mechanic=GOAL,
    tell=tell,
    mark=plain.marks_ending_as("good"),
    tallies=tallies,
    meters=lambda goal: (Meter("Die", goal.value, goal.die),),
    describe=lambda goal: f"d{goal.die} goal, complete at 1",
    buttons=buttons,
    chance=Chance(tests, TESTS, settings=lambda name, _: [[StartGoal(name, die) for die in DICE]]),
)
