"""The small things that a view gives."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from doomclock.domain.kernel.messages import Command


class Meter(NamedTuple):
    """`text` is a word that is shown in place of the number."""

    label: str
    value: int
    most: int | None = None
    least: int = 0
    text: str | None = None


class Button(NamedTuple):
    """`group` is empty for the presses that a GM makes all night, and names the drawer for the others."""

    label: str
    command: Command
    group: str = ""


class Asking(Button):
    """A button whose command still lacks a value, so that it opens that command's form."""


class Prompt(NamedTuple):
    """A panel on a seat in which the player types a name, which fills the `field` of each button's command.

    If the name makes no difference to what they would do, they are `tried`.
    """

    title: str
    kind: str
    field: str
    buttons: tuple[Button, ...]
    tried: bool = False


class Item(Struct, frozen=True, omit_defaults=True):
    """`tag` says in a word or two what sort of thing it is. One that is `secret` has not been on air."""

    text: str
    tag: str = ""
    secret: bool = False


class Listing(Struct, frozen=True):
    """Things in force or still to come, such as traits or stages, under a heading."""

    title: str
    items: tuple[Item, ...]


class Flow(NamedTuple):
    """A line of a pool's ledger. Only `overridden` can be negative."""

    pool: str
    column: Literal["start", "earned", "spent", "lost", "overridden", "emptied"]
    points: int


class Override(NamedTuple):
    """A number that the GM changed by hand, where a rule or the dice would otherwise have decided it."""

    what: str
    change: int


Weight = Literal["night", "act", "headline", "turn", "start", "minor"]
WEIGHTIEST_FIRST: tuple[Weight, ...] = get_args(Weight)


class Mark(Struct, frozen=True, gc=False):
    """What makes an event stand out in a story.

    A `night` or an `act` heads a part of it, and a `turn` is a turning point. A `start` is a new countdown, and a
    `headline` one that the story is about. What is `minor` is worth finding in a video, and no chapter.
    """

    kind: Weight
    title: str
    tone: str = "plain"
