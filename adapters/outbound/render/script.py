"""What the service would send the overlay during a video, and when: the public story, placed along that video."""

from collections import deque
from collections.abc import AsyncIterator, Generator, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import msgspec

from doomclock.adapters.application.history import History
from doomclock.adapters.application.public_story import public_state, public_story
from doomclock.adapters.outbound.exports.markers import USUAL_FPS
from doomclock.adapters.outbound.exports.recap import Recap
from doomclock.adapters.outbound.exports.time_order import in_order
from doomclock.adapters.outbound.exports.timing import Interval, Video
from doomclock.adapters.outbound.exports.video import video_of
from doomclock.adapters.outbound.render.spec import exact_rate
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards import public
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.event_json import EventJson

_TAIL = 15.0  # Seconds after the last move, if the video's end is not known: time for its caption to fade.
_LONGEST = timedelta(hours=48)
_NEVER = datetime.max.replace(tzinfo=UTC)


class Update(NamedTuple):
    """A message of the WebSocket, so many milliseconds into the video."""

    time: int
    message: str


@dataclass(frozen=True)
class Script:
    """Its updates wait in a `file`, which several tabs read at once. `length` is in milliseconds.

    `timeline_start` is the first timecode of the editor's timeline, in seconds.
    """

    file: Path
    length: int = 0
    fps: Fraction = Fraction(USUAL_FPS)
    title: str = ""
    timeline_start: int = 0

    def updates(self) -> Generator[Update, None, None]:
        with self.file.open("rb") as lines:
            for line in lines:
                yield msgspec.json.decode(line, type=Update)


async def of_a_video(recap: Recap, file: Path) -> Script:
    if not (video := await video_of(recap)):
        raise Refused("unknown_name", "There is nothing to render: nothing public was played then.")
    fps, last = exact_rate(video.fps or USUAL_FPS), 0
    with file.open("wb") as out:
        async for update in _updates(recap, video):
            out.write(msgspec.json.encode(update) + b"\n")
            last = update.time
    seconds = last / 1000 + _TAIL if video.length is None else video.length
    if seconds > _LONGEST.total_seconds():
        raise Refused("bad_command", f"The video would last {seconds / 3600:,.0f} hours: check its start and its end.")
    return Script(file, round(seconds * 1000), fps, recap.title, recap.timing.timeline_start)


async def of_a_board(history: History, seq: int | None, now: datetime, file: Path) -> Script:
    """The board just after the record `seq`, with its timers as they stood then, or else the board as it is `now`."""
    if seq is not None:
        if not 1 <= seq <= history.log.seq:
            raise Refused("unknown_name", f"There is no record {seq}: they run from 1 to {history.log.seq}.")
        now = time_of(await history.log.record(seq))
    board = public.board(history.log.table, 0, await public_state(history, seq or history.log.seq))
    file.write_bytes(msgspec.json.encode(Update(0, _message(board, [], now))))  # noqa: ASYNC240
    return Script(file)


async def _updates(recap: Recap, video: Video) -> AsyncIterator[Update]:
    """Each take opens on the board as it then stood, with no news, as a source that has just loaded does."""

    def update(board: Board, events: list[EventJson], at: datetime) -> Update:
        return Update(max(0, round(video.place(at) * 1000)), _message(board, events, at))

    takes, end, board, moves = deque(_takes(video)), None, None, 0
    last = video.covers[1] + timedelta(seconds=_TAIL)
    async for at, (before, after, events) in in_order(_moves(recap), lambda: None):  # `video_of` has warned.
        board = board or before
        if at > (video.end or last):
            break
        while takes and takes[0][0] <= at:
            start, end = takes.popleft()
            yield update(board, [], start)
        board = after
        if end and at <= end:
            moves += 1
            yield update(board, events, at)
    if not (board and moves):
        raise Refused("bad_command", "Every public move falls outside the video: check its start and the offset.")
    for start, _ in takes:
        yield update(board, [], start)


async def _moves(recap: Recap) -> AsyncIterator[tuple[datetime, tuple[Board, Board, list[EventJson]]]]:
    """Unlike a recap's moments, they include what changes the board without a sentence, such as a new colour."""
    records, table = recap.span.records, recap.history.log.table
    async for transition in public_story(recap.history, records.start, records[-1]):
        if events := public.events(transition):
            before, after = (public.board(table, 0, state) for state in (transition.before, transition.after))
            yield time_of(transition.record), (before, after, events)


def _takes(video: Video) -> Iterator[Interval]:
    """The spans of time that are in the video: all but its pauses, and what an offset cuts off."""
    starts = (video.start, *(end for _, end in video.pauses))
    for start, end in zip(starts, (*(start for start, _ in video.pauses), _NEVER), strict=True):
        start += timedelta(seconds=max(0, -video.place(start)))
        if start < (end := min(end, video.end or end)):
            yield start, end


def _message(board: Board, events: list[EventJson], now: datetime) -> str:
    return msgspec.json.encode({"board": board, "events": events, "now": now}).decode()
