"""Logs with chosen times, renders of them, and the pictures that come out."""

import asyncio
import io
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from urllib.parse import urlsplit
from urllib.request import url2pathname

import av
import opentimelineio as otio
from PIL import Image, ImageChops

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from tests.support.processes import cli

START = datetime(2026, 3, 6, 20, tzinfo=UTC)
CODEC_NOISE = 12


def at(second):
    return (START + timedelta(seconds=second)).isoformat()


def timed(moves):
    """The log of some (second, line) pairs."""

    async def run():
        store, now = MemoryStore(), START
        service = Service(store, clock=lambda: now, secrets=lambda: "5e" * 32)
        for second, line in moves:
            now = START + timedelta(seconds=second)
            reply = await reply_to(service, "main", line, GM)
            assert reply["ok"], (line, reply)
        return await store.read("main", 0, 10**9)

    with ThreadPoolExecutor(1) as elsewhere:  # Playwright may have a loop running on this thread.
        return elsewhere.submit(asyncio.run, run()).result()


def saved_night(path, moves):
    path.write_bytes(b"".join(line + b"\n" for line in timed(moves)))
    return path


def png_of(size, colour):
    Image.new("RGBA", size, colour).save(out := io.BytesIO(), "png")
    return out.getvalue()


def packets(movie):
    """Each frame as it is stored, with its time in seconds."""
    with av.open(str(movie)) as file:
        return [(packet.pts * packet.time_base, bytes(packet)) for packet in file.demux() if packet.size]


def ffmpeg(*arguments):
    return subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], capture_output=True, check=True).stdout


def laid_over(colour, movie, size, fps, frames):
    """A list of a movie's frames, or the range of them all, as ffmpeg lays it over a video of one colour."""
    chosen = 1 if isinstance(frames, range) else "+".join(f"eq(n,{frame})" for frame in frames)
    graph = (
        f"color={colour}:{size[0]}x{size[1]}:{fps},format=rgb24[video];[0]format=rgba[overlay];"
        f"[video][overlay]overlay=format=rgb:shortest=1,select='{chosen}',format=rgb24"
    )
    raw = io.BytesIO(ffmpeg("-i", movie, "-filter_complex", graph, "-fps_mode", "passthrough", "-f", "rawvideo", "-"))
    return {frame: Image.frombytes("RGB", size, raw.read(3 * size[0] * size[1])) for frame in sorted(frames)}


def over(colour, png):
    picture = Image.open(png).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, colour), picture).convert("RGB")


def difference(one, other, blur=4):
    """The most that two pictures differ by, out of 255, in any square of `blur` pixels."""
    return max(most for _, most in ImageChops.difference(one.reduce(blur), other.reduce(blur)).getextrema())


def check_a_render(folder, fps, size):
    """Renders a short night as a movie, as a folder and as pictures, and compares them."""
    rate = Fraction(30000, 1001) if fps == "29.97" else Fraction(fps)
    moves = [(-5, "clock Alarm 4 filled=1 colour=#20c040"), (3, "fear start 2"), (103.01, "tick Alarm 2")]
    log = saved_night(folder / "night.jsonl", moves)
    look = ("--size", f"{size[0]}x{size[1]}", "--options", "show=countdowns")
    timing = ("--start", at(0), "--pause", f"{at(1)}/{at(101)}", "--offset", 2, "--end", at(107), "--fps", fps)
    for output, more in (("a.mov", timing), ("clips", timing), ("before.png", ("--at", 1)), ("after.png", ())):
        done = cli("render", log, "-o", folder / output, *look, *more)
        assert done.returncode == 0, done.stderr

    frames = packets(folder / "a.mov")
    assert [time * rate for time, _ in frames] == list(range(math.ceil(9 * rate)))
    opens, ticks, last = math.ceil(2 * rate), math.ceil(Fraction("5.01") * rate), len(frames) - 1
    for colour in ("white", "blue"):
        seen = laid_over(colour, folder / "a.mov", size, rate, [opens - 1, opens, ticks - 1, ticks, last])
        before, after = (over(colour, folder / name) for name in ("before.png", "after.png"))
        assert difference(seen[opens - 1], Image.new("RGB", size, colour), blur=1) == 0
        assert max(difference(seen[opens], before), difference(seen[ticks - 1], before)) < CODEC_NOISE
        assert difference(seen[ticks], before) > 5 * CODEC_NOISE
        assert difference(seen[last], after) < CODEC_NOISE

    timeline = otio.adapters.read_from_file(str(folder / "clips" / "overlay.otio"))
    assert round(timeline.duration().value) == len(frames)
    for clip in timeline.find_clips():
        file, place = url2pathname(urlsplit(clip.media_reference.target_url).path), clip.range_in_parent()
        start, stop = round(place.start_time.value), round(place.end_time_exclusive().value)
        if file.endswith(".mov"):
            assert [picture for _, picture in packets(file)] == [picture for _, picture in frames[start:stop]]
        else:
            seen = laid_over("blue", folder / "a.mov", size, rate, [start, stop - 1])
            assert max(difference(each, over("blue", file)) for each in seen.values()) < CODEC_NOISE
