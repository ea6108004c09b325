"""A test's result, as scenes and goals both tell it, count it and reckon their odds by it."""

from collections.abc import Iterator

from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.kernel.values import Die
from doomclock.domain.mechanics.sunder.goal import GoalTested
from doomclock.domain.mechanics.sunder.results import ReportTest, Result
from doomclock.domain.mechanics.sunder.scene import SceneTested
from doomclock.projections.presentation.chance import Chances, Results

DICE: tuple[Die, ...] = (4, 6, 8, 10, 12)
_WORDS: dict[Result, tuple[str, str]] = {
    "crit": ("lands a crit", "Crits"),
    "success": ("succeeds", "Successes"),
    "mixed": ("gets a mixed result", "Mixed results"),
    "failure": ("fails", "Failures"),
    "miff": ("miffs it", "Miffs"),
}
# An assumption: the party's dice are not known.
_PRIOR: dict[Result, float] = {"crit": 0.1, "success": 0.3, "mixed": 0.25, "failure": 0.25, "miff": 0.1}


def tested(result: Result, adversary: bool, by: str | None) -> str:
    return f"{'An adversary' if adversary else by or 'The party'} {_WORDS[result][0]}"


def spins(die: str, value: int, moved: int) -> str:
    return f"{die} spins {'up' if moved > 0 else 'down'} to {value}" if moved else f"{die} holds at {value}"


def tallies(event: Event) -> Iterator[tuple[str, int]]:
    if isinstance(event, SceneTested | GoalTested):
        yield "Adversaries' tests" if event.adversary else _WORDS[event.result][1], 1


def _for_the_party(event: Event) -> Result | None:
    if isinstance(event, SceneTested | GoalTested):
        return ReportTest(event.name, event.result, adversary=event.adversary).for_the_party
    return None


def tests(countdown: Countdown, chances: Chances) -> Iterator[tuple[float, Command]]:
    return ((chances[result], ReportTest(countdown.name, result)) for result in _PRIOR)


TESTS = Results("test", dict(_PRIOR.items()), _for_the_party)
