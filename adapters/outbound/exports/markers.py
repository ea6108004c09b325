"""Timeline markers for a video editor, as a CMX 3600 edit decision list."""

import heapq
from collections.abc import Iterator
from math import inf

from doomclock.adapters.outbound.exports.text import one_line
from doomclock.adapters.outbound.exports.video import VideoStory
from doomclock.projections.recap.marks import Mark, rank

USUAL_FPS = 30
MOST_EVENTS = 999  # An event's number has three digits.
LONGEST_NAME = 200
_COLOURS = {"good": "Green", "bad": "Red"}


def edl(story: VideoStory) -> Iterator[str]:
    """Each marker is an event one frame long, named both as DaVinci Resolve names one and as Avid does."""
    fps = story.fps or USUAL_FPS
    first = story.timeline_start * round(fps)  # A second of timecode is a whole number of frames, also at 29.97.
    yield f"TITLE: {_name(story.title)[:70]}\r\nFCM: NON-DROP FRAME\r\n\r\n"
    for number, (frame, mark) in enumerate(_framed(story, fps), 1):
        start, end, name = _timecode(first + frame, fps), _timecode(first + frame + 1, fps), _name(mark.title)
        colour = _COLOURS.get(mark.tone, "Yellow" if mark.kind == "turn" else "Blue")
        yield (
            f"{number:03}  001      V     C        {start} {end} {start} {end}\r\n"
            f" |C:ResolveColor{colour} |M:{name} |D:1\r\n"
            f"* FROM CLIP NAME: {name}\r\n"
            f"* LOC: {start} {colour.upper():7} {name}\r\n\r\n"
        )


def _framed(story: VideoStory, fps: float) -> list[tuple[int, Mark]]:
    """A frame holds one marker, so those that fall together take the frames beside it."""
    every = enumerate((moment.second, mark) for moment in story.moments() for mark in moment.marks)
    weightiest = heapq.nsmallest(MOST_EVENTS + 1, every, key=lambda each: rank(each[1][1]))
    if len(weightiest) > MOST_EVENTS:
        story.warn(f"An EDL holds {MOST_EVENTS} markers, so the slightest are left out.")
    marks = [marker for _, marker in sorted(weightiest[:MOST_EVENTS])]
    frames = int(story.length * fps) if story.length else inf
    framed: list[tuple[int, Mark]] = []
    for place, (second, mark) in enumerate(marks):
        wanted = int(min(round(second * fps), frames - (len(marks) - place)))
        framed.append((max(wanted, framed[-1][0] + 1 if framed else 0), mark))
    return framed


def _timecode(frame: int, fps: float) -> str:
    seconds, frames = divmod(frame, round(fps))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def _name(title: str) -> str:
    return one_line(title).replace("|", "¦")[:LONGEST_NAME]
