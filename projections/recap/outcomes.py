"""The board that a recap shows at the end of a night, which says how everything ended."""

from doomclock.domain.kernel.countdown import Cleared
from doomclock.projections.boards.gm import Board
from doomclock.projections.presentation.view import Shown
from doomclock.projections.recap.narrator import Moment


class Outcomes:
    """Is given each moment in order, and remembers the countdowns that ended and were cleared in this sitting."""

    def __init__(self) -> None:
        self._cleared: dict[str, Shown] = {}

    def board(self, moment: Moment) -> Board:
        """A moment's own board and, if it ends a night, those countdowns too."""
        events, before = moment.transition.record.events, moment.transition.before
        if cleared := {event.name for event in events if isinstance(event, Cleared)}:
            for shown in moment.board_before["countdowns"]:
                if shown["name"] in cleared and before.countdowns[shown["name"]].ended:
                    self._cleared[shown["name"]] = shown
        if moment.opens_sitting and not moment.ends_night:
            self._cleared.clear()
        if not moment.ends_night:
            return moment.board
        standing = {shown["name"]: shown for shown in moment.board["countdowns"]}
        return {**moment.board, "countdowns": list((self._cleared | standing).values())}
