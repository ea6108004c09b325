"""Chooses which evening of a story a video is of. No video runs on through the days between two."""

from dataclasses import dataclass, replace
from datetime import datetime

from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.text import day
from doomclock.adapters.outbound.exports.timing import Video
from doomclock.projections.recap.narrator import LONGEST_BREAK, Moment

_SLIGHT = 4  # A sitting with under a quarter of the play of the busiest is preparation, or tidying up.


@dataclass
class Sitting:
    """Play with no long break in it. `moves` leaves out the starts and ends of nights, and `night` is its latest."""

    first: datetime
    last: datetime
    moves: int = 0
    night: int = 0


class Sittings:
    """Is given each moment of a recap, in order."""

    def __init__(self) -> None:
        self._all: list[Sitting] = []

    def see(self, moment: Moment) -> None:
        if not self._all or moment.at - self._all[-1].last > LONGEST_BREAK:
            self._all.append(Sitting(moment.at, moment.at))
        sitting = self._all[-1]
        sitting.last = moment.at
        sitting.moves += not (moment.ends_night or (moment.mark and moment.mark.kind == "night"))
        sitting.night = moment.night.number if moment.night else sitting.night

    def video(self, recap: Recap) -> Video | None:
        if not self._all:
            return None
        if recap.timing.names_a_video:
            video = recap.video(self._all[0].first, self._all[-1].last)
            offered = [each for each in self._all if each.last >= video.start] or self._all[-1:]
            during = [each for each in offered if video.end and each.first <= video.end]
            chosen, offered = during or offered[:1], [] if video.end else offered
        else:
            chosen, offered = [self._last_evening()], self._all
            video = recap.video(chosen[0].first, chosen[0].last)
        if any(each.moves for each in offered if each not in chosen):
            other = "Give --start for another" if recap.span.night else "Choose a game night for another"
            recap.warn(f"The story spans several sittings, and this covers only {day(chosen[0].first)}. {other}.")
        return replace(video, covers=(chosen[0].first, chosen[-1].last))

    def _last_evening(self) -> Sitting:
        """The last sitting of real play in the last game night or, if none was started, in the story."""
        night = max(each.night for each in self._all)
        sittings = [each for each in self._all if each.night == night]
        busiest = max(each.moves for each in sittings)
        return next(each for each in reversed(sittings) if each.moves * _SLIGHT >= busiest)
