"""ProRes 4444 in a QuickTime file, by way of PyAV."""

import io
import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
from av.video.reformatter import VideoReformatter

from doomclock.adapters.outbound.render.page import Patch
from doomclock.adapters.outbound.render.spec import MOVIE_COMMENT, Size

_PIXELS = "yuva444p10le"
_BYTES_A_SAMPLE = 2
_BT709, _VIDEO_RANGE = 1, 1
_QUANTISER = 12  # A fixed one spares the encoder its search, and keeps small print sharp at a fifth of the usual size.
_OPTIONS = {"profile": "4444", "alpha_bits": "8", "quant_mat": "hq", "global_quality": str(_QUANTISER * 118)}
_PATH_TO_THE_TABLES = (b"moov", b"trak", b"mdia", b"minf", b"stbl")


class Encoder:
    """Keeps the last picture, so that only what has changed is decoded and converted again."""

    def __init__(self, size: Size) -> None:
        self._picture = av.VideoFrame(*size, _PIXELS)
        _tag_colours(self._picture)
        self._png = av.CodecContext.create("png", "r")
        self._reformatter = VideoReformatter()
        self._prores = av.CodecContext.create("prores_ks", "w")
        _configure(self._prores, size)
        self._prores.time_base = Fraction(1)

    def encode(self, patches: Iterable[Patch]) -> bytes:
        for patch in patches:
            self._paste(patch)
        (packet,) = self._prores.encode(self._picture)
        return bytes(packet)

    def _paste(self, patch: Patch) -> None:
        packet = av.Packet(patch.png)
        packet.is_keyframe = True  # Or the decoder adds it to the one before.
        (decoded,) = self._png.decode(packet)
        part = self._reformatter.reformat(decoded, format=_PIXELS, dst_colorspace=_BT709, dst_color_range=_VIDEO_RANGE)
        width = part.width * _BYTES_A_SAMPLE
        for source, target in zip(part.planes, self._picture.planes, strict=True):
            read, write = memoryview(source), memoryview(target)
            starts = range(patch.y * target.line_size + patch.x * _BYTES_A_SAMPLE, len(write), target.line_size)
            for at, to in zip(range(0, part.height * source.line_size, source.line_size), starts, strict=False):
                write[to : to + width] = read[at : at + width]


class Movie:
    """A file at a constant frame rate, in which a picture is stored once however many frames it fills.

    A QuickTime file's tables give each frame's place in the file, so many frames can share one place, and the pictures
    can be added in any order. FFmpeg writes the file with an entry for each picture, and the tables are then replaced.
    """

    def __init__(self, path: Path, size: Size, fps: Fraction) -> None:
        self._path, self._fps = path, fps
        self._ticks = fps.denominator if fps.denominator > 1 else 100  # Of the file's clock, in a frame.
        scale = str(fps * self._ticks)
        self._file = av.open(str(path), "w", "mov", options={"video_track_timescale": scale, "movie_timescale": scale})
        self._file.metadata["comment"] = MOVIE_COMMENT
        self._stream = self._file.add_stream("prores_ks", fps)
        _configure(self._stream.codec_context, size)
        self._pictures: list[tuple[range, int, int]] = []  # Its frames, its place among the pictures, and its size.
        self._frames = self._bytes = 0

    def add(self, frames: range, picture: bytes) -> None:
        packet = av.Packet(picture)
        packet.stream, packet.time_base, packet.is_keyframe = self._stream, 1 / self._fps, True
        packet.pts = packet.dts = self._frames
        packet.duration = len(frames)
        self._file.mux(packet)
        self._pictures.append((frames, self._bytes, len(picture)))
        self._frames += len(frames)
        self._bytes += len(picture)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._file.close()
        if error:
            return
        with self._path.open("r+b") as file:
            start = list(_boxes(file))[-1][1]  # FFmpeg puts `moov` last.
            file.seek(start - 8)
            index = self._with_new_tables(file.read(), _PATH_TO_THE_TABLES)
            file.seek(start - 8)
            file.write(index)
            file.truncate()

    def _with_new_tables(self, content: bytes, path: tuple[bytes, ...]) -> bytes:
        boxes = [(kind, content[start:end]) for kind, start, end in _boxes(io.BytesIO(content))]
        if path:
            boxes = [(kind, self._with_new_tables(body, path[1:]) if kind == path[0] else body) for kind, body in boxes]
        else:
            boxes = self._tables(dict(boxes))
        return b"".join(struct.pack(">I4s", 8 + len(body), kind) + body for kind, body in boxes)

    def _tables(self, old: dict[bytes, bytes]) -> list[tuple[bytes, bytes]]:
        """Every frame lasts as long, and is a chunk of its own. Each table begins with a version and flags of 0."""
        first = int.from_bytes(old[b"co64"][8:16] if b"co64" in old else old[b"stco"][8:12])
        pictures = sorted(self._pictures, key=lambda each: each[0].start)
        sizes = b"".join(struct.pack(">I", size) * len(frames) for frames, _, size in pictures)
        places = b"".join(struct.pack(">Q", first + place) * len(frames) for frames, place, _ in pictures)
        return [
            (b"stsd", old[b"stsd"]),
            (b"stts", struct.pack(">4I", 0, 1, self._frames, self._ticks)),
            (b"stsc", struct.pack(">5I", 0, 1, 1, 1, 1)),
            (b"stsz", struct.pack(">3I", 0, 0, self._frames) + sizes),
            (b"co64", struct.pack(">2I", 0, self._frames) + places),
        ]


def _boxes(file: io.BufferedIOBase) -> Iterator[tuple[bytes, int, int]]:
    """The kind of each box at one level of a QuickTime file, and where its content starts and ends."""
    while header := file.read(8):
        start = file.tell() - 8
        size, kind = struct.unpack(">I4s", header)
        end = start + (int.from_bytes(file.read(8)) if size == 1 else size)
        yield kind, file.tell(), end
        file.seek(end)


def _configure(codec: Any, size: Size) -> None:
    codec.width, codec.height, codec.pix_fmt, codec.thread_count = *size, _PIXELS, 1
    codec.options = dict(_OPTIONS)
    _tag_colours(codec)


def _tag_colours(tagged: Any) -> None:
    tagged.colorspace = tagged.color_primaries = tagged.color_trc = _BT709
    tagged.color_range = _VIDEO_RANGE
