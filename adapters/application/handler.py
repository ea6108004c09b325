"""The write side. Every command, from a user or from the clock, takes one path: load, decide, append."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import TypeVar

from doomclock.adapters.application import replying
from doomclock.adapters.application.admission import check_seat
from doomclock.adapters.application.deciding import decide
from doomclock.adapters.application.idempotency import scoped_id
from doomclock.adapters.application.open_tables import OpenTable, OpenTables
from doomclock.adapters.application.pacing import TimeoutOnWaiting
from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.application.unparsed_line import UnparsedLine, read
from doomclock.domain.kernel.context import timestamp
from doomclock.domain.kernel.dice import REAL_DICE, DiceSource
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log import clock
from doomclock.domain.log.decider import Loaded, RecordMetadata, needs_dice_secret
from doomclock.domain.log.record import SCHEDULER, Entry, encode, first_record
from doomclock.domain.log.validation import as_stored, require_valid
from doomclock.projections.boards.replies import Accepted
from doomclock.projections.transition import Transition

T = TypeVar("T")

MAX_CONFLICTS_WITHOUT_PROGRESS = 20


def now() -> datetime:
    return datetime.now(UTC)


def new_secret() -> str:
    return os.urandom(32).hex()


def new_id() -> str:
    return os.urandom(8).hex()


def unknown_outcome(cause: str, id: str | None) -> Refused:
    id = id or new_id()
    return Refused("unavailable", f"{cause} A retry with the same id is safe: id={id}", id)


class CommandHandler:
    """`timeout` is the seconds that a command may wait. A `dry_run` rolls with a throwaway secret."""

    def __init__(
        self,
        tables: OpenTables,
        *,
        timeout: float | None = None,
        dry_run: bool = False,
        clock: Callable[[], datetime] = now,
        secrets: Callable[[], str] = new_secret,
    ) -> None:
        self._tables = tables
        self._timeout = timeout
        self._dice_source = DiceSource(real=False, throwaway=secrets()) if dry_run else REAL_DICE
        self._clock = clock
        self._secrets = secrets

    async def submit(
        self, table: str, request: Request | UnparsedLine, principal: Principal, waited: float = 0
    ) -> Accepted:
        """The reply to an accepted command, once its record is durable. Raises `Refused` otherwise.

        The seconds that it has already `waited` count toward the timeout.
        """
        opened, id = self._tables[table], request.id or new_id()
        opened.rate_limiter.admit(principal)
        if self._timeout is not None and waited >= self._timeout:
            raise unknown_outcome("The command waited too long to be played.", id)
        stored_id = scoped_id(id, principal)

        async def attempt(last: Entry | None) -> Accepted:
            if last and request.id and (earlier := await opened.ids.find(stored_id, principal, last.record)):
                return await replying.to_a_retry(opened.history, earlier, request, principal)
            at = timestamp(self._clock())
            loaded = await self._load_and_record_overdue(opened, last, at)
            entry, transition = await self._decide_and_append(opened, loaded, request, principal, stored_id, at)
            if self._timeout is not None:  # Only the server sets one, and only it has subscribers.
                await asyncio.sleep(0)  # They get the record before the reply is built.
            return await replying.to_a_command(opened.log, entry, transition, principal)

        try:
            async with TimeoutOnWaiting(self._timeout and self._timeout - waited), opened.lock:
                reply = await _retrying(opened, attempt)
        except TimeoutError:
            raise unknown_outcome("The store did not answer in time.", id) from None
        except Refused as refusal:
            shown = refusal if principal.sees_secrets else refusal.for_a_seat()
            raise unknown_outcome(shown.message, id) if shown.code == "unavailable" else shown from None
        if "id" in reply:
            reply["id"] = id  # As its sender knows it, without a seat's prefix.
        return reply

    async def record_overdue(self, table: str) -> None:
        """Record what has fallen due at a table. Any number of workers may, since only one append can win."""
        opened = self._tables[table]
        async with TimeoutOnWaiting(self._timeout), opened.lock:
            await _retrying(opened, lambda last: self._load_and_record_overdue(opened, last, timestamp(self._clock())))

    async def _load_and_record_overdue(self, opened: OpenTable, last: Entry | None, at: str) -> Loaded:
        """The table as it stands at a time. So whatever has fallen due by then is recorded first."""
        loaded = await opened.repository.load(last, lambda: first_record(new_id(), at, self._secrets()))
        while elapse := clock.overdue(loaded.last.record, loaded.table, at):
            entry, transition = await self._decide_and_append(opened, loaded, Request(elapse), SCHEDULER, new_id(), at)
            loaded = Loaded(entry, transition.after)
        return loaded

    async def _decide_and_append(
        self, opened: OpenTable, loaded: Loaded, sent: Request | UnparsedLine, principal: Principal, id: str, at: str
    ) -> tuple[Entry, Transition]:
        # Load what else the command needs
        request = as_stored(read(sent, loaded.table, principal))
        check_seat(request, principal)
        loaded = await opened.repository.with_history(loaded, request, self._dice_source)

        # Decide
        metadata = RecordMetadata(id, at, self._secrets() if needs_dice_secret(request.command) else None)
        record, after = await decide(loaded, request, principal, metadata, self._dice_source)
        require_valid(record)
        entry = Entry(record, encode(record))
        transition = await opened.history.transition_of(record, loaded.last.record, loaded.table, after)
        replying.require_within_limits(opened.log.table, entry, transition)

        # Append
        await opened.repository.append(loaded, entry, after)
        return entry, transition


async def _retrying(opened: OpenTable, attempt: Callable[[Entry | None], Awaitable[T]]) -> T:
    """Optimistic concurrency: work from the last record that is known, and start again if that was stale.

    An append finds that out by its `Conflict`. A refusal has no append, so it stands only if the log has not moved.
    """
    log, stalled = opened.log, 0
    if not log.latest:
        await log.refresh()
    while stalled < MAX_CONFLICTS_WITHOUT_PROGRESS:
        last = log.latest
        try:
            return await attempt(last)
        except Refused as refusal:
            if refusal.code == "unavailable":  # The append may have landed, and only its id can tell.
                raise
            await log.refresh()
            if log.latest == last:
                raise
        except Conflict:
            await log.refresh()
            if log.latest == last:  # Another writer is opening the table, and has not finished.
                stalled += 1
                await asyncio.sleep(0.005 * stalled)
    raise Refused("unavailable", "The store keeps turning the record down, and shows no newer one.")
