"""The captions as subtitles, in WebVTT and SubRip."""

import html
import textwrap
from collections.abc import Iterator
from itertools import chain, pairwise
from math import inf

from doomclock.adapters.outbound.exports.video import Placed, VideoStory

READING_SPEED = 15  # Characters a second.
SHORTEST, GLANCE, LONGEST = 1.0, 2.0, 7.0
LONGEST_LINE, MOST_LINES = 42, 2

# SubRip has no escapes, and players read tags, {codes} and \N in it.
_INERT = str.maketrans("<>{}\\", "‹›｛｝＼")

Cue = tuple[float, list[str]]


def vtt(story: VideoStory) -> Iterator[str]:
    yield "WEBVTT\n"
    for start, end, text in _cues(story):
        yield f"\n{_timestamp(start)} --> {_timestamp(end)}\n{html.escape(text, quote=False)}\n"


def srt(story: VideoStory) -> Iterator[str]:
    for number, (start, end, text) in enumerate(_cues(story), 1):
        yield f"{number}\n{_timestamp(start, ',')} --> {_timestamp(end, ',')}\n{text.translate(_INERT)}\n\n"


def _cues(story: VideoStory) -> Iterator[tuple[float, float, str]]:
    """Each stays long enough to be read, or until the next."""
    length = story.length or inf
    for (start, lines), (limit, _) in pairwise(chain(_apart(_split(story), length), [(length, list[str]())])):
        text = "\n".join(lines)
        yield start, min(start + min(GLANCE + len(text) / READING_SPEED, LONGEST), limit), text


def _split(story: VideoStory) -> Iterator[Cue]:
    """A long sentence takes several cues, which come sooner if the next moment is near."""
    for moment, following in pairwise(chain(story.moments(), [Placed(story.length or inf, "", [])])):
        lines, start = _wrapped(moment.text), moment.second
        cues = [lines[first : first + MOST_LINES] for first in range(0, len(lines), MOST_LINES)]
        for cue in cues:
            yield start, cue
            start += min(sum(map(len, cue)) / READING_SPEED, (following.second - moment.second) / len(cues))


def _wrapped(text: str) -> list[str]:
    """In as few lines as it fits, made about as long as each other."""
    lines = textwrap.wrap(text, LONGEST_LINE, break_on_hyphens=False)
    if len(lines) < 2:
        return lines
    longest_word = max(map(len, text.split()))
    widths = range(max(len(text) // len(lines), longest_word), LONGEST_LINE, 3)
    narrower = (textwrap.wrap(text, width, break_on_hyphens=False) for width in widths)
    return next((each for each in narrower if len(each) == len(lines)), lines)


def _apart(cues: Iterator[Cue], length: float) -> Iterator[Cue]:
    """Cues within a second of each other are joined if they fit, and else wait their turn. None outlasts the video."""
    last_start = max(length - SHORTEST, 0)
    held: Cue | None = None
    for wanted, lines in cues:
        start, free = min(wanted, last_start), held[0] + SHORTEST if held else 0
        if held and start < free and (len(held[1]) + len(lines) <= MOST_LINES or free > last_start):
            held[1].extend(lines)
            continue
        if held:
            yield held
        held = max(start, free), lines
    if held:
        yield held


def _timestamp(seconds: float, point: str = ".") -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{thousandths:03}"
