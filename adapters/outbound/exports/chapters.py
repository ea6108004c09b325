"""A video's chapters, for a YouTube description and for ffmpeg."""

import re
from bisect import bisect_left
from itertools import groupby
from math import inf
from typing import NamedTuple

from doomclock.adapters.outbound.exports.story import clock, one_line
from doomclock.adapters.outbound.exports.video import Footage
from doomclock.projections.recap.marks import rank

FEWEST = 3
SHORTEST = 10
LONGEST_TITLE = 100
MOST_BYTES = 4_000  # Of the 5,000 in a description, so that the GM has room for words of their own.


class Chapter(NamedTuple):
    second: int
    title: str
    rank: int


def youtube(footage: Footage) -> str:
    chapters = _chosen(footage)
    if footage.shots and len(chapters) < FEWEST:
        needs = f"YouTube needs {FEWEST} chapters, at least {SHORTEST} seconds apart"
        footage.warn(f"{needs}, and the public moments make only {len(chapters)}.")
    return "".join(map(_line, chapters))


def ffmetadata(footage: Footage) -> str:
    def escaped(text: str) -> str:
        # ffmpeg takes a backslash at the end of a line to join it to the next, even one that is escaped.
        return re.sub(r"[=;#\\]", r"\\\g<0>", one_line(text)) + " " * text.endswith("\\")

    chapters = _chosen(footage)
    last = footage.length or (footage.shots[-1].second if footage.shots else 0) + SHORTEST
    ends = [*(chapter.second for chapter in chapters[1:]), max(last, chapters[-1].second)]
    return f";FFMETADATA1\ntitle={escaped(footage.title)}\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={second * 1000}\nEND={round(end * 1000)}\ntitle={escaped(title)}\n"
        for (second, title, _), end in zip(chapters, ends, strict=True)
    )


def _chosen(footage: Footage) -> list[Chapter]:
    """The weightiest moments first, each at its own time. Lesser ones make up the number if there are too few."""
    marked: list[Chapter] = []
    lesser: list[Chapter] = []
    for second, text, marks in footage.shots:
        mark = marks[0] if marks else None
        chapter = Chapter(round(second), mark.title if mark else text, rank(mark))
        (marked if mark and mark.kind != "minor" else lesser).append(chapter)
    first = min((each for each in marked if each.second < SHORTEST), key=lambda each: each.rank, default=None)
    chapters = [Chapter(0, first.title if first else footage.opening, 0)]
    latest, gap = (footage.length or inf) - SHORTEST, SHORTEST
    for _, tier in groupby(sorted(marked, key=lambda each: each.rank), lambda each: each.rank):
        fitting = [each for each in tier if each.second <= latest]
        # A tier that does not fit is thinned evenly, so that the end of the night is named as well as its start.
        while _size(more := _spaced(chapters, fitting, gap)) > MOST_BYTES:
            gap += gap // 8
        chapters = more
    if len(chapters) < FEWEST:
        fitting = sorted((each for each in lesser if each.second <= latest), key=lambda each: each.rank)
        chapters = _spaced(chapters, fitting, SHORTEST, most=FEWEST)
    return chapters


def _spaced(kept: list[Chapter], offered: list[Chapter], gap: int, most: float = inf) -> list[Chapter]:
    kept = kept.copy()
    for chapter in offered:
        place = bisect_left(kept, chapter)
        neighbours = kept[max(place - 1, 0) : place + 1]
        if len(kept) < most and all(abs(chapter.second - each.second) >= gap for each in neighbours):
            kept.insert(place, chapter)
    return kept


def _size(chapters: list[Chapter]) -> int:
    return sum(len(_line(chapter).encode()) for chapter in chapters)


def _line(chapter: Chapter) -> str:
    # A description may hold no angle bracket, and a time in a title would read as one more chapter.
    title = re.sub(r"(?<=\d):(?=\d)", "∶", one_line(chapter.title)).replace("<", "‹").replace(">", "›")
    return f"{clock(chapter.second)} {title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + '…'}\n"
