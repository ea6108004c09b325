"""Sunder's goal: one die that starts at its maximum, and is complete at 1.

- Ruling: a crit, a success or a mixed result spins it down 1. A failure leaves it. A miff or `mixed up` spins it up 1.
"""

from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Start, Started, Tick
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import Die, clamp
from doomclock.domain.mechanics.sunder.results import Choice, ReportTest, Result

SPINS: dict[Result, int] = {"crit": -1, "success": -1, "mixed": -1, "failure": 0, "miff": +1}

# Commands


class StartGoal(Start, frozen=True, tag="goal"):
    """Start a goal: one die, complete at 1.

    Example: goal "Crack the Vault" d8
    """

    die: Die


GoalMove = ReportTest | Tick

# Events


class GoalStarted(Started, frozen=True, tag="goal_started"):
    die: Public[int]


class GoalMoved(CountdownEvent, frozen=True):
    value: Public[int]
    moved: Public[int]


class GoalTested(GoalMoved, frozen=True, tag="goal_tested"):
    result: Public[Result]
    choice: Public[Choice | None] = None
    adversary: Public[bool] = False


class GoalTicked(GoalMoved, frozen=True, tag="goal_ticked"):
    pass


class GoalCompleted(Ended, frozen=True, tag="goal_completed"):
    status: str = "complete"


GoalEvent = GoalStarted | GoalTested | GoalTicked | GoalCompleted

# State


class Goal(Countdown, frozen=True, tag="goal"):
    die: Public[int]
    value: Public[int]


# Transitions


def the_die_shows_1(attempt: Attempt[Goal]) -> bool:
    return attempt.after.value == 1


LIFECYCLE = Lifecycle.of_countdown(
    Step((ReportTest, Tick), RUNNING, "complete", when=the_die_shows_1),
    Step((ReportTest, Tick), RUNNING),
)

# Decide


def start(_: TableState, command: StartGoal, __: Context) -> GoalStarted:
    return GoalStarted(command.name, command.die)


def decide(goal: Goal, command: GoalMove, _: Context) -> Events:
    match command:
        case ReportTest(choice="hope" | "dread"):
            raise Refused("bad_command", f'"{goal.name}" is a goal, which has one die: leave out `{command.choice}`.')
        case ReportTest():
            choice = command.choice or ("down" if command.result == "mixed" else None)
            by = +1 if choice == "up" else SPINS[command.for_the_party]
            return (GoalTested(goal.name, *_spin(goal, by), command.result, choice, command.adversary),)
        case Tick():
            return (GoalTicked(goal.name, *_spin(goal, -command.count(goal))),)


def _spin(goal: Goal, by: int) -> tuple[int, int]:
    value = clamp(goal.value + by, 1, goal.die)
    return value, value - goal.value


# Evolve


def initial_state(event: GoalStarted) -> Goal:
    return Goal(event.die, value=event.die, name=event.name)


def evolve(goal: Goal, event: GoalTested | GoalTicked) -> Goal:
    return replace(goal, value=event.value)


GOAL = CountdownMechanic(
    rank=20,
    state=Goal,
    start_command=StartGoal,
    moves=GoalMove,
    events=GoalEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    examples=(
        """
        goal Vault d4           -> running
        test Vault crit         -> running
        tick Vault 2            -> complete
        """,
    ),
)
