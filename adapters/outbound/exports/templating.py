"""The Jinja environment of the recaps' templates, with the filters that keep users' text as text."""

import colorsys
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from doomclock.adapters.outbound.exports.text import one_line
from doomclock.domain.kernel.details import COLOURS
from doomclock.projections.recap.cards import gauge, reading

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_CODE = re.compile("#[0-9a-f]{6}")
_LEAST_LIGHTNESS = 0.65  # The page is dark.


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def css_colour(colour: str | None) -> str | None:
    if colour in COLOURS:
        return f"var(--colour-{colour})"
    if not (colour and _CODE.fullmatch(colour)):
        return None
    hue, lightness, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(colour[1:])))
    lit = colorsys.hls_to_rgb(hue, max(lightness, _LEAST_LIGHTNESS), saturation)
    return "#" + bytes(round(part * 255) for part in lit).hex()


def coloured(frame: dict[str, list[dict[str, str | None]]]) -> object:
    """A frame whose cards' colours are CSS."""
    cards = [card | {"colour": css_colour(card["colour"])} for card in frame.get("cards", ())]
    return frame | {"cards": cards} if cards else frame


TEMPLATES = Environment(
    loader=PackageLoader("doomclock.adapters.outbound.exports"),
    autoescape=lambda name: bool(name and name.endswith(".html")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
TEMPLATES.filters.update(as_text=markdown_text, gauge=gauge, reading=reading, css_colour=css_colour, coloured=coloured)
_PALETTE = files("doomclock.adapters.web") / "static/shared/colours.css"
TEMPLATES.globals["palette"] = Markup(_PALETTE.read_text("utf-8"))
