"""What a process holds in memory for the tables that it has used lately."""

import asyncio
from collections import OrderedDict

from doomclock.adapters.application.admission import SeatRateLimiter
from doomclock.adapters.application.history import History
from doomclock.adapters.application.idempotency import RecentIds
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.repository import Repository
from doomclock.adapters.application.table_log import TableLog
from doomclock.domain.kernel.values import table_name

OPEN_TABLES = 1024


class OpenTable:
    """One table's caches. `lock` lets one command at a time be decided, so that this process does not race itself."""

    def __init__(self, log: TableLog) -> None:
        self.log = log
        self.history = History(log)
        self.repository = Repository(self.history)
        self.ids = RecentIds(log)
        self.rate_limiter = SeatRateLimiter()
        self.lock = asyncio.Lock()


class OpenTables:
    """A least-recently-used cache of them, by name."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: OrderedDict[str, OpenTable] = OrderedDict()

    def __getitem__(self, table: str) -> OpenTable:
        name = table if table in self._open else table_name(table)
        if name not in self._open:
            self._open[name] = OpenTable(TableLog(self._store, name))
            if len(self._open) > OPEN_TABLES:
                self._open.popitem(last=False)
        self._open.move_to_end(name)
        return self._open[name]
