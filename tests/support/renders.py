"""Logs with chosen times, renders of them, and the pictures that come out."""

import asyncio
import io
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import av
from PIL import Image, ImageChops

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM

START = datetime(2026, 3, 6, 20, tzinfo=UTC)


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


def packets(movie):
    """Each frame as it is stored, with its time in seconds."""
    with av.open(str(movie)) as file:
        return [(packet.pts * packet.time_base, bytes(packet)) for packet in file.demux() if packet.size]


def ffmpeg(*arguments):
    return subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], capture_output=True, check=True).stdout


def laid_over(colour, movie, size, fps, frames):
    """Some frames of a movie, as the system's ffmpeg lays it over a video of one colour."""
    chosen = "+".join(f"eq(n,{frame})" for frame in frames)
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
