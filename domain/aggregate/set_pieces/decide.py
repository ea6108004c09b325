"""Which event a command about a set piece gives, or why it is refused."""

from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.aggregate.set_pieces.commands import (
    MAX_COMMANDS,
    MAX_LINKS,
    MAX_PIECES,
    Arrange,
    Begin,
    Cue,
    Discard,
    PieceCommand,
    Prepare,
    Unlink,
    When,
)
from doomclock.domain.aggregate.set_pieces.events import (
    Arranged,
    Cued,
    Discarded,
    Linked,
    PieceBegun,
    Prepared,
    Relinked,
    Unlinked,
)
from doomclock.domain.aggregate.set_pieces.state import Link, SetPieces
from doomclock.domain.aggregate.set_pieces.written import STARTS, keys_naming, verb_of
from doomclock.domain.kernel.countdown import ENDS, Renamed
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Staged
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed, name_key


def decide(table: TableState, command: PieceCommand) -> Events:
    stored = table.part(SetPieces)
    match command:
        case Prepare():
            return (_prepare(stored, command),)
        case Arrange():
            return (_arrange(stored, command),)
        case Begin():
            return (PieceBegun(stored.find(command.piece)),)
        case When():
            return (_link(table, stored, command),)
        case Unlink():
            return (_unlink(stored, command),)
        case Discard():
            return (Discarded(stored.look_for(command.piece) or command.piece),)
        case Cue():
            return (Cued(command.label),)


def relink(stored: SetPieces, renamed: Renamed) -> Relinked | None:
    """Links follow a countdown to its new name. So do prepared commands, unless a piece starts the old name anew."""
    prepared = (each.command for piece in stored.pieces.values() for each in piece)
    verbs = {verb_of(each) for each in prepared if keys_naming(each, renamed.was)}
    commands = bool(verbs) and verbs.isdisjoint(STARTS)
    return Relinked(renamed.name, renamed.was, commands) if commands or stored.links_of(renamed.was) else None


def why_dead(table: TableState, link: Link) -> str | None:
    """Why a link cannot fire as the table stands, or None if it can."""
    countdown = table.look_for(link.countdown)
    running = countdown is not None and not countdown.ended
    if running and link.what == ENDS:
        return None
    if not running and not any(
        verb_of(each) in STARTS for each in table.part(SetPieces).commands_about(link.countdown)
    ):
        return f'"{link.countdown}" {"has ended" if countdown else "is not on the board"}.'
    name, milestones = milestones_of(table, link.countdown, unforeseen=(link.what,))
    return None if name_key(link.what) in map(name_key, milestones) else f'"{name}" has no stage "{link.what}".'


def _prepare(stored: SetPieces, command: Prepare) -> Prepared:
    if place := command.replacing:
        return Prepared(_holding(stored, command.piece, place), command.written(), replacing=place)
    piece = stored.look_for(command.piece)
    if not piece and len(stored.pieces) >= MAX_PIECES:
        raise Refused("too_large", f"A table keeps at most {MAX_PIECES} set pieces: discard one first.")
    if piece and len(stored.pieces[piece]) >= MAX_COMMANDS:
        raise Refused("too_large", f'A set piece holds at most {MAX_COMMANDS} commands, and "{piece}" is full.')
    return Prepared(piece or command.piece, command.written())


def _arrange(stored: SetPieces, command: Arrange) -> Arranged:
    piece, order = _holding(stored, command.piece, max(command.order)), command.order
    return Arranged(piece, order, tuple(n for n in range(1, len(stored.pieces[piece]) + 1) if n not in order))


def _holding(stored: SetPieces, piece: str, place: int) -> str:
    """The piece's own name, if it has a command of that number."""
    piece = stored.find(piece)
    if place > len(stored.pieces[piece]):
        raise Refused("bad_command", f'"{piece}" has no command {place}: its last is {len(stored.pieces[piece])}.')
    return piece


def _unlink(stored: SetPieces, command: Unlink) -> Unlinked:
    piece = stored.find(command.piece)
    for link in stored.links_of(command.name):
        if (name_key(link.what), link.piece) == (name_key(command.what), piece):
            return Unlinked(link.countdown, link.what, piece)
    raise Refused("unknown_name", f'"{piece}" is not linked to `{command.what}` of "{command.name}".')


def _link(table: TableState, stored: SetPieces, command: When) -> Linked:
    name, milestones = milestones_of(table, command.name, unforeseen=(command.what,))
    what = next((each for each in milestones if name_key(each) == name_key(command.what)), None)
    if not what:
        ways = listed((f"`{each}`" for each in dict.fromkeys(milestones)), "or")
        raise Refused("bad_command", f'"{name}" cannot get to "{command.what}". Give {ways}, or set that stage first.')
    if len(stored.links) >= MAX_LINKS:
        raise Refused("too_large", f"A table keeps at most {MAX_LINKS} links: discard a set piece first.")
    return Linked(name, what, stored.find(command.piece))


def milestones_of(table: TableState, name: str, unforeseen: tuple[str, ...] = ()) -> tuple[str, list[str]]:
    """A countdown's name, and all that it can get to: the one on the board, and any that a piece starts."""
    prepared = table.part(SetPieces).commands_about(name)
    starts = [(each["name"], STARTS[verb_of(each)]) for each in prepared if verb_of(each) in STARTS]
    countdown = table.look_for(name) if starts else table.find(name)
    milestones = [ENDS, *(each["label"] for each in prepared if verb_of(each) == SetStage.verb())]
    for _, kind in starts:  # Some kinds' states are not known until they start.
        milestones += unforeseen if kind.lifecycle_for else kind.lifecycle.states
    if countdown:
        milestones += mechanic_of(countdown).lifecycle_of(countdown).states
        milestones += (stage.label for stage in countdown.stages) if isinstance(countdown, Staged) else ()
    return countdown.name if countdown else starts[0][0], milestones
