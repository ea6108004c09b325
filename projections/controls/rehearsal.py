"""Whether a set piece that rolls dice would be refused however they fall."""

from doomclock.domain.aggregate.set_pieces import SetPieces
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import AboutCountdown, Rename, Start, Sweep
from doomclock.domain.kernel.dice import WouldRoll
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.record import read_command


def certain_refusal(table: TableState, piece: str) -> str:
    """The refusal that no roll can avert, or "". Commands about a countdown that dice have moved are skipped."""
    pieces = table.part(SetPieces)
    unknown: set[str] = set()
    for place, prepared in enumerate(pieces.pieces[pieces.find(piece)], 1):
        command = read_command(prepared.command)
        names = set(map(name_key, _countdowns_of(table, command)))
        if names & unknown or (unknown and isinstance(command, Sweep)):
            unknown |= names
            continue
        try:
            table = fold(table, decide(table, command, PREVIEW))
        except WouldRoll:
            unknown |= names
        except Refused as refusal:
            return f'Command {place} of "{pieces.find(piece)}": {refusal}'
    return ""


def _countdowns_of(table: TableState, command: Command) -> list[str]:
    match command:
        case Rename():
            return [command.name, command.new]
        case Start() | AboutCountdown():
            return [command.name]
        case Sweep():
            return [name for name, countdown in table.countdowns.items() if command.reaches(countdown)]
    return []
