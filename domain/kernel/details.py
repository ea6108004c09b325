"""The values by which a GM organises countdowns. Each is given as key=value, and an empty one clears what was there."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta

from doomclock.domain.kernel.names import among, countdowns
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import MAX_NAME, MAX_TEXT

COLOURS = ("red", "orange", "amber", "yellow", "lime", "green", "teal", "cyan", "blue", "purple", "pink", "grey")


def groups(table: TableState, given: Mapping[str, Any]) -> Iterable[str]:
    return dict.fromkeys(each.group for each in table.countdowns.values() if each.group)


OptionalName = Annotated[str, Meta(max_length=MAX_NAME, extra={"keyed": True})]
Group = Annotated[OptionalName, among(groups, as_typed=True)]
Neighbour = Annotated[OptionalName, among(countdowns)]
Colour = Annotated[
    str,
    Meta(
        pattern=f"^({'|'.join(COLOURS)}|#[0-9a-f]{{6}})?$",
        description=f"{', '.join(COLOURS)}, or a code such as #3a7bd5",
        extra={"keyed": True, "also": ("color",), "aliases": {"gray": "grey"}},
    ),
]
Memo = Annotated[str, Meta(max_length=MAX_TEXT, extra={"keyed": True, "private": True})]
Pinned = Annotated[bool, Meta(extra={"keyed": True})]
