"""All that one command brings about: its own events, and then those of the set pieces that it sets off."""

from collections import deque

from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import Credited, PieceBegun, PieceRefused, Prepared, SetPieces, relink
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel import values
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Renamed, Sweep
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log import origins
from doomclock.domain.log.record import MAX_RECORD_BYTES, encode, read_command
from doomclock.domain.secrecy import audience, roles
from doomclock.domain.shared.interval import Advance, IntervalPassed, moves_any

MAX_EVENTS = 1_000


def play(table: TableState, command: Command, context: Context, principal: Principal, by: str | None = None) -> Events:
    """A command's events, then those of the set pieces that it sets off. Only the command itself can be `Refused`."""
    events = (
        decide(table, command, context) if principal.sees_secrets else _from_a_seat(table, command, context, principal)
    )
    if isinstance(events[0], Prepared):
        return (replace(events[0], credit=by, origin=context.dice.origin),)
    if not table.part(SetPieces).pieces:
        return events
    cascade = _Cascade(table, context, by)
    cascade.add(events)
    return cascade.finish()


def _from_a_seat(table: TableState, command: Command, context: Context, principal: Principal) -> Events:
    """Decided on what the seat can see, so that no answer depends on a secret. But time passes for every countdown."""
    seen = audience.table_for_a_seat(table)
    command = roles.permit(seen, command, principal)
    if isinstance(command, Advance) and not moves_any(table, command):
        return (IntervalPassed(command.every),)
    return decide(table if isinstance(command, Sweep) else seen, command, context)


class _Cascade:
    """The events of one record so far, and the pieces that wait their turn."""

    def __init__(self, table: TableState, context: Context, by: str | None) -> None:
        self._table = table
        self._context = context
        self._player = self._credit = by
        self._events: Events = ()
        self._waiting: deque[PieceBegun] = deque()
        self._set_off: frozenset[str] = frozenset()

    def add(self, events: Events, piece: str | None = None) -> None:
        for event in events:
            if isinstance(event, PieceBegun):
                self._queue(event.piece, cause=piece)
                continue
            self._record(event)
            pieces = self._table.part(SetPieces)
            if isinstance(event, Renamed) and (relinked := relink(pieces, event)):
                self._record(relinked)
            if isinstance(event, CountdownEvent) and (reached := set(map(values.name_key, event.milestones()))):
                for link in pieces.links_of(event.name):
                    if values.name_key(link.what) in reached:
                        self._queue(link.piece, cause=event.name)

    def finish(self) -> Events:
        while self._waiting:
            begun = self._waiting.popleft()
            # A checkpoint. Every field but `_waiting` is immutable, so a shallow copy is enough.
            before = {**vars(self), "_waiting": self._waiting.copy()}
            try:
                self._play(begun)
            except Refused as refusal:
                if begun.cause is None:
                    raise
                vars(self).update(before)  # All of a piece, or none.
                self._record(PieceRefused(begun.piece, begun.cause, refusal.code, refusal.message))
        return self._events

    def _play(self, begun: PieceBegun) -> None:
        pieces = self._table.part(SetPieces)
        self._record(begun)
        for place, prepared in enumerate(pieces.pieces[pieces.find(begun.piece)], 1):
            dice = replace(
                self._context.dice, origin=origins.of_prepared_start(prepared.origin, self._context.dice.origin)
            )
            command, context = read_command(prepared.command), replace(self._context, dice=dice)
            if (credit := prepared.credit or (None if begun.cause else self._player)) != self._credit:
                self._credit = credit
                self._record(Credited(credit))
            try:
                self.add(decide(self._table, command, context), begun.piece)
            except Refused as refusal:
                raise Refused(refusal.code, f'Command {place} of "{begun.piece}": {refusal}') from None
            if len(self._events) > MAX_EVENTS:
                raise Refused("too_large", f"One command and its set pieces make at most {MAX_EVENTS:,} events.")
        if len(encode(self._events)) > MAX_RECORD_BYTES:
            raise Refused("too_large", f"One command and its set pieces make at most {MAX_RECORD_BYTES // 1024} KiB.")

    def _queue(self, piece: str, cause: str | None) -> None:
        """Each piece is played at most once in a command, so two that set each other off still end."""
        if piece not in self._set_off:
            self._set_off |= {piece}
            self._waiting.append(PieceBegun(piece, cause))

    def _record(self, event: Event) -> None:
        self._events += (event,)
        self._table = fold(self._table, (event,))
