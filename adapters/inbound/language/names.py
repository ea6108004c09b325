"""A person's name, checked as `by=` is."""

from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.domain.kernel.messages import Envelope
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import name_key


def seat_name(typed: str) -> str:
    if not name_key(typed):
        raise Refused("bad_command", "A seat needs its holder's name.")
    name: str = slots_of(Envelope)["by"].accept(typed)
    return name
