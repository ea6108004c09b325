"""The public story, placed along one video. Chapters, subtitles and markers are all written from this."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from doomclock.adapters.outbound.archive.scratch import Spool
from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.sittings import Sittings
from doomclock.adapters.outbound.exports.text import elapsed, one_line
from doomclock.adapters.outbound.exports.timing import Video, Warn
from doomclock.projections.presentation.phrases import count
from doomclock.projections.recap.marks import Mark
from doomclock.projections.recap.narrator import LONGEST_BREAK

_BEFORE, _UNDER_WAY = "Before the game", "The game goes on"


class Placed(NamedTuple):
    """A moment, at its place in the video."""

    second: float
    text: str
    marks: list[Mark]


@dataclass
class VideoStory:
    """Its moments wait on disk, and can be read through again and again, by one reader at a time.

    `opening` names the part of the story that is under way when the video starts, and `last` is the place of the last
    moment in it, if there is one.
    """

    title: str
    warn: Warn
    fps: float | None
    timeline_start: int
    length: float | None = None
    opening: str = _BEFORE
    last: float | None = None
    spool: Spool = field(default_factory=Spool)

    def moments(self) -> Iterator[Placed]:
        return (Placed(second, text, [Mark(**mark) for mark in marks]) for second, text, marks in self.spool)


async def video_of(recap: Recap) -> Video | None:
    """The video that a recap's times count in, or None if it has no moment. See `Video.holds`."""
    sittings = Sittings()
    async for moment in recap.moments():
        sittings.see(moment)
    return sittings.video(recap)


@asynccontextmanager
async def video_story(recap: Recap) -> AsyncIterator[VideoStory]:
    story, sittings = VideoStory(recap.title, recap.warn, recap.timing.fps, recap.timing.timeline_start), Sittings()
    with story.spool:
        with Spool() as unplaced:  # Which video it is can be known only at the end.
            async for moment in recap.moments():
                sittings.see(moment)
                unplaced.append((moment.at, one_line(moment.text), [mark for mark, _ in moment.marks]))
            if video := sittings.video(recap):
                await asyncio.to_thread(_place, story, video, unplaced)
        yield story


def _place(story: VideoStory, video: Video, unplaced: Spool) -> None:
    story.length, story.fps = video.length, video.fps
    early = late = 0
    for written, text, marks in unplaced:
        second = video.place(at := datetime.fromisoformat(written))
        if video.holds(at):
            if story.last is None and second > LONGEST_BREAK.total_seconds():
                story.warn(f"The first moment falls {elapsed(second)} into the video: check the recording's start.")
            story.spool.append((second, text, marks))
            story.last = second
        elif at < video.start or second < 0:
            early += 1
            parts = (mark["title"] for mark in reversed(marks) if mark["kind"] in ("night", "act"))
            story.opening = next(parts, _UNDER_WAY if story.opening == _BEFORE else story.opening)
        elif video.end and at <= video.covers[1]:
            late += 1
    if story.last is None:
        when = "before the video starts" if early == len(unplaced) else "outside the video"
        story.warn(f"Every public moment falls {when}: check the recording's start and the offset.")
    elif late:
        story.warn(f"This leaves out {count(late, 'moment')} from after the video's end.")
