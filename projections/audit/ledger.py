"""Where each pool's points came from, and where they went."""

from collections import Counter, defaultdict

from doomclock.domain.kernel.state import TableState
from doomclock.projections.mechanics import PART_VIEWS, VOICES
from doomclock.projections.transition import Transition

SIGNS = {"start": 1, "earned": 1, "spent": -1, "lost": -1, "overridden": 1, "emptied": -1}


def pools(table: TableState) -> dict[str, int]:
    return {meter.label: meter.value for view in PART_VIEWS for meter in view.meters(view.of(table))}


class Ledger:
    """Given the transitions in force. `end` is read off the board, so a line that does not add up shows."""

    def __init__(self) -> None:
        self._columns: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._table: TableState | None = None

    def see(self, transition: Transition) -> None:
        if self._table is None:
            for pool, carried_over in pools(transition.before).items():
                self._columns[pool]["start"] = carried_over
        self._table = transition.after
        for event in transition.record.events:
            for flow in VOICES[type(event)].flows(event):
                self._columns[flow.pool][flow.column] += flow.points

    def lines(self) -> dict[str, dict[str, int]]:
        ends = pools(self._table or TableState())
        return {
            pool: {**{column: columns[column] for column in SIGNS}, "end": ends.get(pool, 0)}
            for pool, columns in sorted(self._columns.items())
        }
