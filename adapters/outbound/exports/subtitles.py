"""The captions as subtitles, in WebVTT and SubRip."""

import html
from collections.abc import Iterator
from math import inf

from doomclock.adapters.outbound.exports.video import Footage

READING_SPEED = 15  # Characters a second.
SHORTEST, GLANCE, LONGEST = 1.0, 2.0, 10.0
MOST_LINES = 3

# SubRip has no escapes, and players read tags, {codes} and \N in it.
_INERT = str.maketrans("<>{}\\", "‹›｛｝＼")


def vtt(footage: Footage) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{_stamp(start)} --> {_stamp(end)}\n{html.escape(text, quote=False)}\n"
        for start, end, text in _cues(footage)
    )


def srt(footage: Footage) -> str:
    return "".join(
        f"{number}\n{_stamp(start, ',')} --> {_stamp(end, ',')}\n{text.translate(_INERT)}\n\n"
        for number, (start, end, text) in enumerate(_cues(footage), 1)
    )


def _cues(footage: Footage) -> Iterator[tuple[float, float, str]]:
    """No two overlap. Moments within a second share a cue, and more than fit in it wait for the next."""
    length = footage.length or inf
    last_start = max(length - SHORTEST, 0)
    cues: list[tuple[float, list[str]]] = []
    for shot in footage.shots:
        start = min(shot.second, last_start)
        free = cues[-1][0] + SHORTEST if cues else 0
        if start < free and (len(cues[-1][1]) < MOST_LINES or free > last_start):
            cues[-1][1].append(shot.text)
        else:
            cues.append((max(start, free), [shot.text]))
    for (start, lines), limit in zip(cues, [*(start for start, _ in cues[1:]), length], strict=False):
        text = "\n".join(lines)
        yield start, min(start + min(GLANCE + len(text) / READING_SPEED, LONGEST), limit), text


def _stamp(seconds: float, point: str = ".") -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{thousandths:03}"
