"""Follows OBS's recording and its stream through what OBS says of them. Does no I/O."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from doomclock.adapters.outbound.obs.recordings import Kind, Recording

SLACK = 4.0  # Seconds by which OBS's count of what it has written may trail the clock.
_LONGEST_ABSENCE = timedelta(hours=6)
_FRAMES_IN_THE_ENCODER = 15  # About as many as x264 holds back.
_BRIEF_ABSENCE = timedelta(minutes=10)
_NEVER = datetime.max.replace(tzinfo=UTC)


class Delay(NamedTuple):
    """OBS's Stream Delay. If it is `preserved`, a stream that reconnects goes on from where it was cut off."""

    length: timedelta = timedelta()
    preserved: bool = False


class Found(NamedTuple):
    """An output that is running when the link is made. `seconds` leave out its pauses."""

    seconds: float
    paused: bool = False
    file: str | None = None


class Outputs:
    """`changed` holds each recording that has to be saved. Times are those of the play that a video shows."""

    def __init__(self, recordings: list[Recording]) -> None:
        self.running = {recording.kind: recording for recording in recordings if not recording.end}
        self.changed: dict[int, Recording] = {}
        self.fps: float | None = None
        self.delay = Delay()
        self._stopping: datetime | None = None
        self._count = max((recording.number for recording in recordings), default=0)

    def change(self, kind: Kind, state: str, file: str | None, now: datetime) -> None:
        """Take in an output's new state. A delayed stream's is announced only once the delay has passed."""
        state, recording = state.removeprefix("OBS_WEBSOCKET_OUTPUT_"), self._touch(kind)
        delay = self.delay if kind == "stream" else Delay()
        at = now - delay.length
        if state == "STARTED":
            if recording and (at - recording.start - delay.length).total_seconds() < SLACK:  # Found just before this.
                recording.start, recording.file, recording.guessed_until = at, file or recording.file, None
            else:
                self._stop(kind, at)
                self._start(kind, file, at, at)
        elif state.startswith("RECONNECT") and delay.length and delay.preserved:
            pass  # Nothing is lost, for the delay grows instead.
        elif recording and state in ("PAUSED", "RECONNECTING"):
            recording.pause(at)
        elif recording and state in ("RESUMED", "RECONNECTED"):
            recording.resume(at)
        elif recording and state == "STOPPING" and delay.length:
            self._stopping = self._stopping or now  # The picture ends here, however long the rest takes to send.
        elif recording and state == "STOPPED":
            recording.file = recording.file or file
            self._stop(kind, max(min(at, self._stopping or at) if kind == "stream" else at, recording.start))
        if recording and state == "RECONNECTED":  # Whether the gap is in the video is the platform's choice.
            recording.guessed_until = _NEVER
        self.alive(now)

    def first_count(self, seconds: float, now: datetime) -> None:
        """Move a delayed stream's start to the first picture that was sent, given how much has been sent since.

        OBS drops what comes due while it connects, and then waits for a keyframe, which can be many seconds later.
        """
        if (stream := self._touch("stream")) and not stream.guessed_until and self.fps:
            began = now - self.delay.length - timedelta(seconds=seconds + _FRAMES_IN_THE_ENCODER / self.fps)
            stream.start = max(stream.start, began)

    def split(self, file: str, at: datetime) -> None:
        """Each file is a video of its own, whose times start again from nothing."""
        earlier = self.running.get("recording")
        self._stop("recording", at)
        later = self._start("recording", file, at, at)
        if earlier:
            later.first_file, later.carried = earlier.first_file or earlier.file, earlier.carried + earlier.length(at)

    def alive(self, at: datetime) -> None:
        for recording in self.running.values():
            recording.seen = at
            self.changed[recording.number] = recording

    def join(self, kind: Kind, found: Found | None, at: datetime) -> None:
        """Square what was last seen with what OBS is doing, after either program was away."""
        recording = self._touch(kind)
        if recording and found and kind == "stream" and _is_the_same_stream(recording, found, at):
            return _rejoin_the_stream(recording, found, at)
        if recording and found and kind == "recording" and _is_the_same(recording, found, at):
            return _fill_the_gap(recording, found, at)
        if recording:
            self._stop(kind, recording.seen)
        if found:
            behind = timedelta(seconds=found.seconds) + (self.delay.length if kind == "stream" else timedelta())
            recording = self._start(kind, found.file, at - behind, at)
            # OBS does not say when a recording was paused, and a stream's count starts again if it reconnects.
            recording.guessed_until = at if kind == "recording" else _NEVER
            if found.paused:
                recording.pause(at)
        return None

    def _touch(self, kind: Kind) -> Recording | None:
        if recording := self.running.get(kind):
            self.changed[recording.number] = recording
        return recording

    def _start(self, kind: Kind, file: str | None, start: datetime, seen: datetime) -> Recording:
        self._count += 1
        recording = Recording(number=self._count, kind=kind, file=file, start=start, seen=seen, fps=self.fps)
        self.running[kind] = self.changed[recording.number] = recording
        return recording

    def _stop(self, kind: Kind, at: datetime) -> None:
        if self._touch(kind):
            self.running.pop(kind).stop(at)
        if kind == "stream":
            self._stopping = None


def _gained(recording: Recording, found: Found) -> float:
    """The seconds that were recorded since it was last seen."""
    return found.seconds - recording.carried - recording.length(recording.seen)


def _ran_all_the_while(stream: Recording, found: Found, at: datetime) -> bool:
    return found.seconds > (at - stream.seen).total_seconds() - SLACK


def _is_the_same_stream(stream: Recording, found: Found, at: datetime) -> bool:
    """After a brief absence, a count that has started again is likelier to be a reconnection than another stream."""
    return _ran_all_the_while(stream, found, at) or at - stream.seen < _BRIEF_ABSENCE


def _rejoin_the_stream(stream: Recording, found: Found, at: datetime) -> None:
    """Its start was seen, so no count of OBS's moves it."""
    if found.paused or stream.paused or not _ran_all_the_while(stream, found, at):
        stream.guessed_until = _NEVER
    if found.paused:
        stream.pause(at)
    else:
        stream.resume(max(at - timedelta(seconds=found.seconds), stream.seen))
    stream.seen = at


def _is_the_same(recording: Recording, found: Found, at: datetime) -> bool:
    gained, absence = _gained(recording, found), at - recording.seen
    if gained < -SLACK:
        return False
    if found.file and recording.file:
        return found.file in (recording.file, recording.first_file)
    return absence < _LONGEST_ABSENCE


def _fill_the_gap(recording: Recording, found: Found, at: datetime) -> None:
    """What OBS did not record of the absence was a pause, at whichever end of it OBS is known to have been paused."""
    absence = (at - recording.seen).total_seconds()
    gained = min(max(_gained(recording, found), 0), absence)
    lost = timedelta(seconds=absence - gained)
    if recording.paused:
        if not found.paused or gained > SLACK:
            recording.resume(recording.seen + lost)
    elif found.paused:
        recording.pause(at - lost)
    elif lost.total_seconds() > SLACK:
        recording.pause(at - lost)
        recording.resume(at)
        recording.guessed_until = at
    if found.paused:
        recording.pause(at)
    recording.seen = at
