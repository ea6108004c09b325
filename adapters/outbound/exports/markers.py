"""Timeline markers for a video editor, as a CMX 3600 edit decision list."""

from math import inf

from doomclock.adapters.outbound.exports.story import one_line
from doomclock.adapters.outbound.exports.video import Footage
from doomclock.projections.recap.marks import Mark, rank

USUAL_FPS = 30
MOST_EVENTS = 999  # An event's number has three digits.
LONGEST_NAME = 200
_COLOURS = {"good": "Green", "bad": "Red"}


def edl(footage: Footage) -> str:
    """Each marker is an event one frame long, named both as DaVinci Resolve names one and as Avid does."""
    fps = footage.fps or USUAL_FPS
    lines = [f"TITLE: {_name(footage.title)[:70]}", "FCM: NON-DROP FRAME", ""]
    for number, (frame, mark) in enumerate(_framed(footage, fps), 1):
        start, end, name = _timecode(frame, fps), _timecode(frame + 1, fps), _name(mark.title)
        colour = _COLOURS.get(mark.tone, "Yellow" if mark.kind == "turn" else "Blue")
        lines += [
            f"{number:03}  001      V     C        {start} {end} {start} {end}",
            f" |C:ResolveColor{colour} |M:{name} |D:1",
            f"* FROM CLIP NAME: {name}",
            f"* LOC: {start} {colour.upper():7} {name}",
            "",
        ]
    return "\r\n".join(lines) + "\r\n"


def _framed(footage: Footage, fps: float) -> list[tuple[int, Mark]]:
    """A frame holds one marker, so those that fall together take the frames beside it."""
    marks = [(shot.second, mark) for shot in footage.shots for mark in shot.marks]
    if len(marks) > MOST_EVENTS:
        footage.warn(f"An EDL holds {MOST_EVENTS} markers, so the {len(marks) - MOST_EVENTS} slightest are left out.")
        marks = sorted(sorted(marks, key=lambda each: rank(each[1]))[:MOST_EVENTS], key=lambda each: each[0])
    frames = int(footage.length * fps) if footage.length else inf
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
