"""The times of a log, put in order. A computer's clock can be wrong for a while, and must not spoil the other times."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Callable
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import TypeVar

T = TypeVar("T")

LOOKAHEAD = 256
_NOTICEABLE = timedelta(seconds=2)  # Workers on several machines differ by a little.
_LONGEST_GUESS = timedelta(minutes=5)  # The next true time may be on another night.


async def in_order(
    timed: AsyncIterator[tuple[datetime, T]], moved: Callable[[], None] = lambda: None
) -> AsyncIterator[tuple[datetime, T]]:
    """The same things, at times that never go back. `moved` is called for each that is moved noticeably."""
    waiting: list[tuple[datetime, T]] = []
    latest, more = None, True
    while more:
        while len(waiting) < 2 * LOOKAHEAD and (item := await anext(timed, None)):
            waiting.append(item)
        more = len(waiting) == 2 * LOOKAHEAD
        settled = LOOKAHEAD if more else len(waiting)
        for at, (written, thing) in zip(mended([at for at, _ in waiting], latest), waiting[:settled], strict=False):
            if abs(at - written) > _NOTICEABLE:
                moved()
            latest = at
            yield at, thing
        del waiting[:settled]


def mended(times: list[datetime], floor: datetime | None = None) -> list[datetime]:
    """Where time goes back, either the run before was fast or the run after is slow. The likelier one is moved."""
    times = [floor, *times] if floor else times.copy()
    for place in range(1, len(times)):
        earlier, later = times[place - 1 : place + 1]
        if earlier - later <= _NOTICEABLE:
            times[place] = max(earlier, later)
            continue
        start = bisect_right(times, later, hi=place)
        stop = next((each for each in range(place, len(times)) if times[each] >= earlier), len(times))
        suspects = [range(place, stop)] if floor and not start else [range(start, place), range(place, stop)]
        _, run, moved = min((_moved(times, run, earlier - later) for run in suspects), key=lambda guess: guess[0])
        times[run.start : run.stop] = moved
    return times[1:] if floor else times


def _moved(
    times: list[datetime], run: range, jump: timedelta
) -> tuple[tuple[timedelta, timedelta, int], range, list[datetime]]:
    """How unlikely it is that a run was wrong, and its times if so: at its own pace, between its neighbours."""
    steps = (max(later - earlier, timedelta()) for earlier, later in pairwise(times[run.start : run.stop]))
    elapsed = list(accumulate(steps, initial=timedelta()))
    if not run.start or run.stop == len(times):
        start = times[run.start - 1] if run.start else times[run.stop] - elapsed[-1]
        return (timedelta(), jump, len(run)), run, [start + each for each in elapsed]
    earliest, latest = times[run.start - 1], times[run.stop]
    spare = latest - earliest - elapsed[-1]
    start = earliest + min(max(spare, timedelta()) / 2, _LONGEST_GUESS)
    doubt = (max(-spare, timedelta()), latest - earliest, len(run))
    return doubt, run, [min(start + each, latest) for each in elapsed]
