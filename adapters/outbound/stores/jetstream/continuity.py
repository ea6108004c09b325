"""Detects a stream that has been rolled back or replaced under this process, and a leader that has been deposed."""

import time

from doomclock.adapters.outbound.stores.jetstream.api import Api, Transient
from doomclock.adapters.outbound.stores.jetstream.bucket import Bucket
from doomclock.adapters.outbound.stores.jetstream.streams import LOGS

BEHIND = "its leader lacks records that were there before. If it was restored from a backup, restart doomclock"
_REWRITTEN = "lacks records that were there before, and has others in their place. Restart doomclock"
LEASE = 2.0  # NATS waits at least four seconds before it elects a new leader.


class Continuity:
    """Keeps the latest message that this process has seen. A stream that still holds it has lost nothing before it."""

    def __init__(self, api: Api, stream: str) -> None:
        self.position = 0
        self._api = api
        self._stream = stream
        self._data = b""
        self._rewritten = False
        self._confirmed_on = self._connection
        self._quorum = (self._connection, float("-inf"))

    def observe(self, position: int, data: bytes) -> None:
        if position == self.position and data != self._data:
            self._rewritten = True
        elif position > self.position:
            self.position, self._data = position, data

    def observe_write(self, position: int, data: bytes, known_before: int) -> None:
        self._rewritten |= position <= known_before
        self.observe(position, data)
        self._refuse_if_rewritten()

    async def confirm(self) -> None:
        """Look for that message in the stream."""
        position, data, connection = self.position, self._data, self._connection

        async def attempt() -> None:
            if not (found := await self._api.next(self._stream, f"{LOGS}*", position - 1)):
                raise Transient(BEHIND)
            self._rewritten |= (found.position, found.data) != (position, data)

        if position and not self._rewritten:
            self._confirmed_on = -1
            await self._api.retry(attempt)
        self._refuse_if_rewritten()
        self._confirmed_on = connection

    async def confirm_if_reconnected(self) -> None:
        """As `confirm`, but at no cost unless the connection has broken since, or the last look failed."""
        if self._rewritten or self._confirmed_on != self._connection:
            await self.confirm()

    async def require_quorum(self) -> None:
        """A leader that is cut off answers reads for a while after the others have replaced it. It takes no write."""
        connection, since = self._quorum
        if connection != self._connection or time.monotonic() > since + LEASE:
            asked = (self._connection, time.monotonic())
            await Bucket(self._api).touch()
            self._quorum = asked

    @property
    def _connection(self) -> int:
        return int(self._api.client.stats["reconnects"])

    def _refuse_if_rewritten(self) -> None:
        if self._rewritten:
            raise self._api.unavailable(_REWRITTEN)
