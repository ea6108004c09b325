"""Draws a script: first a survey of when the picture changes, and then each stretch, in several tabs at once."""

import asyncio
import importlib.util
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from doomclock.adapters.outbound.archive.source import Progress
from doomclock.adapters.outbound.render import destination, timelines
from doomclock.adapters.outbound.render.browser import DevTools, find_browser, running
from doomclock.adapters.outbound.render.page import Page, opened
from doomclock.adapters.outbound.render.script import Script
from doomclock.adapters.outbound.render.spec import Spec
from doomclock.adapters.outbound.render.stretches import Stretch, cut, dealt, frame_at, time_of
from doomclock.domain.kernel.refusal import Refused

if TYPE_CHECKING:
    from doomclock.adapters.outbound.render.prores import Encoder, Movie

_BYTES_A_PIXEL = 0.17  # Of a picture with six plates, at 1080p.


def require_programs(spec: Spec) -> None:
    if spec.format != "png" and not importlib.util.find_spec("av"):
        how = 'Install it with `pip install "doomclock[render]"`, or run `scripts/run render` once in a checkout.'
        if sys.platform == "win32":
            how = f'If you have the download, open "Type commands" and run `doomclock render` once. Otherwise: {how}'
        raise Refused("unavailable", f"Rendering video needs PyAV, which is not installed. {how}")
    find_browser()


async def draw(script: Script, spec: Spec, draft: Path, progress: Progress) -> None:
    async with running(find_browser()) as devtools:
        async with opened(devtools, spec, script) as page:
            changes = await page.changes(script.length)
            if spec.format == "png":
                await asyncio.to_thread(draft.write_bytes, (await page.whole(script.length)).png)
                return
        stretches = cut(changes, frame_at(script.length, script.fps), script.fps)
        pictures = sum(len(stretch.pictures) for stretch in stretches)
        destination.require_room(draft, round(pictures * spec.size.width * spec.size.height * _BYTES_A_PIXEL))
        done = iter(range(1, pictures + 1))
        await _draw_video(devtools, script, spec, draft, stretches, lambda: progress("Rendering", next(done), pictures))


async def _draw_video(
    devtools: DevTools, script: Script, spec: Spec, draft: Path, stretches: Sequence[Stretch], count: Callable[[], None]
) -> None:
    from doomclock.adapters.outbound.render.prores import Encoder, Movie  # PyAV is optional.

    media = draft / timelines.MEDIA

    async def work(share: Sequence[Stretch], single: Movie | None) -> None:
        """Every tab plays the whole script, and draws only its share of the stretches."""
        async with opened(devtools, spec, script) as page:
            tab = _Tab(page, Encoder(spec.size), script.fps, count)
            for stretch in share:
                if single:
                    await tab.clip(stretch, single)
                elif stretch.still:
                    await tab.still(stretch, media / stretch.file_name)
                else:
                    with Movie(media / stretch.file_name, spec.size, script.fps) as movie:
                        await tab.clip(stretch, movie)

    with ExitStack() as stack:
        single = stack.enter_context(Movie(draft, spec.size, script.fps)) if spec.format == "mov" else None
        if not single:
            media.mkdir(parents=True)
            timelines.write(draft, spec, script, stretches)
        try:
            async with asyncio.TaskGroup() as group:
                for share in dealt(stretches):
                    group.create_task(work(share, single))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


@dataclass
class _Tab:
    page: Page
    encoder: "Encoder"
    fps: Fraction
    count: Callable[[], None]

    async def still(self, stretch: Stretch, path: Path) -> None:
        picture = await self.page.whole(time_of(stretch.start, self.fps))
        path.write_bytes(picture.png)  # noqa: ASYNC240  A thread could still be writing after a cancellation.
        self.count()

    async def clip(self, stretch: Stretch, movie: "Movie") -> None:
        for frames in stretch.holds():
            time = time_of(frames.start, self.fps)
            patches = [await self.page.whole(time)] if frames.start == stretch.start else await self.page.patches(time)
            movie.add(frames, await asyncio.to_thread(self.encoder.encode, patches))
            self.count()
