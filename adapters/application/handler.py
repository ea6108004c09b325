"""The write side. Every command, from the CLI, the library, NATS or HTTP, takes this one path: load, decide, append."""

import asyncio
import os
from collections.abc import Callable
from datetime import UTC, datetime

from doomclock.adapters.application.admission import check_seat
from doomclock.adapters.application.history import History
from doomclock.adapters.application.idempotency import own_id
from doomclock.adapters.application.open_tables import OpenTable, OpenTables
from doomclock.adapters.application.queries import board_at
from doomclock.adapters.application.unread import Unread, read
from doomclock.domain.kernel.dice import REAL_DICE, Rolling
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.decider import RecordMetadata, draws_secret, next_record
from doomclock.domain.log.record import Entry, Record, command_of, encode, opening, timestamp
from doomclock.projections.boards import gm, public, replies, sizes
from doomclock.projections.boards.replies import Accepted
from doomclock.projections.transition import Transition

STALEMATES = 20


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
    """`timeout` is the seconds that a command may take. A `dry_run` rolls with a throwaway secret."""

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
        self._rolling = Rolling(real=False, throwaway=secrets()) if dry_run else REAL_DICE
        self._clock = clock
        self._secrets = secrets

    async def _handle(
        self, opened: OpenTable, last: Entry | None, sent: Request | Unread, principal: Principal, id: str
    ) -> Accepted | None:
        """Play a command right after the record `last`. None if another writer appended there first."""
        at = timestamp(self._clock())

        # Load
        request = read(sent, await opened.history.state(last.record.tip if last else 0), principal)
        check_seat(request, principal)
        past = await opened.repository.load(last, request.command, lambda: opening(new_id(), at, self._secrets()))

        # Decide
        metadata = RecordMetadata(id, at, self._secrets() if draws_secret(request.command) else None)
        record, after = next_record(past, request, principal, metadata, self._rolling)
        entry = Entry(record, encode(record))
        transition = await opened.history.transition_of(record, past.last.record, past.table, after)
        reply = _reply(opened.history.log.table, transition, entry.line, principal)

        # Append
        return reply if await opened.repository.append(past, entry, after) else None

    async def submit(self, table: str, request: Request | Unread, principal: Principal, waited: float = 0) -> Accepted:
        """The reply to an accepted command, once its record is durable. Raises `Refused` otherwise.

        The seconds that it has already `waited` count against the service's patience.
        """
        opened, id = self._tables[table], request.id or new_id()
        opened.rate_limiter.admit(principal)
        if self._timeout is not None and waited >= self._timeout:
            raise unknown_outcome("The command waited too long to be played.", id)
        try:
            async with asyncio.timeout(self._timeout and self._timeout - waited), opened.turn:
                reply = await self._until_it_lands(opened, request, principal, own_id(id, principal))
        except TimeoutError:
            raise unknown_outcome("The store did not answer in time.", id) from None
        except Refused as refusal:
            told = refusal if principal.sees_secrets else refusal.for_a_seat()
            raise unknown_outcome(told.message, id) if told.code == "unavailable" else told from None
        if "id" in reply:
            reply["id"] = id  # As its sender knows it, without a seat's prefix.
        return reply

    async def _until_it_lands(
        self, opened: OpenTable, request: Request | Unread, principal: Principal, id: str
    ) -> Accepted:
        """Optimistic concurrency: decide on what is known of the table, and let the append find out if that was stale.

        The id is sought and the command decided at one known record, so the append vouches for both.
        A refusal has no append to vouch for it, so it stands only if the log turns out not to have moved.
        """
        history, stalemates = opened.history, 0
        if not history.log.latest:
            await history.log.refresh()
        while stalemates < STALEMATES:
            known = history.log.latest
            if known and request.id and (earlier := await opened.ids.find(id, principal, known.record)):
                return await _repeated(history, earlier, request, principal)
            try:
                if reply := await self._handle(opened, known, request, principal, id):
                    return reply
            except Refused as refusal:
                if refusal.code == "unavailable":  # The append may have landed, and only its id can tell.
                    raise
                await history.log.refresh()
                if history.log.latest is known:
                    raise
                continue
            await history.log.refresh()
            if history.log.latest is known:  # Two writers are opening the table, and the other has not finished.
                stalemates += 1
                await asyncio.sleep(0.005 * stalemates)
        raise Refused("unavailable", "The store keeps turning the record down, and shows no newer one.")


def _reply(table: str, transition: Transition, line: bytes, principal: Principal) -> Accepted:
    reply = replies.accepted(transition, gm.board(table, transition.record.seq, transition.after), line)
    sizes.check(transition, line, reply)
    if principal.sees_secrets:
        return reply
    return replies.accepted_in_public(transition, public.board(table, transition.record.version, transition.after))


async def _repeated(history: History, earlier: Record, sent: Request | Unread, principal: Principal) -> Accepted:
    request = read(sent, await history.state(earlier.seq - 1), principal)
    by_another = earlier.by != request.by and not (earlier.player or earlier.amendment)
    if command_of(earlier) != request.command or by_another:
        raise Refused("conflict", f"The id {request.id} was already used for another command. Give this one a new id.")
    await history.log.refresh()
    transition = await history.transition(earlier.seq)
    board = await board_at(history, history.log.seq, in_public=not principal.sees_secrets)
    if principal.sees_secrets:
        return replies.accepted(transition, board, (await history.log.entry(earlier.seq)).line)
    return replies.accepted_in_public(transition, board)
