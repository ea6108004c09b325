"""The Python API: the service behind plain, blocking calls."""

import asyncio
import os
import threading
import time
from collections.abc import Coroutine, Iterator, Mapping
from contextlib import AsyncExitStack
from typing import Any, Self, TypeVar

import msgspec

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language import script
from doomclock.adapters.inbound.language.reply import submit
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import table_name

T = TypeVar("T")
_PAGE = 256
_POLL = 0.05


class Reply(msgspec.Struct, frozen=True):
    """An accepted command: its record's `seq`, its sentence, its events, and the GM's board after it."""

    seq: int
    id: str
    text: str
    events: list[dict[str, Any]]
    board: dict[str, Any]


class Table:
    """One table in a store. Safe to share between threads, and to use while other processes do."""

    def __init__(self, store: str | os.PathLike[str] | None = None, name: str = "main") -> None:
        self.name = table_name(name)
        self._resources = AsyncExitStack()
        # A loop of its own keeps a NATS connection alive between calls, and lets async programs call in too.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="doomclock", daemon=True)
        self._thread.start()
        try:
            location = Location(None if store is None else os.fspath(store))
            self._service = Service(self._wait(self._resources.enter_async_context(open_store(location))))
        except BaseException:
            self.close()
            raise

    def do(self, command: str | Mapping[str, Any]) -> Reply:
        """Play one command, given as a line or as its JSON fields. Raises `Refused`."""
        return _as(Reply, self._wait(submit(self._service, self.name, command, GM)))

    def play(self, text: str | bytes) -> list[Reply]:
        """Read a whole script, then play it up to the first refusal, which is raised with its line number."""
        lines = list(script.commands(text.encode(errors="surrogatepass") if isinstance(text, str) else text))
        for number, refusal in self._wait(script.mistakes(self._service, self.name, lines)):
            raise _at_line(number, refusal)
        replies = []
        for number, line in lines:
            try:
                replies.append(self.do(line))
            except Refused as refusal:
                raise _at_line(number, refusal) from None
        return replies

    def board(self, *, at: int | None = None, public: bool = False) -> dict[str, Any]:
        """The GM's board or the public one, now or just after record `at`."""
        return _as(dict, self._wait(self._service.queries.board(self.name, at=at, in_public=public)))

    def log(self, *, after: int = 0) -> Iterator[dict[str, Any]]:
        """Each record after `after`, oldest first: who did what and when, and whether it has been `undone` since."""
        lines = self._service.queries.timeline(self.name, max(after, 0) + 1)

        async def page() -> list[dict[str, Any]]:
            return [line for _ in range(_PAGE) if (line := await anext(lines, None))]

        while read := self._wait(page()):
            yield from _as(list, read)

    def follow(self, after: int = 0, public: bool = False) -> Iterator[dict[str, Any]]:
        """Each event after the record `after`, or in `public` after that version, and then each new one, for ever.

        An event with `keep` is a correction: drop what you hold past that, and carry on with the events that follow.
        Raises `Refused` if `after` is too far back to catch up from, or past the end of the log.
        """
        place = "version" if public else "seq"
        while True:
            page = _as(dict, self._wait(self._service.queries.events(self.name, after, in_public=public)))
            if page["gap"]:
                raise Refused(
                    "conflict", f"The events after {place} {after} are out of reach. Start again from `board`."
                )
            yield from page["events"]
            if page[place] == after:
                time.sleep(_POLL)
            after = page[place]

    def tables(self) -> list[str]:
        """The names of all the tables in this table's store."""
        return self._wait(self._service.store.tables())

    def close(self) -> None:
        if not self._loop.is_closed():
            self._wait(self._resources.aclose())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop.is_closed():
            work.close()
            raise Refused("unavailable", "This table has been closed: open it again.")
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def _at_line(number: int, refusal: Refused) -> Refused:
    return Refused(refusal.code, f"Line {number}: {refusal}", refusal.id, suggestions=refusal.suggestions)


def _as(shape: type[T], value: object) -> T:
    """A private copy, in exactly the form that JSON would give."""
    return msgspec.json.decode(msgspec.json.encode(value), type=shape)
