"""A store for dry runs: it reads a real one, and keeps what is written in memory."""

from collections.abc import Sequence
from typing import Self

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.log.record import decode


class Rehearsal(MemoryStore):
    """Holds one table. The log in memory begins with the real one's last record, whose seq is `first`."""

    def __init__(self, real: Store, first: int) -> None:
        super().__init__()
        self._real = real
        self._first = first

    @classmethod
    async def of(cls, real: Store, table: str) -> Self:
        """The table as it stands now. What others append to it later is not seen."""
        last = await real.last(table)
        rehearsal = cls(real, decode(last).seq if last else 0)
        await rehearsal.append(table, rehearsal._first, [last] if last else [])
        return rehearsal

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        await super().append(table, seq - self._first, lines, after=after)

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        earlier = await self._real.read(table, start, min(limit, self._first - start)) if start < self._first else []
        return earlier + await super().read(table, max(start - self._first, 0), limit - len(earlier))

    async def tables(self) -> list[str]:
        return sorted({*await super().tables(), *await self._real.tables()})

    async def get(self, key: str) -> bytes | None:
        return await super().get(key) or await self._real.get(key)
