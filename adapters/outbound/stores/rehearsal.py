"""A store for dry runs: it reads a real one, and keeps what is written in memory."""

from collections.abc import Sequence

from doomclock.adapters.application.ports import Store
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
from doomclock.domain.log.record import decode


class Rehearsal(SqliteStore):
    _real: Store
    _recorded: int

    @classmethod
    async def of(cls, real: Store, table: str) -> "Rehearsal":
        """The table as it stands now. What others append to it later is not seen."""
        rehearsal = await cls.open(None)
        last = await real.last(table)
        rehearsal._real, rehearsal._recorded = real, decode(last).seq if last else 0
        await rehearsal.append(table, rehearsal._recorded, [last] if last else [])
        return rehearsal

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        earlier: Sequence[bytes] = ()
        if start < self._recorded:
            earlier = await self._real.read(table, start, min(limit, self._recorded - start))
        return [*earlier, *await super().read(table, start, limit - len(earlier))]

    async def get(self, key: str) -> bytes | None:
        return await super().get(key) or await self._real.get(key)
