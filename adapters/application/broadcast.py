"""Hands each change to a worker's listeners: at once to those at the table, and to the audience through a feed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import Any

from doomclock.adapters.application import settings, subscription
from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.feed import Feed
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.settings import MAX_GRACE, Settings
from doomclock.adapters.application.subscription import Change, Removal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards.values import has_running_timer

FEEDS_A_TABLE = 16  # Anyone may ask for a grace of their own, and each is a feed to keep up.
SETTINGS_CHECKED_EVERY, RETRY = 0.5, 0.25  # Seconds.

Listener = Callable[[Airing], None]


@dataclass
class _Watched:
    """A feed that has listeners of its own."""

    feed: Feed
    listeners: list[Listener] = field(default_factory=list)
    latest: Airing | None = None


class Broadcast:
    """`listeners` get every table's public feed, and `at_the_table` get each change with no delay."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.listeners: list[Listener] = []
        self.at_the_table: list[Callable[[Change | Removal], None]] = []
        self.resumed_at: dict[str, int] = {}  # The last record from before the start, of each table with a grace.
        self._feeds: dict[str, dict[int, Feed]] = {}
        self._watched: dict[tuple[str, int], _Watched] = {}
        self._played: set[str] = set()

    async def start(self) -> Coroutine[Any, Any, None]:
        """Subscribe, and take up what was waiting when the service last stopped. Gives the work to run from then on."""
        changes = await subscription.follow(self.service)
        for table in await settings.tables_with_any(self.service.store):
            if (await self._settings(table)).grace:
                with contextlib.suppress(Refused):  # One damaged table does not stop the service.
                    self.resumed_at[table] = (await self.service.queries.history(table)).log.seq
                self._played.add(table)
                self._feed(table, 0).resume()
        return self._run(changes)

    def grace_for(self, table: str, asked: float) -> int:
        """The grace of the feed that serves a listener who asks for at least so much."""
        wanted, kept = ceil(asked), self._feeds.get(table, {})
        if not wanted or wanted in kept or len(kept) < FEEDS_A_TABLE:
            return wanted
        return min((each for each in kept if each > wanted), default=MAX_GRACE)

    @contextlib.contextmanager
    def watching(self, table: str, listener: Listener, at_least: int = 0) -> Iterator[Feed]:
        key, is_new = (table, at_least), at_least not in self._feeds.get(table, ())
        feed = self._feed(table, at_least)
        (watched := self._watched.setdefault(key, _Watched(feed))).listeners.append(listener)
        if is_new and at_least:
            feed.resume()
        try:
            yield feed
        finally:
            watched.listeners.remove(listener)
            if not watched.listeners:
                del self._watched[key]
                if at_least or table not in self._played:
                    self._drop(table, at_least)

    async def holds(self, table: str) -> bool:
        """Whether a record that is appended now reaches the audience late."""
        feed = self._feeds.get(table, {}).get(0)
        return bool((await self._settings(table)).grace or (feed and feed.holds))

    async def take(self, change: Change | Removal) -> None:
        table = change.table
        if isinstance(change, Removal):
            self.service.forget(table)
            for at_least, feed in list(self._feeds.get(table, {}).items()):
                feed.restart()
                self._air(at_least, Airing(table, 0, TableState(), self.service.clock, held=True))
        else:
            # Read for each record, so that a grace which another process has just set holds the very next one.
            found = await self._settings(table)
            self._played.add(table)
            self._feed(table, 0)
            for feed in self._feeds[table].values():
                feed.on_change(change, found)
        for listener in self.at_the_table:
            listener(change)

    async def _run(self, changes: AsyncIterator[Change | Removal]) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._check_settings())
                async for change in changes:
                    await self.take(change)
        finally:
            for feeds in self._feeds.values():
                for feed in feeds.values():
                    feed.restart()

    async def _check_settings(self) -> None:
        """A new grace changes the time that is on air, which matters between records only while a timer runs."""
        while True:
            await asyncio.sleep(SETTINGS_CHECKED_EVERY)
            pacer = Pacer()
            for (table, _), watched in list(self._watched.items()):
                with contextlib.suppress(Refused):
                    await self._retime(table, watched)
                await pacer.pause()

    async def _retime(self, table: str, watched: _Watched) -> None:
        if not watched.latest:
            present = await self.service.queries.on_air(table, watched.feed.delay.at_least)
            watched.latest = watched.latest or present
        if has_running_timer(watched.latest.board):
            found = await settings.load(self.service.store, table)
            if found.changed != watched.feed.delay.settings.changed and watched.listeners:
                watched.feed.on_settings(found)

    async def _settings(self, table: str) -> Settings:
        """Wait out a fault of the store, since nothing may air before its grace is known."""
        while True:
            with contextlib.suppress(Refused):
                return await settings.load(self.service.store, table)
            await asyncio.sleep(RETRY)

    def _feed(self, table: str, at_least: int) -> Feed:
        feeds = self._feeds.setdefault(table, {})
        if at_least not in feeds:
            feeds[at_least] = Feed(self.service, table, at_least, partial(self._air, at_least))
        return feeds[at_least]

    def _drop(self, table: str, at_least: int) -> None:
        self._feeds[table].pop(at_least).restart()
        if not self._feeds[table]:
            del self._feeds[table]

    def _air(self, at_least: int, airing: Airing) -> None:
        if watched := self._watched.get((airing.table, at_least)):
            watched.latest = airing
        for listener in (*(watched.listeners if watched else ()), *(() if at_least else self.listeners)):
            listener(airing)
