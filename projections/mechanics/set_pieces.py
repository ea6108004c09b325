"""Set pieces, as the GM is shown and told them. Nothing here is public."""

from typing import NotRequired, TypedDict

from msgspec.structs import fields

from doomclock.domain.aggregate import set_pieces
from doomclock.domain.kernel.countdown import ENDS
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.log.record import read_command
from doomclock.domain.shared.corrections import Written
from doomclock.projections.presentation.elements import Button
from doomclock.projections.presentation.phrases import because, stop
from doomclock.projections.presentation.view import PartView


class ShownLink(TypedDict):
    """`dead` says why it cannot fire as the table stands, and is absent if it can."""

    name: str
    what: str
    dead: NotRequired[str]


class ShownPiece(TypedDict):
    name: str
    commands: list[Written]
    links: list[ShownLink]


def tell(event: set_pieces.PieceEvent, _: str | None) -> str:
    match event:
        case set_pieces.Prepared(replacing=None):
            return f"The set piece {event.piece} gains a command: `{_line(event)}`."
        case set_pieces.Prepared():
            return f"Command {event.replacing} of the set piece {event.piece} becomes `{_line(event)}`."
        case set_pieces.Arranged(removed=()):
            return f"The commands of the set piece {event.piece} are put in the order {listed(event.order)}."
        case set_pieces.Arranged():
            return f"The set piece {event.piece} loses command{'s' * (len(event.removed) > 1)} {listed(event.removed)}."
        case set_pieces.Linked():
            return stop(f"The set piece {event.piece} will begin when {event.countdown} {gets_to(event.what)}")
        case set_pieces.Unlinked():
            return stop(f"The set piece {event.piece} will not begin when {event.countdown} {gets_to(event.what)}")
        case set_pieces.Relinked():
            return "The set pieces follow it."
        case set_pieces.Discarded():
            return f"The set piece {event.piece} is discarded."
        case set_pieces.PieceBegun(cause=None):
            return f"The set piece {event.piece} begins."
        case set_pieces.PieceBegun():
            return stop(f"{event.cause} sets off {event.piece}")
        case set_pieces.PieceRefused():
            return f"{event.cause} sets off {event.piece}, which could not be played. {event.message}"
        case set_pieces.Credited():
            return ""
        case set_pieces.Cued():
            return because("Cue", event.label)


def gets_to(what: str) -> str:
    return "ends" if what == ENDS else f"gets to {what}"


def _line(prepared: set_pieces.Prepared) -> str:
    """The command as it could be typed: what it needs in order, and the rest by name."""
    command = read_command(prepared.command)
    words = [command.verb(), *(_word(prepared.command[each.name]) for each in fields(command) if each.required)]
    for each in fields(command):
        if not each.required and (value := getattr(command, each.name)) != each.default:
            words.append(each.name if value is True else f"{each.name}={_word(prepared.command[each.name], ',')}")
    return " ".join([*words, f"by={_word(prepared.credit)}"] if prepared.credit else words)


def _word(value: object, between: str = " ") -> str:
    if isinstance(value, dict):
        return "…"
    if isinstance(value, list):
        return between.join(map(_word, value))
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) and not value.isalnum() else str(value)


def show(pieces: set_pieces.SetPieces) -> list[ShownPiece]:
    return [
        {
            "name": name,
            "commands": [{**each.command, "by": each.credit} if each.credit else each.command for each in prepared],
            "links": [{"name": link.countdown, "what": link.what} for link in pieces.links if link.piece == name],
        }
        for name, prepared in pieces.pieces.items()
    ]


def with_dead_links(pieces: list[ShownPiece], table: TableState) -> list[ShownPiece]:
    def checked(link: ShownLink, piece: str) -> ShownLink:
        why = set_pieces.why_dead(table, set_pieces.Link(link["name"], link["what"], piece))
        return {**link, "dead": why} if why else link

    return [{**piece, "links": [checked(link, piece["name"]) for link in piece["links"]]} for piece in pieces]


def describe(pieces: list[ShownPiece]) -> tuple[str, ...]:
    return (f"Set pieces: {', '.join(piece['name'] for piece in pieces)}",) if pieces else ()


VIEW = PartView(
    mechanic=set_pieces.SET_PIECES,
    key="prepared",
    title="Set pieces",
    place=90,
    shape=list[ShownPiece],
    show=show,
    on_table=with_dead_links,
    tell=tell,
    describe=describe,
    buttons=lambda table: (Button(name, set_pieces.Begin(name)) for name in table.part(set_pieces.SetPieces).pieces),
)
