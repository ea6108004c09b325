"""Where the moments of a night fall in a video of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.obs.recordings import Recording, file_name
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed

Warn = Callable[[str], None]
Interval = tuple[datetime, datetime]
_ANOTHER_DAY = timedelta(hours=18)  # One night's video does not time a whole campaign.


@dataclass(frozen=True)
class Video:
    """Its `pauses` are in order and apart. `offset` is added to every place in it.

    `covers` is the first and the last time of the play that it is a video of.
    """

    start: datetime
    pauses: Sequence[Interval] = ()
    end: datetime | None = None
    offset: float = 0
    fps: float | None = None
    covers: Interval = (datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))

    def holds(self, at: datetime) -> bool:
        """Whether what was played at this time is in it."""
        first, last = self.covers
        return first <= at <= min(last, self.end or last) and self.place(at) >= 0

    def place(self, at: datetime) -> float:
        """Seconds into it, which are negative before it starts. What it leaves out falls at the cut."""
        at = min(at, self.end or at)
        lost = sum((min(at, end) - start for start, end in self.pauses if start < at), timedelta())
        return (at - self.start - lost).total_seconds() + self.offset

    @property
    def length(self) -> float | None:
        return self.place(self.end) if self.end else None


@dataclass(frozen=True)
class Timing:
    """What the GM said of the video. It takes the place of what is known of the `recording`, but adds to its pauses.

    `timeline_start` is the first timecode of the editor's timeline, in seconds. It moves only timecodes.
    """

    start: datetime | None = None
    offset: float = 0
    pauses: Sequence[Interval] = ()
    end: datetime | None = None
    fps: float | None = None
    recording: str | Recording | None = None
    timeline_start: int = 0

    def found_among(self, known: Sequence[Recording]) -> "Timing":
        """With the recording that it names looked up: by its number, as `last`, or by its file."""
        if not isinstance(self.recording, str):
            return self
        word = self.recording.strip().strip("\"'")
        stem = PurePosixPath(file_name(word)).stem  # An editor is often given the .mp4 that was made of the .mkv.
        for matches in (
            lambda each: word.lower() == "last" or word in (str(each.number), each.file),
            lambda each: each.file and PurePosixPath(file_name(each.file)).stem in (stem, file_name(word)),
        ):
            if found := next(filter(matches, reversed(known)), None):
                return replace(self, recording=found)
        there = f"`doomclock recordings` lists the {len(known)} known" if known else "None is known: see `serve --obs`"
        raise Refused("unknown_name", f"There is no recording {word[:80]!r}. {there}, or give --start by hand.")

    @property
    def names_a_video(self) -> bool:
        return bool(self.start or self.recording)

    def video(self, first: datetime, last: datetime, known: Sequence[Recording], warn: Warn) -> Video:
        """The video of the moments from `first` to `last`. If nothing says when it began, it began with them."""
        recording = self.recording if self.names_a_video else _likeliest(known, first, last, warn)
        start, end, fps, pauses = first, None, self.fps, list[Interval]()
        if isinstance(recording, Recording):
            start, end, fps = recording.start, recording.until, fps or recording.fps
            pauses = [(pause.start, pause.end or recording.until) for pause in recording.pauses]
            unseen_end = not (recording.end or self.end) and last > recording.until
            if unseen_end or (recording.guessed_until and first < recording.guessed_until):
                warn("doomclock did not see all of this video being made, so check the times against it.")
        start = _settled(self.start, first, warn) if self.start else start
        end = _settled(self.end, last, warn) if self.end else end
        if end and end <= start and (self.start or self.end):
            raise Refused("bad_command", f"The video would end at {_local(end)}, but start at {_local(start)}.")
        pauses += [_by_hand(typed, start, end, warn) for typed in self.pauses]
        return Video(start, _apart(pauses, start), end, self.offset, fps)


def _likeliest(known: Sequence[Recording], first: datetime, last: datetime, warn: Warn) -> Recording | None:
    """The one that holds most of the story. A file is preferred to a stream that ran beside it."""

    def share(recording: Recording) -> timedelta:
        return (min(recording.until, last) - max(recording.start, first)) * (2 if recording.kind == "recording" else 1)

    found = [each for each in known if share(each) >= timedelta()]
    best = max(found, key=share, default=None)
    if not best or max(best.start - first, last - best.until) > _ANOTHER_DAY:
        return None
    if others := [each.number for each in found if each is not best][:20]:
        warn(f"There are several videos of this. Times count in number {best.number}, not in {listed(others, 'or')}.")
    return best


def _by_hand(typed: Interval, start: datetime, end: datetime | None, warn: Warn) -> Interval:
    begins = _settled(typed[0], start, warn, after=True)
    ends = _settled(typed[1], begins, warn, after=True)
    if ends < begins:
        begins, ends = ends, begins
        warn(f"A pause was given backwards, and is taken to run from {_local(begins)} to {_local(ends)}.")
    if ends <= start or (end and begins >= end):
        warn(f"The pause at {_local(begins)} is outside the video, so it changes nothing.")
    return begins, ends


def _apart(pauses: list[Interval], start: datetime) -> list[Interval]:
    apart = []
    for begins, ends in sorted(pauses):
        if ends > start:
            apart.append((max(begins, start), ends))
            start = ends
    return apart


def _settled(typed: datetime, near: datetime, warn: Warn, after: bool = False) -> datetime:
    """Of the two instants that a local time can be when the clocks change, the one that suits the log."""
    if typed.tzinfo:
        return typed
    at = min(typed_times.readings(typed), key=lambda each: (after and each < near, abs(each - near)))
    warn(f"The clocks changed around {typed:%Y-%m-%d %H:%M}, so that time is taken as {_local(at)}.")
    return at


def _local(at: datetime) -> str:
    return at.astimezone().isoformat(" ", "seconds")
