"""Cooperative scheduling for long work, so that one request cannot hold the event loop that every table shares."""

import asyncio
from contextvars import ContextVar
from time import monotonic
from typing import Any

SLICE = 0.005  # Seconds of work between two pauses.
_TURNS = 16  # A request needs several turns of the loop to be answered, and should not wait a slice for each.
_LONGEST_SLICE = 0.05  # Any more was a wait for the store or a frozen process, and not work.

# With the task that it is for, since a task that is started meanwhile inherits it.
_timeout: ContextVar[tuple[object, asyncio.Timeout | None]] = ContextVar("timeout", default=(None, None))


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
        task, timeout = _timeout.get()
        if timeout and task is asyncio.current_task() and not timeout.expired() and (when := timeout.when()):
            timeout.reschedule(when + min(self._resumed - began, _LONGEST_SLICE))


class TimeoutOnWaiting:
    """As `asyncio.timeout`, but paced work does not count: a long request that is making progress is let finish."""

    def __init__(self, seconds: float | None) -> None:
        self._timeout = asyncio.timeout(seconds)

    async def __aenter__(self) -> None:
        self._token = _timeout.set((asyncio.current_task(), await self._timeout.__aenter__()))

    async def __aexit__(self, *error: Any) -> None:
        _timeout.reset(self._token)
        await self._timeout.__aexit__(*error)
