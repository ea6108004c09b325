"""Time as an input. Nothing is written as the seconds pass, and what falls due is a command of the clock's own."""

from datetime import datetime, timedelta

from doomclock.domain.aggregate import table as aggregate
from doomclock.domain.kernel.context import EPOCH, timestamp
from doomclock.domain.kernel.countdown import Elapse
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record

_INSTANT = timedelta(milliseconds=1)


def due_after(last: Record) -> str:
    """Only what falls due after this time is still to be recorded, so an ending that was undone stays undone.

    It is the time of the last record, unless that record carries an earlier one on. The clock's own records do, or one
    ending would swallow another that was due at the same moment.
    """
    return last.due_after or last.at


def next_due(last: Record, table: TableState) -> datetime | None:
    due = aggregate.next_due(table, datetime.fromisoformat(due_after(last)))
    return due[0] if due else None


def overdue(last: Record, table: TableState, at: str) -> Elapse | None:
    """The command that the clock must send before any other is played at that time."""
    due = aggregate.next_due(table, datetime.fromisoformat(due_after(last)))
    return due[1] if due and due[0] <= datetime.fromisoformat(at) else None


def due_after_an_amendment(old: TableState, new: TableState, at: str) -> str | None:
    """Just before the first time that an amendment has moved into the past, so that the clock still records it."""
    was = {each.origin: each.due(EPOCH) for each in old.countdowns.values() if each.real_time}
    dues = ((each.origin, each.due(EPOCH)) for each in new.countdowns.values() if each.real_time)
    moved = [due for origin, due in dues if due and due != was.get(origin) and due <= datetime.fromisoformat(at)]
    return timestamp(min(moved) - _INSTANT) if moved else None
