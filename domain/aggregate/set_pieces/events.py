"""What happens to set pieces. None of it is public."""

from doomclock.domain.kernel.fields import Wording
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.refusal import Code
from doomclock.domain.shared.corrections import Written


class Prepared(Event, frozen=True, tag="prepared"):
    """`credit` is who the command will be played by. `origin` tells the dice of what it starts from any others."""

    piece: str
    command: Written
    credit: str | None = None
    replacing: int | None = None
    origin: int = 0


class Arranged(Event, frozen=True, tag="arranged"):
    """`order` is the numbers that the piece's commands had, and `removed` those of the ones that it loses."""

    piece: str
    order: tuple[int, ...]
    removed: tuple[int, ...]


class Linked(Event, frozen=True, tag="linked"):
    countdown: str
    what: str
    piece: str


class Unlinked(Event, frozen=True, tag="unlinked"):
    countdown: str
    what: str
    piece: str


class Relinked(Event, frozen=True, tag="relinked"):
    """The links of the name `was` now belong to `countdown`, and so do the prepared `commands` if that is true."""

    countdown: str
    was: str
    commands: bool


class Discarded(Event, frozen=True, tag="discarded"):
    piece: str


class PieceBegun(Event, frozen=True, tag="piece_begun"):
    """The piece's events follow. `cause` is the countdown or the piece that set it off, if one did."""

    piece: str
    cause: str | None = None


class PieceRefused(Event, frozen=True, tag="piece_refused"):
    """A piece that was set off could not be played. Its cause stands all the same."""

    piece: str
    cause: str | None
    code: Code
    message: Wording[str]


class Credited(Event, frozen=True, tag="credited"):
    """The events that follow in this record are by `credit`, whoever played the record's own command."""

    credit: str | None


class Cued(Event, frozen=True, tag="cued"):
    label: str


PieceEvent = (
    Prepared | Arranged | Linked | Unlinked | Relinked | Discarded | PieceBegun | PieceRefused | Credited | Cued
)
