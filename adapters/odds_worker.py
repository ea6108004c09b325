"""Works out odds in a process of its own, so that they never hold up a command."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import OrderedDict
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from doomclock.domain.refusal import Refused
from doomclock.domain.state import Countdown
from doomclock.domain.table import MAX_COUNTDOWNS
from doomclock.projections.odds.countdown import Odds, odds
from doomclock.projections.views.chance import Chances

_KEPT = 2 * MAX_COUNTDOWNS
_ROLLS_KEPT = 60


class OddsWorker:
    """Starts its process on first use, and again if that dies. Answers hold the first 60 of `by_roll`."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._known: OrderedDict[object, Odds] = OrderedDict()

    async def odds(self, countdown: Countdown, chances: Chances) -> Odds:
        question = (countdown, *chances.items())
        if question not in self._known:
            async with self._turn:  # Whoever waited here may find the answer ready.
                if question not in self._known:
                    self._known[question] = await self._work_out(countdown, chances)
        self._known.move_to_end(question)
        if len(self._known) > _KEPT:
            self._known.popitem(last=False)
        return self._known[question]

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await asyncio.to_thread(pool.shutdown, cancel_futures=True)

    async def _work_out(self, countdown: Countdown, chances: Chances) -> Odds:
        for _ in range(2):
            try:
                # Spawned, since a fork would inherit the service's sockets and its open database.
                self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
                job = await asyncio.to_thread(self._pool.submit, _odds, countdown, chances)
                return await asyncio.wrap_future(job)
            except (BrokenExecutor, OSError):
                await self.close()
        raise Refused("unavailable", "The process that works out the odds keeps stopping. Play is not affected.")


def _odds(countdown: Countdown, chances: Chances) -> Odds:
    found = odds([(1.0, countdown)], chances)
    return found._replace(by_roll=found.by_roll[:_ROLLS_KEPT])


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the service's to handle.
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()


def _exit_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
