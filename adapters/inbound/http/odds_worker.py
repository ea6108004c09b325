"""Works out odds in a process of its own, so that they never hold up a command."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from doomclock.domain.aggregate.table import MAX_COUNTDOWNS
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.projections.odds import telling
from doomclock.projections.odds.countdown import odds
from doomclock.projections.odds.parts import of_parts
from doomclock.projections.presentation.chance import Chances
from doomclock.projections.presentation.view import Shown

T = TypeVar("T")
MAX_ASKERS = 8
LONGEST_JOB = 30.0
_ANSWERS_KEPT = 2 * MAX_COUNTDOWNS
_ROLLS_KEPT = 60


class OddsWorker:
    """Starts its process on first use, and again if that dies. The process ends when this one does."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._known: OrderedDict[object, Shown] = OrderedDict()
        self._askers = 0

    @contextlib.contextmanager
    def asked(self) -> Iterator[None]:
        """Holds one of the few places in the queue."""
        if self._askers >= MAX_ASKERS:
            raise Refused("too_many", f"{MAX_ASKERS} requests are already waiting for the odds. Ask again shortly.")
        self._askers += 1
        try:
            yield
        finally:
            self._askers -= 1

    def known(self, countdown: Countdown, chances: Chances) -> Shown | None:
        return self._known.get(_question(countdown, chances))

    async def odds(self, countdown: Countdown, chances: Chances) -> Shown:
        """With only the first 60 of `by_roll`."""
        question = _question(countdown, chances)
        async with self._turn:  # Two consoles ask the same thing at once, and the second finds it known.
            if question not in self._known:
                self._known[question] = await self._run(partial(_odds, countdown, chances))
            self._known.move_to_end(question)
            if len(self._known) > _ANSWERS_KEPT:
                self._known.popitem(last=False)
            return self._known[question]

    async def of_parts(self, table: TableState, dice: int | None) -> dict[str, Shown | None]:
        if dice is None:
            return of_parts(table, dice)
        async with self._turn:
            return await self._run(partial(of_parts, TableState(parts=table.parts), dice))

    async def _run(self, job: Callable[[], T]) -> T:
        for _ in range(2):
            try:
                # Spawned, since a fork would inherit the service's sockets and its open database.
                self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _initialise)
                return await asyncio.wrap_future(await asyncio.to_thread(self._pool.submit, _in_time, job))
            except (BrokenExecutor, OSError):
                self._pool = None
        raise Refused("unavailable", "The process that works out the odds keeps stopping. Play is not affected.")


def _question(countdown: Countdown, chances: Chances) -> object:
    """The cache key, which leaves out the fields that have no bearing on the odds."""
    plain = replace(countdown, name="", visibility="public", group=None, colour=None, memo=None, pinned=True)
    return (replace(plain, origin=0, rolls=0, highest_nth=0), *chances.items())


def _in_time(job: Callable[[], T]) -> T:
    overdue = threading.Timer(LONGEST_JOB, os._exit, [1])
    overdue.start()
    try:
        return job()
    finally:
        overdue.cancel()


def _odds(countdown: Countdown, chances: Chances) -> Shown:
    found = odds([(1.0, countdown)], chances)
    return {**telling.show(found), "by_roll": found.by_roll[:_ROLLS_KEPT]}


def _initialise() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the service's to handle.
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()


def _exit_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
