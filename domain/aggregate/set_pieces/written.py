"""What can be told of a prepared command from its JSON, without decoding it."""

from doomclock.domain.aggregate.rulebook import COUNTDOWN_MECHANICS
from doomclock.domain.kernel.countdown import ALWAYS_LEGAL, AboutCountdown
from doomclock.domain.kernel.values import name_key
from doomclock.domain.shared.corrections import Written

STARTS = {kind.start_command.verb(): kind for kind in COUNTDOWN_MECHANICS.values()}
_MOVES = (*ALWAYS_LEGAL, *(move for kind in COUNTDOWN_MECHANICS.values() for move in kind.lifecycle.commands))
_ABOUT_A_COUNTDOWN = {"when", "unlink", *(move.verb() for move in _MOVES if issubclass(move, AboutCountdown))}


def verb_of(written: Written) -> str:
    return str(written.get("do")).replace("_", " ")


def subject_of(written: Written) -> str | None:
    """The `name_key` of the countdown that the command starts or names, if there is one."""
    verb = verb_of(written)
    return name_key(written["name"]) if verb in STARTS or verb in _ABOUT_A_COUNTDOWN else None


def is_about(written: Written, countdown: str) -> bool:
    return subject_of(written) == name_key(countdown)
