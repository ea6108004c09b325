"""The chances of the rolls that the players make: a stated prior, drawn toward what this table has rolled."""

from collections import Counter
from collections.abc import Iterable

from doomclock.domain.kernel.messages import Event
from doomclock.projections.mechanics import KIND_VIEWS
from doomclock.projections.presentation.chance import Chance, Chances, Results

PRIOR_WEIGHT = 20  # The prior counts as so many rolls.
RESULTS: dict[str, Results] = {
    view.odds.unit: view.odds.results for view in KIND_VIEWS.values() if view.odds and view.odds.results
}


class Estimates:
    """`events` are the table's own. `given` holds, by unit, chances to use in place of an estimate."""

    def __init__(self, events: Iterable[Event] = (), given: dict[str, Chances] | None = None) -> None:
        self.given = given or {}
        self.seen: dict[str, Counter[str]] = {unit: Counter() for unit in RESULTS}
        for event in events:
            for unit, results in RESULTS.items():
                if result := results.read(event):
                    self.seen[unit][result] += 1

    def of(self, chance: Chance) -> Chances:
        """Empty for a kind whose dice are known."""
        if not chance.results:
            return {}
        seen = self.seen[chance.unit]
        return self.given.get(chance.unit) or {
            result: (PRIOR_WEIGHT * prior + seen[result]) / (PRIOR_WEIGHT + seen.total())
            for result, prior in chance.results.prior.items()
        }
