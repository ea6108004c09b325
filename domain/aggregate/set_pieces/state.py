"""The set pieces and links that a table keeps."""

from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces.commands import is_about
from doomclock.domain.aggregate.set_pieces.events import (
    Arranged,
    Credited,
    Cued,
    Discarded,
    Linked,
    PieceBegun,
    PieceEvent,
    PieceRefused,
    Prepared,
    Relinked,
    Unlinked,
)
from doomclock.domain.kernel.fields import GmOnly
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.state import TablePart
from doomclock.domain.kernel.values import name_key
from doomclock.domain.shared.corrections import Written


class Link(Struct, frozen=True, gc=False):
    """It belongs to the name, so it serves the next countdown of that name too."""

    countdown: str
    what: str
    piece: str


class SetPieces(TablePart, frozen=True, tag="set_pieces"):
    """`pieces` is by name, and `links` is in the order in which they were made."""

    pieces: GmOnly[dict[str, tuple[Prepared, ...]]] = field(default_factory=dict)
    links: GmOnly[tuple[Link, ...]] = ()

    def look_for(self, piece: str) -> str | None:
        return next((name for name in self.pieces if name_key(name) == name_key(piece)), None)

    def find(self, piece: str) -> str:
        if name := self.look_for(piece):
            return name
        hint = did_you_mean(piece, self.pieces) or " Give it a command first, with `prepare`."
        raise Refused("unknown_name", f'No set piece is called "{piece}".{hint}')

    def links_of(self, countdown: str) -> list[Link]:
        return [link for link in self.links if name_key(link.countdown) == name_key(countdown)]

    def commands_about(self, countdown: str) -> Iterator[Written]:
        return (each.command for piece in self.pieces.values() for each in piece if is_about(each.command, countdown))


def evolve(kept: SetPieces, event: PieceEvent) -> SetPieces:
    match event:
        case Prepared():
            piece = kept.pieces.get(event.piece, ())
            place = event.replacing or len(piece) + 1
            return replace(kept, pieces={**kept.pieces, event.piece: (*piece[: place - 1], event, *piece[place:])})
        case Arranged():
            piece = tuple(kept.pieces[event.piece][place - 1] for place in event.order)
            return replace(kept, pieces={**kept.pieces, event.piece: piece})
        case Unlinked():
            gone = Link(event.countdown, event.what, event.piece)
            return replace(kept, links=tuple(link for link in kept.links if link != gone))
        case Linked():
            return replace(
                kept, links=tuple(dict.fromkeys([*kept.links, Link(event.countdown, event.what, event.piece)]))
            )
        case Relinked():
            moved = kept.links_of(event.was)
            links = (replace(link, countdown=event.countdown) if link in moved else link for link in kept.links)
            pieces = {name: tuple(_follow(each, event) for each in piece) for name, piece in kept.pieces.items()}
            return replace(kept, pieces=pieces, links=tuple(dict.fromkeys(links)))
        case Discarded():
            pieces = {name: piece for name, piece in kept.pieces.items() if name != event.piece}
            return replace(kept, pieces=pieces, links=tuple(link for link in kept.links if link.piece != event.piece))
        case PieceBegun() | PieceRefused() | Credited() | Cued():
            return kept


def _follow(prepared: Prepared, event: Relinked) -> Prepared:
    follows = event.commands and is_about(prepared.command, event.was)
    return replace(prepared, command={**prepared.command, "name": event.countdown}) if follows else prepared
