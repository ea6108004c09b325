"""The public story, laid along one video. Chapters, subtitles and markers are all cut from this."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from doomclock.adapters.outbound.exports.story import Recap, clock, day, one_line
from doomclock.adapters.outbound.exports.timing import Video, Warn
from doomclock.projections.presentation.phrases import count
from doomclock.projections.recap.marks import Mark
from doomclock.projections.recap.narrator import ADJOURNED


class Shot(NamedTuple):
    """A moment, at its place in the video."""

    second: float
    text: str
    marks: list[Mark]


@dataclass(frozen=True)
class Footage:
    """`opening` names the part of the story that is under way when the video starts."""

    title: str
    opening: str
    shots: list[Shot]
    length: float | None
    fps: float | None
    warn: Warn


class _Heard(NamedTuple):
    at: datetime
    text: str
    marks: list[Mark]


async def footage(story: Recap) -> Footage:
    sittings: list[list[_Heard]] = []
    async for beat in story.beats():
        if not sittings or beat.at - sittings[-1][-1].at > ADJOURNED:
            sittings.append([])
        sittings[-1].append(_Heard(beat.at, one_line(beat.text), [mark for mark, _ in beat.marks]))
    if not sittings:
        return Footage(story.title, "Before the game", [], None, story.timing.fps, story.warn)
    heard, video = _one_video(story, sittings)
    early = [each for each in heard if video.place(each.at) < 0]
    inside = [each for each in heard[len(early) :] if each.at <= (video.end or each.at)]
    if not inside:
        when = "before the video starts" if len(early) == len(heard) else "outside the video"
        story.warn(f"Every public moment falls {when}: check the recording's start and the offset.")
    elif late := len(heard) - len(early) - len(inside):
        story.warn(f"This leaves out {count(late, 'moment')} from after the video's end.")
    shots = [Shot(video.place(each.at), each.text, each.marks) for each in inside]
    if shots and shots[0].second > ADJOURNED.total_seconds():
        story.warn(f"The first moment falls {clock(shots[0].second)} into the video: check the recording's start.")
    parts = [mark.title for each in early for mark in each.marks if mark.kind in ("night", "act")]
    opening = parts[-1] if parts else "The game goes on" if early else "Before the game"
    return Footage(story.title, opening, shots, video.length, video.fps, story.warn)


def _one_video(story: Recap, sittings: list[list[_Heard]]) -> tuple[list[_Heard], Video]:
    """No video runs on through the days between two sittings, unless its end says so."""
    if story.timing.names_a_video:
        video = story.video(sittings[0][0].at, sittings[-1][-1].at)
        chosen = [each for each in sittings if each[-1].at >= video.start] or sittings[-1:]
        if video.end:
            during = [each for each in chosen if each[0].at <= video.end] or chosen[:1]
            return [heard for each in during for heard in each], video
        sitting, others = chosen[0], len(chosen) > 1
    else:
        nights = [each for each in sittings if any(mark.kind == "night" for heard in each for mark in heard.marks)]
        sitting, others = (nights or sittings)[-1], len(sittings) > 1
        video = story.video(sitting[0].at, sitting[-1].at)
    if others:
        story.warn(f"The log spans several sittings, and this covers only {day(sitting[0].at)}. Choose a game night.")
    return sitting, video
