"""Gives a seat as it was asked for, at the command line or over HTTP, once its name and its lines have been read."""

from collections.abc import Sequence

from doomclock.adapters.application.seats import Button, Seat, SeatRole, Seats
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.messages import Envelope, Request
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.record import written
from doomclock.projections.controls.seat import known_names

MAX_BUTTONS = 50
MAX_COOLDOWN = 3600


async def give_seat(
    service: Service, table: str, name: str, role: SeatRole | None, lines: Sequence[str] = (), cooldown: float = 0
) -> tuple[Seat, str]:
    """The seat and its token. With no `role`, it is a button seat if it has `lines`, and otherwise a player's."""
    role = role or ("button" if lines else "player")
    if not name_key(name):
        raise Refused("bad_command", "A seat needs its holder's name.")
    if role != "button" and (lines or cooldown):
        raise Refused("bad_command", f"Only a button seat has buttons and a cooldown, and this is a {role} seat.")
    if role == "button" and not 1 <= len(lines) <= MAX_BUTTONS:
        raise Refused("bad_command", f"A button seat has 1 to {MAX_BUTTONS} lines, such as `gain doom 1`.")
    if not 0 <= cooldown <= MAX_COOLDOWN:
        raise Refused("bad_command", f"A cooldown is 0 to {MAX_COOLDOWN:,} seconds.")
    history = await service.queries.history(table)
    state = await history.state(history.log.seq)
    buttons = tuple([await _button(service, table, state, line) for line in dict.fromkeys(map(str.strip, lines))])
    seat = Seat(slots_of(Envelope)["by"].accept(name), role, buttons, cooldown)
    name, token = await Seats(service.store, table).grant(seat, known_names(state))
    return Seat(name, role, buttons, cooldown), token


async def _button(service: Service, table: str, state: TableState, line: str) -> Button:
    try:
        request = parse(line, state)
        await _require_known_names(service, table, request)
    except Refused as refusal:
        message = f"The button {line[:80]!r} cannot be read. {refusal}"
        raise Refused(refusal.code, message, suggestions=refusal.suggestions) from None
    if request.id or request.expect is not None:
        raise Refused("bad_command", "A button is pressed many times, so its line takes no `id` or `expect`.")
    return Button(line, written(request.command), request.by)


async def _require_known_names(service: Service, table: str, request: Request) -> None:
    """A mistyped name would make a dead button. Any other refusal may have passed by the time that it is pressed."""
    try:
        await service.queries.preview(table, request, spell)
    except Refused as refusal:
        if refusal.code in ("unknown_name", "wrong_kind"):
            raise
