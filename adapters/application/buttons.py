"""Plays a button seat's press: one of its fixed commands, with the GM's authority and a public reply."""

from datetime import datetime
from math import ceil
from time import monotonic

from doomclock.adapters.application.history import History
from doomclock.adapters.application.idempotency import scoped_id
from doomclock.adapters.application.queries import board_at
from doomclock.adapters.application.seats import Seat
from doomclock.adapters.application.service import Service
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Record
from doomclock.projections.boards import public, replies
from doomclock.projections.boards.replies import Accepted

BURST, BURST_SECONDS = 60, 12  # The limit of a seat that has no cooldown.
ATTEMPTS = 20


async def press(service: Service, table: str, seat: Seat, request: Request, waited: float = 0) -> Accepted:
    """`request` is one of the seat's own commands.

    The cooldown is read from the log, and the command expects the record that was read last. Of two presses on two
    workers, only one can therefore be played.
    """
    principal, arrived = Principal("gm", seat.name), monotonic() - waited
    for _ in range(ATTEMPTS):
        history = await service.queries.history(table)
        seq = history.log.seq
        recent = await _recent_presses(history, seq, seat, now := service.clock())
        if not (request.id and any(record.id == scoped_id(request.id, principal) for record in recent)):
            _require_cooled_down(seat, recent, now)
        command = _following_renames(request.command, await history.state(seq))
        expecting = Request(command=command, by=request.by, id=request.id, expect=seq)
        try:
            reply = await service.commands.submit(table, expecting, principal, monotonic() - arrived)
        except Refused as refusal:
            if refusal.code == "conflict" and history.log.seq != seq:
                continue
            raise _without_secrets(refusal) from None
        board = await board_at(history, history.log.seq, in_public=True)
        return replies.accepted_in_public(await history.transition(reply["seq"]), board)
    raise Refused("too_many", "The table is too busy just now. Press again.")


def _following_renames(command: Command, table: TableState) -> Command:
    for was, now in public.renamed(table).items():
        if not table.look_for(was):
            command = command.following(was, now)
    return command


async def _recent_presses(history: History, seq: int, seat: Seat, now: datetime) -> list[Record]:
    """Newest first. A press that has been undone still counts."""
    found = []
    async for record in history.log.backward(1, seq):
        # Either way, since a clock that was set back must not lock the seat out until it catches up.
        if abs(_seconds_since(record, now)) >= (seat.cooldown or BURST_SECONDS):
            break
        if record.seat == seat.name:
            found.append(record)
    return found


def _require_cooled_down(seat: Seat, recent: list[Record], now: datetime) -> None:
    if seat.cooldown and recent:
        left = ceil(seat.cooldown - _seconds_since(recent[0], now))
        raise Refused("too_many", f"This seat can press again in {left:,} s.")
    if len(recent) >= BURST:
        raise Refused("too_many", f"A seat gets {BURST} presses in {BURST_SECONDS} seconds. Slow down.")


def _seconds_since(record: Record, now: datetime) -> float:
    return (now - datetime.fromisoformat(record.at)).total_seconds()


def _without_secrets(refusal: Refused) -> Refused:
    """The command was decided on the whole table, so its cause may tell of a secret."""
    if refusal.code == "unavailable":
        return Refused("unavailable", "The table cannot be reached just now.", refusal.id)
    return Refused("wrong_state", "That button does nothing just now.")
