"""The phases of a Scenario, and what may be done in each."""

from doomclock.domain.kernel.lifecycle import Lifecycle, Step
from doomclock.domain.kernel.messages import Command
from doomclock.domain.mechanics.dtgs import commands as do
from doomclock.domain.mechanics.dtgs.state import Tides

IDLE, BETWEEN_EVENTS, SET_ACTION, RESOLVING = "idle", "between_events", "set_action", "resolving"
IN_EVENT = (SET_ACTION, RESOLVING)
IN_SCENARIO = (BETWEEN_EVENTS, *IN_EVENT)

SITUATIONS = {
    IDLE: "No Scenario is under way",
    BETWEEN_EVENTS: "The Scenario is between Events",
    SET_ACTION: "An Event is at Set the Action",
    RESOLVING: "The turn's result is in",
}


def there_is_a_cohort(tides: Tides, command: Command) -> bool:
    return bool(tides.cohort)


def it_is_triggered(tides: Tides, command: Command) -> bool:
    return isinstance(command, do.ActivateTrait) and command.triggered


def it_is_the_first_this_turn(tides: Tides, command: Command) -> bool:
    return not tides.opportunity_created


_NO_COHORT = "A Scenario needs a Cohort: `cohort Ash Brin`."
_NOT_TRIGGERED = "Only a `triggered` trait can be activated outside Set the Action."
_ONCE_A_TURN = "This turn already has its Opportunity."

LIFECYCLE = Lifecycle(
    Step((do.SetCohort, do.JoinCohort, do.LeaveCohort), (IDLE, *IN_SCENARIO)),
    Step((do.StartScenario,), (IDLE,), BETWEEN_EVENTS, only_if=there_is_a_cohort, otherwise=_NO_COHORT),
    Step((do.StartEvent,), (BETWEEN_EVENTS,), SET_ACTION),
    Step((do.ActivateTrait, do.AddDice), (SET_ACTION,)),
    Step((do.ActivateTrait,), (BETWEEN_EVENTS, RESOLVING), only_if=it_is_triggered, otherwise=_NOT_TRIGGERED),
    Step((do.CreateOpportunity,), (SET_ACTION,), only_if=it_is_the_first_this_turn, otherwise=_ONCE_A_TURN),
    Step((do.ReportResult,), (SET_ACTION,), RESOLVING),
    Step((do.EndTurn,), IN_EVENT, SET_ACTION),
    Step((do.PlayHandOfDoom,), IN_EVENT),
    Step((do.ActivateChallengeTrait, do.Gain, do.Spend, do.Override), IN_SCENARIO),
    Step((do.SetStress,), (IDLE, *IN_SCENARIO)),
    Step((do.EndEvent,), IN_EVENT, BETWEEN_EVENTS),
    Step((do.EndScenario,), IN_SCENARIO, IDLE),
)
