"""Takes a table's log out of a SQLite store that is damaged, or that cannot be opened, as on a full disk."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import msgspec

from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.sqlite import files
from doomclock.adapters.outbound.stores.sqlite.carving import Carving, Row
from doomclock.adapters.outbound.stores.sqlite.database import Database
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged, TooNew, Unavailable
from doomclock.domain.log.record import digest


class _Link(msgspec.Struct, gc=False):
    seq: int
    prev: str


_decode = msgspec.json.Decoder(_Link).decode


@dataclass
class Salvage:
    """`altered` records are kept, though they are not what the next one's hash says."""

    read_whole: bool
    rows: dict[int, Row] = field(default_factory=dict)
    borrowed: int = 0
    altered: set[int] = field(default_factory=set)

    @property
    def last(self) -> int:
        return max(self.rows)

    @property
    def gaps(self) -> list[range]:
        return [range(a + 1, b) for a, b in pairwise([-1, *sorted(self.rows)]) if b > a + 1]

    @property
    def flawless(self) -> bool:
        return not (self.gaps or self.altered)

    def lines(self) -> Iterator[bytes]:
        return (self.rows[seq].record() for seq in sorted(self.rows))

    def keep(self, seq: int, copies: list[Row]) -> None:
        proven = self._leading_to(seq + 1, copies)
        self.rows[seq] = proven or copies[0]
        if not proven and seq + 1 in self.rows:
            self.altered.add(seq)

    def borrow(self, spare: dict[int, list[Row]]) -> None:
        """Grow each run of records backwards, and then forwards."""
        for seq in sorted(spare, reverse=True):
            if (seq not in self.rows or seq in self.altered) and (row := self._leading_to(seq + 1, spare[seq])):
                self.altered.discard(seq)
                self._take(seq, row)
        for seq in sorted(spare):
            if seq not in self.rows and seq - 1 in self.rows and seq + 1 not in self.rows:
                head = digest(self.rows[seq - 1].record())
                if row := next((row for row in spare[seq] if _decode(row.record()).prev == head), None):
                    self._take(seq, row)

    def _take(self, seq: int, row: Row) -> None:
        self.rows[seq] = row
        self.borrowed += 1

    def _leading_to(self, seq: int, copies: list[Row]) -> Row | None:
        wanted = _decode(self.rows[seq].record()).prev if seq in self.rows else None
        return next((row for row in copies if wanted and digest(row.record()) == wanted), None)


async def trouble_with(path: Path) -> Unavailable | None:
    """Why SQLite cannot be trusted to give every record, if it cannot. A damaged store is left as it is."""
    if not path.exists():  # noqa: ASYNC240
        return Damaged(path, "is gone, and only its -wal file is left") if files.sidecars(path)[0].exists() else None
    try:
        with contextlib.closing(await Database.open(path, read_only=True)) as database:
            database.verify()
    except TooNew:
        raise
    except Unavailable as trouble:
        return trouble
    return None


@contextlib.contextmanager
def salvaged(path: Path, table: str) -> Iterator[Salvage]:
    """What the store has lost is taken from its backups, but only where the hash chain joins it to what is left."""
    with contextlib.ExitStack() as stack:
        own = _by_seq((carving := Carving(path, stack)).rows(), table)
        salvage = Salvage(carving.read_whole)
        for seq in sorted(own, reverse=True):  # Backwards, so that each record's hash picks the true copy before it.
            salvage.keep(seq, own[seq])
        for backup in BackupFolder.beside(path).backups() if own else ():
            salvage.borrow(_by_seq(Carving(backup.path, stack).rows(), table))
            if salvage.flawless:
                break
        yield salvage


def _by_seq(rows: Iterable[Row], table: str) -> dict[int, list[Row]]:
    """One row for each distinct line that still reads as a record."""
    found, seen = defaultdict(list), set()
    for row in rows:
        line = row.record() if row.table == table else b""
        if hash(line) not in seen and b"\n" not in line:
            seen.add(hash(line))
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                found[_decode(line).seq].append(row)
    return dict(found)
