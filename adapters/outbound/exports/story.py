"""What every recap is written from."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from doomclock.adapters.application.history import History
from doomclock.adapters.outbound.archive.source import Progress
from doomclock.adapters.outbound.archive.span import Span
from doomclock.adapters.outbound.exports.timekeeping import in_order
from doomclock.adapters.outbound.exports.timing import Timing, Video
from doomclock.adapters.outbound.obs.recordings import Recording
from doomclock.domain.kernel.values import CONTROLS, Visibility, listed
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.mechanics.night import night_title
from doomclock.projections.recap.narrator import Beat, Narrator
from doomclock.projections.recap.secrets import Slips
from doomclock.projections.transition import Transition

_BREATH = 16
_OUT_OF_ORDER = "Some times in the log are out of order, as when a clock is wrong. Those moments have guessed times."
# Commands cannot carry these, but a log from elsewhere might.
_CONTROLS = re.compile(f"[{CONTROLS}]")


@dataclass
class Recap:
    """`warnings` are what the reader should know of the result. `slips` is one more, which is for the GM alone."""

    history: History
    span: Span
    in_public: bool
    timing: Timing
    recordings: Sequence[Recording]
    progress: Progress
    warnings: list[str] = field(default_factory=list)
    slips: list[str] = field(default_factory=list)
    _last_told: int = 0

    @property
    def title(self) -> str:
        night = self.span.night
        return night_title(night.number, night.title) if night else "The story so far"

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def video(self, first: datetime, last: datetime) -> Video:
        return self.timing.video(first, last, self.recordings, self.warn)

    async def beats(self) -> AsyncIterator[Beat]:
        narrator = Narrator(self.history.log.table, self.in_public, one_night=bool(self.span.night))
        async for at, (transition, events) in in_order(self._heard(narrator), lambda: self.warn(_OUT_OF_ORDER)):
            self._last_told = transition.record.seq
            yield narrator.tell(transition, events, at)
            await asyncio.sleep(0)  # A service has commands to answer meanwhile.

    async def head(self) -> str | None:
        """The hash of the last record told. Any later one would betray that something secret had followed."""
        return (await self.history.log.entry(self._last_told)).hash if self._last_told else None

    async def _heard(self, narrator: Narrator) -> AsyncIterator[tuple[datetime, tuple[Transition, list[EventJson]]]]:
        """Only the moments that this audience heard, so that no secret one bears even on the others' times."""
        records, slips = self.span.records, None
        async for transition in self._in_force(records.start, self.history.log.seq if self.in_public else records[-1]):
            told = transition.record.seq in records
            if self.in_public:
                slips = slips or Slips(transition.before)
                slips.see(transition, told)
            if told and (events := narrator.hear(transition)):
                yield time_of(transition.record), (transition, events)
        if slips and (found := slips.found()):
            self.slips = [_too_late(found)]

    async def _in_force(self, start: int, stop: int) -> AsyncIterator[Transition]:
        """The one source of the moments that a story tells."""
        async for transition in self.history.story(start):
            if (seq := transition.record.seq) > stop:
                return
            yield transition
            if not seq % _BREATH:
                self.progress("Telling", seq - start, stop + 1 - start)
                await asyncio.sleep(0)


def _too_late(found: dict[str, Visibility]) -> str:
    names = listed(f'"{one_line(name)}" ({left} now)' for name, left in found.items())
    return f"Read this before you share it. It shows what the audience saw of {names}."


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def clock(seconds: float) -> str:
    """`m:ss`, or `h:mm:ss`."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def day(at: datetime) -> str:
    """As it was where the recap is made, which is likeliest to be where the game was played."""
    local = at.astimezone()
    return f"{local:%A} {local.day} {local:%B %Y}"
