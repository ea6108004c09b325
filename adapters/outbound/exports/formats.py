"""Every format that a log can be written in, for the command line and the console alike."""

import asyncio
import zipfile
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, NamedTuple

from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.preview import Spell
from doomclock.adapters.outbound.archive.source import Progress, quietly, stored
from doomclock.adapters.outbound.archive.span import Wanted
from doomclock.adapters.outbound.exports import chapters, markers, pages, spreadsheet, subtitles
from doomclock.adapters.outbound.exports.preparation import prep_script
from doomclock.adapters.outbound.exports.recap import Recap, empty, open_recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.exports.video import VideoStory, video_story
from doomclock.adapters.outbound.obs.recordings import Recording
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed


class Format(NamedTuple):
    suffix: str
    media_type: str


FORMATS = {
    "html": Format(".html", "text/html"),
    "markdown": Format(".md", "text/markdown"),
    "csv": Format(".csv", "text/csv"),
    "chapters": Format(".txt", "text/plain"),
    "ffmetadata": Format(".ffmetadata", "text/plain"),
    "vtt": Format(".vtt", "text/vtt"),
    "srt": Format(".srt", "application/x-subrip"),
    "edl": Format(".edl", "text/plain"),
    "zip": Format(".zip", "application/zip"),
    "prep": Format(".doom", "text/plain"),
    "jsonl": Format(".jsonl", "application/x-ndjson"),
}
_RECAPS: dict[str, Callable[[Recap], AsyncIterator[str]]] = {
    "html": pages.html,
    "markdown": pages.markdown,
    "csv": spreadsheet.write,
}
_FOR_VIDEO: dict[str, Callable[[VideoStory], Iterable[str]]] = {
    "chapters": chapters.youtube,
    "ffmetadata": chapters.ffmetadata,
    "vtt": subtitles.vtt,
    "srt": subtitles.srt,
    "edl": markers.edl,
}
_WHOLE_TABLE = ("jsonl", "prep")


@dataclass(frozen=True)
class Export:
    """What to export. Unless `public` says otherwise, only the log and the preparation hold secrets."""

    format: str = "jsonl"
    public: bool | None = None
    night: Wanted = None
    timing: Timing = field(default_factory=Timing)

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise Refused("bad_command", f"There is no format {self.format[:40]!r}: choose {listed(FORMATS, 'or')}.")
        if self.format in _WHOLE_TABLE and (self.public or self.night):
            cannot = "made public, for it holds the GM's secrets" if self.public else "narrowed to one game night"
            others = listed((name for name in FORMATS if name not in _WHOLE_TABLE), "or")
            whole = "log" if self.is_the_log else "table"
            raise Refused(
                "bad_command", f"{self.format} is the whole {whole}, and cannot be {cannot}. Choose {others}."
            )

    @property
    def is_the_log(self) -> bool:
        return self.format == "jsonl"

    @property
    def holds_secrets(self) -> bool:
        return self.format in _WHOLE_TABLE or (self.format in _RECAPS and self.public is False)

    def file_name(self, table: str, night: int | None) -> str:
        """Ends in `-gm` when the file is not for the players."""
        named = self.format if self.format in ("chapters", "prep") else None
        words = (table, night and f"night-{night}", named, self.holds_secrets and "gm")
        return "-".join(word for word in words if word) + FORMATS[self.format].suffix


async def write_log(store: Store, table: str, out: IO[bytes], progress: Progress = quietly) -> None:
    """The stored bytes, unread, so that even a damaged log can be taken away."""
    page = None
    async for page in stored(store, table, progress):
        out.write(b"".join(line + b"\n" for _, line in page))
        await asyncio.sleep(0)
    if not page:
        raise await empty(store, table)


async def write_prep(history: History, now: datetime, spell: Spell, out: IO[bytes]) -> list[str]:
    """Gives the warnings."""
    if not history.log.seq:
        raise await empty(history.log.store, history.log.table)
    lines, warnings = await prep_script(history, now, spell)
    out.writelines(f"{line}\n".encode() for line in lines)
    return warnings


async def write_recap(
    export: Export,
    history: History,
    out: IO[bytes],
    progress: Progress = quietly,
    recordings: Sequence[Recording] | None = None,
) -> Recap:
    """A recap or a format for a video. The `recordings` are those beside the log, unless others are given."""
    recap = await open_recap(
        history,
        in_public=not export.holds_secrets,
        night=export.night,
        timing=export.timing,
        recordings=recordings,
        progress=progress,
    )
    if write := _RECAPS.get(export.format):
        pacer = Pacer()
        async for chunk in write(recap):
            out.write(chunk.encode())
            await pacer.pause()
    else:
        async with video_story(recap) as story:
            await asyncio.to_thread(_write_for_video, export.format, story, out)
    return recap


def _write_for_video(format: str, story: VideoStory, out: IO[bytes]) -> None:
    if format in _FOR_VIDEO:
        return out.writelines(chunk.encode() for chunk in _FOR_VIDEO[format](story))
    with zipfile.ZipFile(out, "w") as bundle:
        for name in _FOR_VIDEO:
            # Named, so that it has no date and the same story gives the same bytes.
            member = zipfile.ZipInfo(("chapters" if name == "chapters" else "video") + FORMATS[name].suffix)
            member.external_attr = 0o644 << 16
            with bundle.open(member, "w") as file:
                _write_for_video(name, story, file)
    return None
