"""What a render is asked to make, read from what the user typed."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode

from doomclock.domain.kernel.refusal import Refused

Format = Literal["folder", "mov", "png"]
SUFFIXES: dict[Format, str] = {"folder": "", "mov": ".mov", "png": ".png"}
MOVIE_COMMENT = "Rendered by doomclock"
_SMALLEST, _LARGEST = 128, 7680
_LIVE_ONLY = ("grace", "sound")


class Size(NamedTuple):
    width: int
    height: int


FULL_HD = Size(1920, 1080)


@dataclass(frozen=True)
class Spec:
    """`options` are the overlay's, as the query of its link."""

    output: Path
    size: Size = FULL_HD
    options: str = ""

    @property
    def format(self) -> Format:
        suffix = "" if self.output.is_dir() else self.output.suffix.lower()
        if not suffix[1:2].isalpha():  # "Episode 1.5" is a folder.
            return "folder"
        if suffix in (".mov", ".png"):
            return "mov" if suffix == ".mov" else "png"
        choices = "Give a folder's name for clips and a timeline, .mov for one video, or .png for a picture."
        raise Refused("bad_command", f"A render cannot be a {suffix[:20]} file. {choices}")


def read_size(typed: str) -> Size:
    if not (found := re.fullmatch(r"\s*(\d{1,6})\s*[x×*:]\s*(\d{1,6})\s*", typed.lower(), re.ASCII)):
        raise Refused("bad_command", f"A size is a width and a height, such as 1920x1080, not {typed[:40]!r}.")
    size = Size(*map(int, found.groups()))
    if not all(_SMALLEST <= side <= _LARGEST and side % 2 == 0 for side in size):
        sides = f"an even number of pixels from {_SMALLEST} to {_LARGEST}"
        raise Refused("bad_command", f"Each side of a video is {sides}, which {size.width}x{size.height} is not.")
    return size


def read_options(typed: str) -> str:
    """The overlay's options, alone or in a whole link. The page itself checks their names and values."""
    if re.match(r"\s*(\?|https?://)", typed):
        typed = typed.partition("?")[2].partition("#")[0]
    pairs = parse_qsl(typed.strip(), keep_blank_values=True)
    return urlencode([(name, value) for name, value in pairs if name not in _LIVE_ONLY])


def exact_rate(fps: float) -> Fraction:
    """A timeline can only state a whole frame rate, or 1000/1001 of one."""
    for rate in (Fraction(round(fps)), Fraction(round(fps) * 1000, 1001)):
        if math.isclose(rate, fps, abs_tol=0.0005 * fps):
            return rate
    raise Refused("bad_command", f"An editor takes no frame rate of {fps:g}. Give --fps one such as 24, 29.97 or 60.")
