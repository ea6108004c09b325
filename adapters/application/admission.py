"""What is checked as a seat's command arrives. None of it is a rule, so no audit or amendment checks it again."""

from time import monotonic

from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.secrecy import roles

AT_ONCE = 60
A_SECOND = 5


class Admission:
    """One table's, in one worker. Each seat has a bucket of commands that refills steadily."""

    def __init__(self) -> None:
        self._buckets: dict[str | None, tuple[float, float]] = {}

    def admit(self, request: Request, principal: Principal) -> None:
        if principal.sees_secrets:
            return
        self._take_one(principal.seat)
        # A record's number counts the secret commands too, so `expect` would let a seat probe for them.
        if request.expect is not None or not roles.may(principal.role, type(request.command)):
            raise roles.forbidden(principal.role)
        if principal.role == "player":
            request.command.check_players_limit()

    def _take_one(self, name: str | None) -> None:
        now = monotonic()
        left, then = self._buckets.get(name, (AT_ONCE, now))
        left = min(AT_ONCE, left + (now - then) * A_SECOND)
        if left < 1:
            raise Refused(
                "too_many", f"A seat gets {AT_ONCE} commands at once and then {A_SECOND} a second. Slow down."
            )
        self._buckets[name] = left - 1, now
