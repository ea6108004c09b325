"""Keeps a command from being played after its sender has given up on it.

A frozen process wakes to old requests in its sockets. Their senders have long since retried elsewhere and may have
been refused there. A worker notices its own freezes; for those of a server on the way, it needs the sender's deadline.
"""

import asyncio
import re
import time

from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 4.5  # So that `unavailable` arrives within five seconds.
DEADLINE = "Doomclock-Deadline"
BEAT = 0.1
BACKLOG = 0.5  # For so long after a freeze, what is read may have been waiting through it.


class Deadlines:
    """Notices a freeze of this process by the gap that it leaves in a heartbeat."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._froze = self._thawed = float("-inf")

    async def beat(self) -> None:
        while True:
            self._unread()
            await asyncio.sleep(BEAT)

    def waited(self, deadline: str | None) -> float:
        """How much of `TIMEOUT` is already gone for a request that is read now, given its deadline header."""
        if deadline is None:
            return self._unread()
        if not re.fullmatch(r"[0-9]{1,11}(\.[0-9]+)?", deadline):
            raise Refused("bad_command", f"{DEADLINE} takes a Unix time in seconds, such as 1798228800.5.")
        return max(self._unread(), TIMEOUT - (float(deadline) - time.time()))

    def _unread(self) -> float:
        """The most seconds that a request which is read now can have waited unread."""
        now = time.monotonic()
        if now - self._last > BACKLOG:
            self._froze, self._thawed = self._last, now
        self._last = now
        return self._thawed - self._froze if now - self._thawed < BACKLOG else 0.0
