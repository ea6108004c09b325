"""Admission control for seats. These are not game rules, so no audit or amendment checks them again."""

from collections import defaultdict

from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.secrecy import roles

AT_ONCE = 60
A_SECOND = 5


class SeatRateLimiter:
    """A token bucket for each seat of one table."""

    def __init__(self) -> None:
        self._buckets: dict[str | None, TokenBucket] = defaultdict(lambda: TokenBucket(A_SECOND, AT_ONCE))

    def admit(self, principal: Principal) -> None:
        if not (principal.sees_secrets or self._buckets[principal.seat].allows()):
            limit = f"A seat gets {AT_ONCE} commands at once and then {A_SECOND} a second."
            raise Refused("too_many", f"{limit} Slow down.")


def check_seat(request: Request, principal: Principal) -> None:
    """Refuse a request that asks more than its sender's seat allows."""
    if principal.sees_secrets:
        return
    # A record's number counts the secret commands too, so `expect` would let a seat probe for them.
    if request.expect is not None or not roles.may(principal.role, type(request.command)):
        raise roles.forbidden(principal.role)
    if principal.role == "player":
        request.command.check_players_limit()
