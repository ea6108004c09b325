"""Builds the reply to a command. This is where the write side calls views, and no fault in one refuses a write."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from doomclock.adapters.application.history import History
from doomclock.adapters.application.table_log import TableLog
from doomclock.adapters.application.unparsed_line import UnparsedLine, read
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.log.record import Entry, Record, command_of
from doomclock.domain.log.validation import as_stored
from doomclock.projections.boards import gm, public, replies, sizes
from doomclock.projections.boards.replies import Accepted
from doomclock.projections.transition import Transition

T = TypeVar("T")

logger = logging.getLogger("doomclock.commands")

_TABLES_NAMED = 5


def require_within_limits(table: str, entry: Entry, transition: Transition) -> None:
    """Refuse a command that makes more than can be sent. What the clock records has happened, whatever its size."""
    if not entry.record.clock:
        sizes.check_record(entry)
        if excess := _unless_it_fails(lambda: sizes.excess(table, transition, entry.line)):
            raise excess


async def to_a_command(log: TableLog, entry: Entry, transition: Transition, principal: Principal) -> Accepted:
    reply = _reply(log.table, entry, transition, entry.record, transition.after, principal)
    if entry.record.seq == 1 and principal.sees_secrets:
        with suppress(Refused):
            if others := [f'"{name}"' for name in await log.store.tables() if name != log.table]:
                more = [f"{len(others) - _TABLES_NAMED:,} more"] if len(others) > _TABLES_NAMED else []
                also = listed([*others[:_TABLES_NAMED], *more])
                reply["notice"] = f'This opened the new table "{log.table}". The store also has {also}.'
    return reply


async def to_a_retry(history: History, earlier: Record, sent: Request | UnparsedLine, principal: Principal) -> Accepted:
    """The first answer again, with the board as it is now."""
    log = history.log
    request = read(sent, await history.state(earlier.seq - 1), principal)
    by_another = earlier.by != request.by and not (earlier.player or earlier.amendment)
    if by_another or command_of(earlier) != as_stored(request).command:
        raise Refused("conflict", f"The id {sent.id} was already used for another command. Give this one a new id.")
    await log.refresh()
    entry, latest = await log.entry(earlier.seq), await log.record(log.seq)
    transition, table = await history.transition(earlier.seq), await history.state(latest.tip)
    return _reply(log.table, entry, transition, latest, table, principal)


def _reply(
    name: str, entry: Entry, transition: Transition, latest: Record, table: TableState, principal: Principal
) -> Accepted:
    if principal.sees_secrets:
        reply = _unless_it_fails(lambda: replies.accepted(transition, gm.board(name, latest.seq, table), entry.line))
    else:
        reply = _unless_it_fails(
            lambda: replies.accepted_in_public(transition, public.board(name, latest.version, table))
        )
    return reply or replies.accepted_unshown(entry.record, name, in_public=not principal.sees_secrets)


def _unless_it_fails(view: Callable[[], T]) -> T | None:
    try:
        return view()
    except Exception:
        logger.exception("a view failed")
        return None
