"""The commands that make, link and begin set pieces."""

from typing import Annotated, Self

import msgspec
from msgspec import Meta, Raw
from msgspec.structs import replace

from doomclock.domain.aggregate.rulebook import KINDS
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, AboutCountdown
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import Line, Name, PrivateText, name_key
from doomclock.domain.shared.corrections import HistoryCommand, Written
from doomclock.domain.shared.night import EndSession, StartSession

MAX_PIECES = 100
MAX_COMMANDS = 100
MAX_LINKS = 200

Place = Annotated[int, Meta(ge=1, le=MAX_COMMANDS)]


class Prepare(Command, frozen=True, tag="prepare"):
    """Add a command to a set piece, to be played later. Nothing about it is public until then.

    With `replacing`, it takes the place of the piece's command of that number.

    Example: prepare Ambush clock Guards 4
    """

    piece: Name
    command: Line
    replacing: Annotated[Place | None, Meta(extra={"keyed": True})] = None

    def __post_init__(self) -> None:
        if (verb := verb_of(self.written())) in NOT_IN_A_PIECE:
            raise Refused("bad_command", f"A set piece cannot hold `{verb}`: play that yourself, when the time comes.")

    def written(self) -> Written:
        return msgspec.json.decode(self.command, type=dict)

    def following(self, was: str, now: str) -> Self:
        written = self.written()
        if verb_of(written) in STARTS or not is_about(written, was):
            return self
        return replace(self, command=Raw(msgspec.json.encode({**written, "name": now})))


class Arrange(Command, frozen=True, tag="arrange"):
    """Put a set piece's commands in another order, by their numbers. One that is not listed is taken out.

    Example: arrange Ambush 2 1
    """

    piece: Name
    order: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_COMMANDS)]

    def __post_init__(self) -> None:
        if len(set(self.order)) < len(self.order):
            raise Refused("bad_command", "Give each command's number at most once.")


class Begin(Command, frozen=True, tag="begin"):
    """Play a set piece: all of its commands as one record, or none. The piece stays, for another time.

    Example: begin Ambush
    """

    piece: Name


class When(AboutCountdown, frozen=True, tag="when"):
    """Begin a set piece each time that a countdown gets somewhere: `ends`, a status, or a stage's label.

    A halt or a stabilising is not `ends`, and a loop's firing is.

    Example: when Alarm ends Ambush
    """

    what: Name
    piece: Name


class Unlink(AboutCountdown, frozen=True, tag="unlink"):
    """Forget a link that `when` made. The set piece stays.

    Example: unlink Alarm ends Ambush
    """

    what: Name
    piece: Name


class Discard(Command, frozen=True, tag="discard"):
    """Forget a set piece and its links. A piece that does not exist is no mistake.

    Example: discard Ambush
    """

    piece: Name


class Cue(Command, frozen=True, tag="cue"):
    """Send a signal to OBS, lights or bots. The audience is not told, and it is never sent again.

    Example: cue Battle map
    """

    label: PrivateText


PieceCommand = Prepare | Arrange | Begin | When | Unlink | Discard | Cue

NOT_IN_A_PIECE = {each.verb() for each in (*members(HistoryCommand), StartSession, EndSession, Prepare, Arrange)}
STARTS = {kind.starter.verb(): kind for kind in KINDS.values()}
_MOVES = (*ALWAYS_LEGAL, *(move for kind in KINDS.values() for move in kind.lifecycle.commands))
_ABOUT_A_COUNTDOWN = {When.verb(), Unlink.verb(), *(move.verb() for move in _MOVES if issubclass(move, AboutCountdown))}


def verb_of(written: Written) -> str:
    return str(written.get("do")).replace("_", " ")


def is_about(written: Written, countdown: str) -> bool:
    """True if the command starts or names that countdown."""
    verb = verb_of(written)
    return (verb in STARTS or verb in _ABOUT_A_COUNTDOWN) and name_key(written["name"]) == name_key(countdown)
