"""The board of each moment, as what has changed since the moment before, so that a page grows only with the story."""

from typing import Any

from doomclock.domain.kernel.countdown import Cleared
from doomclock.projections.recap.cards import Card, card, lines, pools
from doomclock.projections.recap.narrator import Moment

Cards = dict[int, Card]
"""By each countdown's origin, in the order of the board."""


class Standings:
    """Is given each moment in order, the silent ones too, and keeps the cards that are on the board.

    The board at the end of a night says how everything ended, so it also has what ended that night and was cleared.
    """

    def __init__(self) -> None:
        self.cards: Cards = {}
        self._cleared: dict[int, Card | None] = {}  # A place is held for each from when it is first seen.
        self._drawn: dict[int, tuple[object, Card]] = {}

    def see(self, moment: Moment) -> None:
        before, after = moment.transition.before.countdowns, moment.transition.after.countdowns
        if cleared := {event.name for event in moment.transition.record.events if isinstance(event, Cleared)}:
            for shown in moment.board_before["countdowns"]:
                if shown["name"] in cleared and (countdown := before[shown["name"]]).ended:
                    self._cleared[countdown.origin] = card(shown, moment.at)
        if moment.opens_sitting and not moment.ends_night:
            self._cleared.clear()
        drawn = {}
        for shown in moment.board["countdowns"]:
            known = self._drawn.get(origin := after[shown["name"]].origin)
            self._cleared.setdefault(origin)
            unchanged = known if known and known[0] is shown and not shown.get("until") else None
            drawn[origin] = unchanged or (shown, card(shown, moment.at))
        self._drawn, self.cards = drawn, {origin: each for origin, (_, each) in drawn.items()}

    def with_outcomes(self) -> Cards:
        return {key: each for key, each in self._cleared.items() if each} | self.cards


class Frames:
    """Each card has an `id`, which counts those seen so far. An origin would tell how many secret records there are."""

    def __init__(self) -> None:
        self._ids: dict[int, int] = {}
        self._cards: Cards = {}
        self._parts: dict[str, Any] = {"pools": [], "lines": [], "order": []}

    def after(self, moment: Moment, cards: Cards) -> dict[str, Any]:
        ids = [self._ids.setdefault(origin, len(self._ids)) for origin in cards]
        frame = {
            "gone": [self._ids[origin] for origin in self._cards if origin not in cards],
            "cards": [{"id": self._ids[key], **each} for key, each in cards.items() if each != self._cards.get(key)],
        }
        parts = {"pools": pools(moment.board), "lines": lines(moment.board), "order": [] if ids == sorted(ids) else ids}
        changed = {key: part for key, part in parts.items() if part != self._parts[key]}
        self._cards, self._parts = cards, parts
        return {key: each for key, each in frame.items() if each} | changed
