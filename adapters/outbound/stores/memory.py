"""A store in memory: for dry runs and tests, and the shortest account of what a store must do."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from weakref import WeakSet

from doomclock.adapters.application.ports import Conflict, LastImportedLine

_Queue = asyncio.Queue[tuple[str, bytes]]


class MemoryStore:
    def __init__(self) -> None:
        self._logs: defaultdict[str, list[bytes]] = defaultdict(list)
        self._values: dict[str, bytes] = {}
        self._followers: WeakSet[_Queue] = WeakSet()

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        self._add(table, seq, lines, after)
        for line in lines:
            self._publish(table, line)

    async def extend(self, table: str, seq: int, lines: Iterable[bytes]) -> None:
        self._add(table, seq, added := list(lines), None)
        if added:
            self._publish(table, LastImportedLine(added[-1]))

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        return self._logs.get(table, [])[start : start + limit]

    async def last(self, table: str) -> bytes | None:
        return log[-1] if (log := self._logs.get(table)) else None

    async def tables(self) -> list[str]:
        return sorted(table for table, log in self._logs.items() if log)

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        self._followers.add(queue := _Queue())
        return _drained(queue)

    async def get(self, key: str) -> bytes | None:
        return self._values.get(key)

    async def put(self, key: str, value: bytes) -> None:
        self._values[key] = value

    async def delete(self, key: str) -> None:
        self._values.pop(key, None)

    async def keys(self, prefix: str) -> list[str]:
        return sorted(key for key in self._values if key.startswith(prefix))

    async def check(self) -> None:
        """Memory is always ready."""

    async def close(self) -> None:
        """There is no connection to close."""

    def _add(self, table: str, seq: int, lines: Sequence[bytes], after: bytes | None) -> None:
        log = self._logs[table]
        if len(log) != seq or (after is not None and log[-1:] != [after]):
            raise Conflict
        log.extend(lines)

    def _publish(self, table: str, line: bytes) -> None:
        for follower in self._followers:
            follower.put_nowait((table, line))


async def _drained(queue: _Queue) -> AsyncIterator[tuple[str, bytes]]:
    while True:
        yield await queue.get()
