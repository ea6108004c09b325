"""The source of every recap and video format: a stretch of the mended story, as the GM or the audience may read it."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from doomclock.adapters.application.history import History
from doomclock.adapters.application.numbered_story import numbered_story
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.public_story import public_story
from doomclock.adapters.outbound.archive.source import Progress, quietly
from doomclock.adapters.outbound.archive.span import Span, Wanted, survey
from doomclock.adapters.outbound.exports.time_order import in_order
from doomclock.adapters.outbound.exports.timing import Timing, Video
from doomclock.adapters.outbound.obs.recordings import Recording, load_recordings
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.mechanics.night import night_title
from doomclock.projections.recap.narrator import Moment, Narrator
from doomclock.projections.transition import Transition

_REPORT_EVERY = 64
_OUT_OF_ORDER = "Some times in the log are out of order, as when a clock is wrong. Those moments have guessed times."


@dataclass
class Recap:
    """`warnings` gathers what the reader should know of the result."""

    history: History
    span: Span
    in_public: bool
    timing: Timing
    recordings: Sequence[Recording]
    progress: Progress
    warnings: list[str] = field(default_factory=list)
    _last_seq: int = 0

    @property
    def title(self) -> str:
        night = self.span.night
        return night_title(night.number, night.title) if night else "The story so far"

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def video(self, first: datetime, last: datetime) -> Video:
        return self.timing.video(first, last, self.recordings, self.warn)

    async def moments(self, *, numbered: bool = False, silent: bool = False) -> AsyncIterator[Moment]:
        """In order, at times that never go back. Each call reads the log again.

        Public ones must be `numbered` if their numbers are to be shown, which takes a read of the earlier nights too.
        The `silent` ones change the board without a sentence.
        """
        source = History.story if not self.in_public else numbered_story if numbered else public_story
        narrator = Narrator(self.history.log.table, self.in_public, one_night=bool(self.span.night))
        pacer = Pacer()
        visible = self._visible(source(self.history, self.span.records.start), narrator)
        async for at, (transition, events) in in_order(visible, lambda: self.warn(_OUT_OF_ORDER)):
            if (moment := narrator.moment(transition, events, at)).text or silent:
                self._last_seq = transition.record.seq
                yield moment
            await pacer.pause()

    async def head(self) -> str | None:
        """The hash of the last moment's record, or of a later amendment of the story. Read the moments first."""
        return await self.span.head(self.history, self._last_seq, self.in_public) if self._last_seq else None

    async def _visible(
        self, story: AsyncIterator[Transition], narrator: Narrator
    ) -> AsyncIterator[tuple[datetime, tuple[Transition, list[EventJson]]]]:
        """Secret records are left out before the times are put in order, so that they bear on no other's time."""
        records = self.span.records
        async for transition in story:
            if (seq := transition.record.seq) not in records:
                return
            if events := narrator.events(transition):
                yield time_of(transition.record), (transition, events)
            if not seq % _REPORT_EVERY:
                self.progress("Writing", seq - records.start, len(records))


async def open_recap(
    history: History,
    *,
    in_public: bool = True,
    night: Wanted = None,
    timing: Timing | None = None,
    recordings: Sequence[Recording] | None = None,
    progress: Progress = quietly,
) -> Recap:
    """The `recordings` are those beside the log, unless others are given."""
    if not history.log.seq:
        raise await empty(history.log.store, history.log.table)
    recordings = await load_recordings(history.log.store) if recordings is None else recordings
    timing = (timing or Timing()).found_among(recordings)
    return Recap(history, await survey(history, night, progress), in_public, timing, recordings, progress)


async def empty(store: Store, table: str) -> Refused:
    hint = did_you_mean(table, (name for name in await store.tables() if name != table)) or " Check its name."
    return Refused("unknown_name", f'The table "{table}" is empty: nothing has been played there.{hint}')
