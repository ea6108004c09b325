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


def keys_naming(written: Written, countdown: str) -> list[str]:
    """The keys under which the command names a countdown. An `edit` can also name the one that it goes `before`."""
    keys = ("name", "before") if subject_of(written) else ()
    return [key for key in keys if name_key(written.get(key) or "") == name_key(countdown)]


def following(written: Written, was: str, now: str) -> Written:
    return {**written, **dict.fromkeys(keys_naming(written, was), now)}
