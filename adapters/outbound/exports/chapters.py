"""A video's chapters, for a YouTube description and for ffmpeg."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from math import inf
from typing import NamedTuple

from doomclock.adapters.outbound.archive.scratch import Spool
from doomclock.adapters.outbound.exports.text import elapsed, one_line
from doomclock.adapters.outbound.exports.video import VideoStory
from doomclock.projections.presentation.elements import WEIGHTIEST_FIRST
from doomclock.projections.recap.marks import rank

FEWEST = 3
SHORTEST = 10
LONGEST_TITLE = 100
MOST_BYTES = 4_000  # Of the 5,000 in a description, so that the GM has room for words of their own.
_ROUTINE = WEIGHTIEST_FIRST.index("minor")


class Chapter(NamedTuple):
    second: int
    title: str


def youtube(story: VideoStory) -> Iterator[str]:
    chapters = _chosen(story)
    if story.last is not None and len(chapters) < FEWEST:
        needs = f"YouTube needs {FEWEST} chapters, at least {SHORTEST} seconds apart"
        story.warn(f"{needs}, and the public moments make only {len(chapters)}.")
    return map(_line, chapters)


def ffmetadata(story: VideoStory) -> Iterator[str]:
    def escaped(text: str) -> str:
        # ffmpeg takes a backslash at the end of a line to join it to the next, even one that is escaped.
        return re.sub(r"[=;#\\]", r"\\\g<0>", one_line(text)) + " " * text.endswith("\\")

    chapters = _chosen(story)
    last = story.length or (story.last or 0) + SHORTEST
    ends = [*(chapter.second for chapter in chapters[1:]), max(last, chapters[-1].second)]
    yield f";FFMETADATA1\ntitle={escaped(story.title)}\n"
    for (second, title), end in zip(chapters, ends, strict=True):
        yield f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={second * 1000}\nEND={round(end * 1000)}\ntitle={escaped(title)}\n"


def _chosen(story: VideoStory) -> list[Chapter]:
    """The weightiest moments first, each at its own time. Routine ones make up the number if there are too few."""
    with ExitStack() as stack:
        tiers = [stack.enter_context(Spool()) for _ in range(rank(None) + 1)]
        opening, weight = story.opening, _ROUTINE
        for second, text, marks in story.moments():
            chapter, tier = Chapter(round(second), marks[0].title if marks else text), rank(next(iter(marks), None))
            if chapter.second < SHORTEST and tier < weight:
                opening, weight = chapter.title, tier
            if chapter.second <= (story.length or inf) - SHORTEST:
                tiers[tier].append(chapter)
        chapters, gap = [Chapter(0, opening)], SHORTEST
        for offered in tiers[:_ROUTINE]:
            # A tier that does not fit is thinned evenly, so that the end of the night is named as well as its start.
            while not (more := _spaced(chapters, offered, gap)):
                gap += gap // 8
            chapters = more
        for offered in tiers[_ROUTINE:]:
            chapters = _spaced(chapters, offered, SHORTEST, most=FEWEST) or chapters
    return chapters


def _spaced(chosen: list[Chapter], offered: Iterable[Chapter], gap: int, most: float = inf) -> list[Chapter] | None:
    """With each offered chapter that is `gap` from its neighbours, or None if they would not fit a description."""
    chosen, size = chosen.copy(), sum(len(_line(chapter).encode()) for chapter in chosen)
    for chapter in map(Chapter._make, offered):
        if len(chosen) >= most:
            break
        place = bisect_left(chosen, chapter)
        if all(abs(chapter.second - each.second) >= gap for each in chosen[max(place - 1, 0) : place + 1]):
            chosen.insert(place, chapter)
            if (size := size + len(_line(chapter).encode())) > MOST_BYTES:
                return None
    return chosen


def _line(chapter: Chapter) -> str:
    # A description may hold no angle bracket, and a time in a title would read as one more chapter.
    title = re.sub(r"(?<=\d):(?=\d)", "∶", one_line(chapter.title)).replace("<", "‹").replace(">", "›")
    return f"{elapsed(chapter.second)} {title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + '…'}\n"
