"""Logs in one SQLite file, which any number of processes may share."""

from doomclock.adapters.outbound.stores.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
