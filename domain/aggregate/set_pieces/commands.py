"""The commands that make, link and begin set pieces."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Raw
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces.state import SetPieces
from doomclock.domain.aggregate.set_pieces.written import STARTS, following, keys_naming, verb_of
from doomclock.domain.kernel.countdown import AboutCountdown
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.names import among
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import Staged
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Line, Name, PrivateText
from doomclock.domain.shared.corrections import HistoryCommand, Written
from doomclock.domain.shared.night import EndSession, StartSession

MAX_PIECES = 100
MAX_COMMANDS = 100
MAX_LINKS = 200


def _pieces(table: TableState, given: Mapping[str, Any]) -> Iterable[str]:
    return table.part(SetPieces).pieces


def _stage_labels(table: TableState, given: Mapping[str, Any]) -> Iterable[str]:
    countdown = table.look_for(given.get("name", ""))
    return (stage.label for stage in countdown.stages) if isinstance(countdown, Staged) else ()


PieceName = Annotated[Name, among(_pieces)]
Milestone = Annotated[Name, among(_stage_labels)]
Place = Annotated[int, Meta(ge=1, le=MAX_COMMANDS)]


class Prepare(Command, frozen=True, tag="prepare"):
    """Add a command to a set piece, to be played later. Nothing about it is public until then.

    With `replacing`, it takes the place of the piece's command of that number.

    Example: prepare Ambush clock Guards 4
    """

    piece: PieceName
    command: Line
    replacing: Annotated[Place | None, Meta(extra={"keyed": True})] = None

    def __post_init__(self) -> None:
        if (verb := verb_of(self.written())) in NOT_IN_A_PIECE:
            raise Refused("bad_command", f"A set piece cannot hold `{verb}`: play that yourself, when the time comes.")

    def written(self) -> Written:
        return msgspec.json.decode(self.command, type=dict)

    def following(self, was: str, now: str) -> Self:
        written = self.written()
        if verb_of(written) in STARTS or not keys_naming(written, was):
            return self
        return replace(self, command=Raw(msgspec.json.encode(following(written, was, now))))


class Arrange(Command, frozen=True, tag="arrange"):
    """Put a set piece's commands in another order, by their numbers. One that is not listed is taken out.

    Example: arrange Ambush 2 1
    """

    piece: PieceName
    order: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_COMMANDS)]

    def __post_init__(self) -> None:
        if len(set(self.order)) < len(self.order):
            raise Refused("bad_command", "Give each command's number at most once.")


class Begin(Command, frozen=True, tag="begin"):
    """Play a set piece: all of its commands as one record, or none. The piece stays, for another time.

    Example: begin Ambush
    """

    piece: PieceName


class When(AboutCountdown, frozen=True, tag="when"):
    """Begin a set piece each time that a countdown gets somewhere: `ends`, a status, or a stage's label.

    A halt or a stabilising is not `ends`, and a loop's firing is.

    Example: when Alarm ends Ambush
    """

    what: Milestone
    piece: PieceName


class Unlink(AboutCountdown, frozen=True, tag="unlink"):
    """Forget a link that `when` made. The set piece stays.

    Example: unlink Alarm ends Ambush
    """

    what: Milestone
    piece: PieceName


class Discard(Command, frozen=True, tag="discard"):
    """Forget a set piece and its links. A piece that does not exist is no mistake.

    Example: discard Ambush
    """

    piece: PieceName


class Cue(Command, frozen=True, tag="cue"):
    """Send a signal to OBS, lights or bots. The audience is not told, and it is never sent again.

    Example: cue Battle map
    """

    label: PrivateText


PieceCommand = Prepare | Arrange | Begin | When | Unlink | Discard | Cue

NOT_IN_A_PIECE = {each.verb() for each in (*members(HistoryCommand), StartSession, EndSession, Prepare, Arrange)}
