"""Finds the record that a command id already has, so that a retry is never played twice."""

from collections import OrderedDict

from doomclock.adapters.application.table_log import TableLog
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.log.record import Record
from doomclock.domain.shared.corrections import REMEMBERED_IDS


def scoped_id(id: str, principal: Principal) -> str:
    """Each seat has ids of its own, so that it can neither probe nor take anyone else's."""
    return id if principal.seat is None else f"seat:{principal.seat}:{id}"


class RecentIds:
    """An index from id to record, read on first use. The GM's ids are held apart, so that no seat can push one out."""

    def __init__(self, log: TableLog) -> None:
        self._log = log
        self._start_again()

    def _start_again(self) -> None:
        self._generation = self._log.generation
        self._indexed = 0
        self._indexes: dict[bool, OrderedDict[str, int]] = {False: OrderedDict(), True: OrderedDict()}

    async def find(self, id: str, principal: Principal, last: Record) -> Record | None:
        """Among the records up to `last`."""
        if self._generation != self._log.generation:
            self._start_again()
        if last.seq > self._indexed:
            for from_a_seat, seen, seq in reversed(await self._unindexed(last)):
                (index := self._indexes[from_a_seat])[seen] = seq
                if len(index) > REMEMBERED_IDS:
                    index.popitem(last=False)
            self._indexed = last.seq
        found = self._indexes[principal.seat is not None].get(id)
        return await self._log.record(found) if found else None

    async def _unindexed(self, last: Record) -> list[tuple[bool, str, int]]:
        """Newest first, and only as far back as the GM's index reaches."""
        if last.seq == self._indexed + 1:
            return [] if last.clock else [(last.from_a_seat, last.id, last.seq)]
        found, counts = [], {False: 0, True: 0}
        async for record in self._log.backward(self._indexed + 1, last.seq):
            if not record.clock and counts[record.from_a_seat] < REMEMBERED_IDS:
                found.append((record.from_a_seat, record.id, record.seq))
                counts[record.from_a_seat] += 1
            if counts[False] == REMEMBERED_IDS:
                break
        return found
