"""Finds the record that a command id already has, so that a retry is never played twice."""

from array import array

import msgspec

from doomclock.adapters.application.history import History
from doomclock.adapters.application.table_log import PAGE
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.log.record import Record
from doomclock.domain.shared.corrections import REMEMBERED_IDS

REMEMBERED = REMEMBERED_IDS
_MARK = 8


def own_id(id: str, principal: Principal) -> str:
    """Each seat has ids of its own, so that it can neither probe nor take anyone else's."""
    return id if principal.seat is None else f"seat:{principal.seat}:{id}"


class _Identified(msgspec.Struct, gc=False):
    seq: int
    id: str
    player: bool = False
    seat: str | None = None

    @property
    def from_a_seat(self) -> bool:
        return self.player or self.seat is not None


_decode = msgspec.json.Decoder(_Identified).decode


class _Latest:
    """Sixteen bytes a record, so that a thousand open tables cost megabytes."""

    def __init__(self) -> None:
        self.marks = bytearray()
        self.seqs = array("q")

    def add(self, record: _Identified | Record) -> None:
        self.marks += _mark(record.id)
        self.seqs.append(record.seq)
        if len(self.seqs) > REMEMBERED:
            del self.marks[:_MARK], self.seqs[0]


class RecentIds:
    """The GM's ids are remembered apart from the seats', which therefore cannot push one out. Read on first use."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._gms, self._seats = _Latest(), _Latest()
        self._next = 1

    async def find(self, id: str, principal: Principal, last: Record) -> Record | None:
        """Among the records up to `last`."""
        await self._catch_up(last)
        latest, mark = self._gms if principal.seat is None else self._seats, _mark(id)
        end = len(latest.marks)
        while (at := latest.marks.rfind(mark, 0, end)) >= 0:
            record = await self._history.log.record(latest.seqs[at // _MARK])
            if record.id == id:  # Marks can collide.
                return record
            end = at + _MARK - 1
        return None

    async def _catch_up(self, last: Record) -> None:
        if last.seq >= self._next:
            for record in [last] if last.seq == self._next else await self._unread(last.seq):
                (self._seats if record.from_a_seat else self._gms).add(record)
            self._next = last.seq + 1

    async def _unread(self, last: int) -> list[_Identified]:
        """Read from the end, and only as far back as either memory reaches."""
        history, end = self._history, last + 1
        found: tuple[list[_Identified], list[_Identified]] = ([], [])
        while end > self._next and len(found[False]) < REMEMBERED:
            first = max(self._next, end - PAGE)
            for line in reversed(await history.log.store.read(history.log.table, first, end - first)):
                record = self._identify(line)
                if len(kept := found[record.from_a_seat]) < REMEMBERED:
                    kept.append(record)
            end = first
        return [*reversed(found[False]), *reversed(found[True])]

    def _identify(self, line: bytes) -> _Identified:
        try:
            return _decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError):
            record = self._history.log.learn(line)  # Refuses the record by name.
            return _Identified(record.seq, record.id, record.player, record.seat)


def _mark(id: str) -> bytes:
    return hash(id).to_bytes(_MARK, signed=True)
