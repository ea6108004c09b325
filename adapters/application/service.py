"""What every transport is handed: the write side and the read side of one store."""

from collections.abc import Callable
from datetime import datetime

from doomclock.adapters.application.handler import CommandHandler, new_secret, now
from doomclock.adapters.application.open_tables import OpenTables
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.queries import Queries


class Service:
    """`timeout` is the seconds that a command may wait. A `dry_run` rolls with a throwaway secret."""

    def __init__(
        self,
        store: Store,
        *,
        timeout: float | None = None,
        dry_run: bool = False,
        clock: Callable[[], datetime] = now,
        secrets: Callable[[], str] = new_secret,
    ) -> None:
        self.store = store
        self.clock = clock
        self._tables = tables = OpenTables(store)
        self.commands = CommandHandler(tables, timeout=timeout, dry_run=dry_run, clock=clock, secrets=secrets)
        self.queries = Queries(tables, clock)

    def forget(self, table: str) -> None:
        """Drop all that is cached of a table whose log has been deleted, renamed or restored."""
        self._tables[table].log.forget()
