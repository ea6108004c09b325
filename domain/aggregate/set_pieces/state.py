"""The set pieces and links that a table keeps."""

from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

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
from doomclock.domain.aggregate.set_pieces.written import following, subject_of
from doomclock.domain.kernel.fields import GmOnly
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.stages import StageSet
from doomclock.domain.kernel.state import TablePart, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.shared.corrections import Written


class Link(Struct, frozen=True, gc=False):
    """When a countdown of this name reaches `what`, the piece begins. It outlives the countdown."""

    countdown: str
    what: str
    piece: str


class SetPieces(TablePart, frozen=True, tag="set_pieces", gc=True, dict=True):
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

    def commands_about(self, countdown: str) -> list[Written]:
        return self._by_subject.get(name_key(countdown), [])

    @cached_property
    def _by_subject(self) -> dict[str | None, list[Written]]:
        """An index, because every board asks about every link."""
        index: dict[str | None, list[Written]] = {}
        for prepared in (each for piece in self.pieces.values() for each in piece):
            index.setdefault(subject_of(prepared.command), []).append(prepared.command)
        return index


def evolve(stored: SetPieces, event: PieceEvent) -> SetPieces:
    match event:
        case Prepared():
            piece = stored.pieces.get(event.piece, ())
            place = event.replacing or len(piece) + 1
            return replace(stored, pieces={**stored.pieces, event.piece: (*piece[: place - 1], event, *piece[place:])})
        case Arranged():
            piece = tuple(stored.pieces[event.piece][place - 1] for place in event.order)
            return replace(stored, pieces={**stored.pieces, event.piece: piece})
        case Unlinked():
            gone = Link(event.countdown, event.what, event.piece)
            return replace(stored, links=tuple(link for link in stored.links if link != gone))
        case Linked():
            return replace(
                stored, links=tuple(dict.fromkeys([*stored.links, Link(event.countdown, event.what, event.piece)]))
            )
        case Relinked():
            moved = stored.links_of(event.was)
            links = (replace(link, countdown=event.countdown) if link in moved else link for link in stored.links)
            pieces = {name: tuple(_follow(each, event) for each in piece) for name, piece in stored.pieces.items()}
            return replace(stored, pieces=pieces, links=tuple(dict.fromkeys(links)))
        case Discarded():
            pieces = {name: piece for name, piece in stored.pieces.items() if name != event.piece}
            return replace(
                stored, pieces=pieces, links=tuple(link for link in stored.links if link.piece != event.piece)
            )
        case PieceBegun() | PieceRefused() | Credited() | Cued():
            return stored


def relabelled(table: TableState, event: StageSet) -> TableState:
    """The links to a stage follow it to its new label."""
    pieces = table.part(SetPieces)
    moved = [link for link in pieces.links_of(event.name) if event.was and name_key(link.what) == name_key(event.was)]
    if not moved:
        return table
    links = (replace(link, what=event.label) if link in moved else link for link in pieces.links)
    return table.with_part(replace(pieces, links=tuple(dict.fromkeys(links))))


def _follow(prepared: Prepared, event: Relinked) -> Prepared:
    command = following(prepared.command, event.was, event.countdown)
    return replace(prepared, command=command) if event.commands else prepared
