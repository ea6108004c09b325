"""The files that lay a folder's clips and stills end to end in an editor: OpenTimelineIO, FCP7 XML and FCPXML."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import msgspec

from doomclock.adapters.outbound.exports.text import one_line
from doomclock.adapters.outbound.render.script import Script
from doomclock.adapters.outbound.render.spec import Spec
from doomclock.adapters.outbound.render.stretches import Stretch

MEDIA = "media"
_OTIO, *_XML = NAMES = ("overlay.otio", "overlay.xml", "overlay.fcpxml")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write(draft: Path, spec: Spec, script: Script, stretches: Sequence[Stretch]) -> None:
    """They are written in the `draft`, and name the media where those will be."""
    media = (spec.output.resolve() / MEDIA).as_uri()
    first = script.timeline_start * round(script.fps)  # A second of timecode is a whole number of frames.
    (draft / _OTIO).write_bytes(msgspec.json.format(msgspec.json.encode(_otio(script, stretches, first, media))))
    values = {"title": one_line(script.title), "fps": script.fps, "size": spec.size, "first": first, "media": media}
    for name in _XML:
        text = _TEMPLATES.get_template(name).render(values, stretches=stretches, timecode=script.timeline_start)
        (draft / name).write_text(text, "utf-8")


def _otio(script: Script, stretches: Sequence[Stretch], first: int, media: str) -> object:
    def node(schema: str, **fields: object) -> object:
        return {"OTIO_SCHEMA": schema, **fields}

    def time(frames: int) -> object:
        return node("RationalTime.1", rate=float(script.fps), value=float(frames))

    def clip(stretch: Stretch) -> object:
        whole = node("TimeRange.1", start_time=time(0), duration=time(stretch.frames))
        file = node("ExternalReference.1", target_url=f"{media}/{stretch.file_name}", available_range=whole)
        return node("Clip.1", name=stretch.file_name, source_range=whole, media_reference=file)

    track = node("Track.1", name="Overlay", kind="Video", children=[clip(each) for each in stretches])
    return node(
        "Timeline.1", name=script.title, global_start_time=time(first), tracks=node("Stack.1", children=[track])
    )
