"""Every format that a log can be written in, for the command line and the console alike."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from doomclock.adapters.application.history import History
from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.archive.source import Progress, quietly, stored
from doomclock.adapters.outbound.archive.span import Wanted, survey
from doomclock.adapters.outbound.exports import chapters, markers, pages, spreadsheet, subtitles
from doomclock.adapters.outbound.exports.story import Recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.adapters.outbound.exports.video import Footage, footage
from doomclock.adapters.outbound.obs.recordings import Recording, kept
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import listed

_BREATH = 128


class Format(NamedTuple):
    """A recap has a way to `tell` the story. A format for a video is `cut` from its footage, and is always public."""

    suffix: str
    media_type: str
    tell: Callable[[Recap], AsyncIterator[str]] | None = None
    cut: Callable[[Footage], str | bytes] | None = None


def _bundle(laid: Footage) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as bundle:
        for name, each in FORMATS.items():
            if each.cut and each.cut is not _bundle:
                bundle.writestr(("chapters" if name == "chapters" else "video") + each.suffix, each.cut(laid))
    return packed.getvalue()


FORMATS = {
    "jsonl": Format(".jsonl", "application/x-ndjson"),
    "html": Format(".html", "text/html", pages.html),
    "markdown": Format(".md", "text/markdown", pages.markdown),
    "csv": Format(".csv", "text/csv", spreadsheet.write),
    "chapters": Format(".txt", "text/plain", cut=chapters.youtube),
    "ffmetadata": Format(".ffmetadata", "text/plain", cut=chapters.ffmetadata),
    "vtt": Format(".vtt", "text/vtt", cut=subtitles.vtt),
    "srt": Format(".srt", "application/x-subrip", cut=subtitles.srt),
    "edl": Format(".edl", "text/plain", cut=markers.edl),
    "zip": Format(".zip", "application/zip", cut=_bundle),
}


@dataclass(frozen=True)
class Order:
    format: str = "jsonl"
    public: bool = False
    night: Wanted = None
    timing: Timing = field(default_factory=Timing)

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise Refused("bad_command", f"There is no format {self.format[:40]!r}: choose {listed(FORMATS, 'or')}.")
        if self.is_the_log and (self.public or self.night):
            cannot = "made public, for it holds the GM's secrets" if self.public else "narrowed to one game night"
            recaps = listed((name for name in FORMATS if name != self.format), "or")
            raise Refused("bad_command", f"jsonl is always the whole log, and cannot be {cannot}. Choose {recaps}.")

    @property
    def is_the_log(self) -> bool:
        return self.format == "jsonl"

    @property
    def holds_secrets(self) -> bool:
        return not (self.public or FORMATS[self.format].cut)

    def file_name(self, table: str, night: int | None) -> str:
        """Says so when the file is not for the players."""
        words = (
            table,
            night and f"night-{night}",
            self.format == "chapters" and "chapters",
            self.holds_secrets and "gm",
        )
        return "-".join(word for word in words if word) + FORMATS[self.format].suffix


async def write_log(store: Store, table: str, out: IO[bytes], progress: Progress = quietly) -> None:
    """The stored bytes, unread, so that even a damaged log can be taken away."""
    page = None
    async for page in stored(store, table, progress):
        out.write(b"".join(line + b"\n" for _, line in page))
        await asyncio.sleep(0)
    if not page:
        raise await empty(store, table)


async def write_recap(
    order: Order,
    history: History,
    out: IO[bytes],
    progress: Progress = quietly,
    recordings: Sequence[Recording] | None = None,
) -> Recap:
    """The `recordings` are those beside the log, unless others are given."""
    story = await story_of(order, history, progress, recordings)
    _, _, tell, cut = FORMATS[order.format]
    if cut:
        made = await asyncio.to_thread(cut, await footage(story))
        out.write(made.encode() if isinstance(made, str) else made)
    elif tell:
        chunks = 0
        async for chunk in tell(story):
            out.write(chunk.encode())
            if not (chunks := chunks + 1) % _BREATH:
                await asyncio.sleep(0)
    return story


async def story_of(
    order: Order, history: History, progress: Progress = quietly, recordings: Sequence[Recording] | None = None
) -> Recap:
    if not history.log.seq:
        raise await empty(history.log.store, history.log.table)
    recordings = await kept(history.log.store) if recordings is None else recordings
    timing = order.timing.found_among(recordings)
    span = await survey(history, order.night, progress)
    return Recap(history, span, not order.holds_secrets, timing, recordings, progress)


async def empty(store: Store, table: str) -> Refused:
    hint = did_you_mean(table, (name for name in await store.tables() if name != table)) or " Check its name."
    return Refused("unknown_name", f'The table "{table}" is empty: nothing has been played there.{hint}')
