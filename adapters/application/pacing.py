"""Cooperative scheduling for long work, so that one request cannot hold the event loop that every table shares."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from time import monotonic

SLICE = 0.005  # Seconds of work between two pauses.
_TURNS = 16  # A request needs several turns of the loop to be answered, and should not wait a slice for each.
_LONGEST_SLICE = 0.25  # Any more was a frozen process, and not work.

_timeout: ContextVar[asyncio.Timeout | None] = ContextVar("timeout", default=None)


class Pacer:
    """Made before a long loop, which awaits `pause` in each turn."""

    def __init__(self) -> None:
        self._resumed = monotonic()

    def is_due(self) -> bool:
        return monotonic() - self._resumed >= SLICE

    async def pause(self) -> None:
        """Let other tasks run, if this one has had its slice."""
        if not self.is_due():
            return
        for _ in range(_TURNS):
            await asyncio.sleep(0)
        began, self._resumed = self._resumed, monotonic()
        if (timeout := _timeout.get()) and not timeout.expired() and (when := timeout.when()):
            timeout.reschedule(when + min(self._resumed - began, _LONGEST_SLICE))


@asynccontextmanager
async def timeout_on_waiting(seconds: float | None) -> AsyncIterator[None]:
    """As `asyncio.timeout`, but paced work does not count: a long request that is making progress is let finish."""
    async with asyncio.timeout(seconds) as timeout:
        token = _timeout.set(timeout)
        try:
            yield
        finally:
            _timeout.reset(token)
            if not timeout.expired():
                timeout.reschedule(None)  # A task that was started meanwhile has inherited it.
