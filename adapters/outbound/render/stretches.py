"""Cuts a video into the stretches that move and those that are still."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

_LONGEST_HOLD = 1.5  # Seconds that a clip holds one picture. It is over a second, so a running timer is a clip.
_MOST_PICTURES = 300  # In one clip, so that a long stretch is shared among the tabs.
_MOST_TABS = 4
_PICTURES_WORTH_A_TAB = 50


class Stretch(NamedTuple):
    """`pictures` are the frames at which a new picture begins, and `stop` is the frame after its last."""

    pictures: tuple[int, ...]
    stop: int

    @property
    def start(self) -> int:
        return self.pictures[0]

    @property
    def frames(self) -> int:
        return self.stop - self.start

    @property
    def still(self) -> bool:
        return len(self.pictures) == 1

    @property
    def file_name(self) -> str:
        """Its first frame is in it, and no running number, for which an editor would take stills as a sequence."""
        return f"{self.start:07}-{'still.png' if self.still else 'clip.mov'}"

    def holds(self) -> Iterator[range]:
        """The frames that each picture fills."""
        return (range(*ends) for ends in pairwise((*self.pictures, self.stop)))


def frame_at(time: int, fps: Fraction) -> int:
    """The first frame that shows what happens at a time in milliseconds."""
    return math.ceil(time * fps / 1000)


def time_of(frame: int, fps: Fraction) -> int:
    return math.floor(frame * 1000 / fps)


def cut(changes: Iterable[tuple[int, int]], frames: int, fps: Fraction) -> list[Stretch]:
    """`changes` are the spans of time in which the picture changes. The stretches fill the `frames` with no gap."""
    changed = {frame for start, end in changes for frame in range(frame_at(start, fps), frame_at(end, fps) + 1)}
    stretches: list[Stretch] = []
    moving: list[int] = []
    for frame, following in pairwise([*sorted(each for each in changed | {0} if each < frames), frames]):
        still = following - frame > _LONGEST_HOLD * fps
        if moving and (still or len(moving) == _MOST_PICTURES):
            stretches.append(Stretch(tuple(moving), frame))
            moving.clear()
        if still:
            stretches.append(Stretch((frame,), following))
        else:
            moving.append(frame)
    return [*stretches, Stretch(tuple(moving), frames)] if moving else stretches


def dealt(stretches: Sequence[Stretch]) -> list[list[Stretch]]:
    """A fair share for each tab.

    What a tab drew before can move an edge by part of a pixel, so the shares depend on neither the cores nor chance.
    """
    tabs = min(_MOST_TABS, len(stretches), 1 + sum(len(each.pictures) for each in stretches) // _PICTURES_WORTH_A_TAB)
    shares: list[list[Stretch]] = [[] for _ in range(tabs)]
    pictures = [0] * tabs
    for stretch in stretches:
        tab = pictures.index(min(pictures))
        shares[tab].append(stretch)
        pictures[tab] += len(stretch.pictures)
    return shares
