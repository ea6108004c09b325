"""From a token to whoever holds it."""

import hmac
from collections import OrderedDict

from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.seats import Seat, Seats

REMEMBERED = 4096


class Credentials:
    """The host's own token, and the seats' tokens that have lately been found valid."""

    def __init__(self, store: Store, host_token: str) -> None:
        self._store = store
        self._host_token = host_token.encode()
        self._lately_valid: OrderedDict[str, None] = OrderedDict()

    def is_hosts(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._host_token)

    async def seat(self, table: str, token: str) -> Seat | None:
        """Always from the store, since any process may have revoked it."""
        if seat := await Seats(self._store, table).find(token):
            self._lately_valid[token] = None
            self._lately_valid.move_to_end(token)
            if len(self._lately_valid) > REMEMBERED:
                self._lately_valid.popitem(last=False)
        return seat

    def seems_valid(self, token: str) -> bool:
        """Without asking the store. It decides who is kept in a crowd, and never who is let in."""
        return token in self._lately_valid or self.is_hosts(token)


def bearer_token(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
