"""The odds that the table's parts give for the players' next roll."""

from doomclock.domain.kernel.state import TableState
from doomclock.projections.mechanics import PART_VIEWS
from doomclock.projections.presentation.view import Shown

QUESTIONS = {name: ask for view in PART_VIEWS for name, ask in view.odds.items()}


def of_parts(table: TableState, dice: int | None) -> dict[str, Shown | None]:
    """Each answer is None where its part is not in play, or no dice were given."""
    return {name: None if dice is None else ask(table, dice) for name, ask in QUESTIONS.items()}
