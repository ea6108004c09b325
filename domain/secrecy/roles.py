"""What each role may do. A command names the least role that may play it, and is the GM's alone until it does."""

from typing import get_args

from doomclock.domain.aggregate import table
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import Principal, Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState

_RANKS: dict[Role, int] = {role: rank for rank, role in enumerate(get_args(Role))}
_MAY: dict[Role, str] = {
    "viewer": "A viewer can only watch.",
    "button": "This seat can press its own buttons, and nothing else.",
    "player": "A player can activate a trait, add dice, play their own cards, and move what they own.",
    "crew": "The crew can move public countdowns and the pools, let time pass and make public notes.",
}


def may(role: Role, command: type[Command]) -> bool:
    return _RANKS[role] >= _RANKS[command.least_role]


def commands_of(role: Role) -> tuple[type[Command], ...]:
    return tuple(command for command in table.COMMANDS if may(role, command))


PLAYER_COMMANDS = commands_of("player")


def forbidden(role: Role) -> Refused:
    """One message for every case, so that it cannot tell a hidden countdown from none."""
    return Refused("forbidden", _MAY[role])


def permit(seen: TableState, command: Command, principal: Principal) -> Command:
    """The command as a player's or the crew's own. Raises `Refused` if it cannot be."""
    own = None
    if may(principal.role, type(command)):
        own = command.from_crew() if principal.role == "crew" else command.from_player(seen, principal.seat or "")
    if own is None:
        raise forbidden(principal.role)
    return own
