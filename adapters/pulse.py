"""Notices when this process has been frozen.

A worker that wakes finds old requests in its sockets. Their senders have long since retried elsewhere and may have
been refused there, so each request's time is counted from the earliest that it can have arrived.
"""

import asyncio
import time

BEAT = 0.1
BACKLOG = 0.5  # For so long after a freeze, what is read may have been waiting through it.


class Pulse:
    def __init__(self) -> None:
        self._last = time.monotonic()
        self._froze = self._thawed = float("-inf")

    async def beat(self) -> None:
        while True:
            self.waited()
            await asyncio.sleep(BEAT)

    def waited(self) -> float:
        """The most seconds that a request which is read now can have waited unread."""
        now = time.monotonic()
        if now - self._last > BACKLOG:
            self._froze, self._thawed = self._last, now
        self._last = now
        return self._thawed - self._froze if now - self._thawed < BACKLOG else 0.0
