"""The recordings and streams that OBS made. They are kept beside the logs, so that no undo touches them."""

import re
from datetime import datetime, timedelta
from typing import Literal

import msgspec
from msgspec import Struct

from doomclock.adapters.application.ports import Store

Kind = Literal["recording", "stream"]
HEARTBEAT = timedelta(seconds=10)
_PREFIX = "recording."


class Pause(Struct):
    start: datetime
    end: datetime | None = None


class Recording(Struct, kw_only=True):
    """One video: a stream, or one file of a recording.

    `seen` is when it was last known to be going on. Times before `guessed_until` rest on a guess, because OBS was
    out of sight for a while. A later file of a split recording has the `first_file`, and the seconds `carried` over.
    """

    number: int
    kind: Kind
    file: str | None = None
    start: datetime
    pauses: list[Pause] = []
    end: datetime | None = None
    seen: datetime
    fps: float | None = None
    guessed_until: datetime | None = None
    first_file: str | None = None
    carried: float = 0

    @property
    def until(self) -> datetime:
        """The end or, while there is none, the latest that it can be taken to have run."""
        return self.end or self.seen + 2 * HEARTBEAT

    @property
    def paused(self) -> bool:
        return bool(self.pauses) and not self.pauses[-1].end

    def length(self, at: datetime) -> float:
        """The seconds of video that there were at a time no earlier than its last pause."""
        lost = sum(((pause.end or at) - pause.start for pause in self.pauses), timedelta())
        return (at - self.start - lost).total_seconds()

    def pause(self, at: datetime) -> None:
        if not self.paused:
            self.pauses.append(Pause(at))

    def resume(self, at: datetime) -> None:
        if self.paused:
            self.pauses[-1].end = at

    def stop(self, at: datetime) -> None:
        self.resume(at)
        self.end = self.seen = at


async def load_recordings(store: Store) -> list[Recording]:
    """Every one, the oldest first."""
    recordings = []
    for key in await store.keys(_PREFIX):
        try:
            recordings.append(msgspec.json.decode(await store.get(key) or b"", type=Recording))
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue  # One that is damaged must not take the others with it.
    return sorted(recordings, key=lambda recording: recording.number)


async def save_recording(store: Store, recording: Recording) -> None:
    await store.put(f"{_PREFIX}{recording.number}", msgspec.json.encode(recording))


def file_name(path: str) -> str:
    """The last part of a path from any system, since OBS may run on another computer."""
    return re.split(r"[\\/]", path)[-1]
