"""Commands as they are posted, and the buttons of a button seat."""

import contextlib
import re

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application import buttons
from doomclock.adapters.application.seats import Button, Seat
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel import messages
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import MAX_NAME, Name, name_key
from doomclock.domain.log.record import read_command
from doomclock.projections.boards import replies
from doomclock.projections.boards.replies import Reply


class Press(msgspec.Struct, forbid_unknown_fields=True):
    button: str
    id: Name | None = None


async def reply(request: Request, body: bytes, visitor: Principal, waited: float) -> Reply:
    service, table = site(request).service, table_of(request)
    if visitor.role != "button":
        return await reply_to(service, table, body, visitor, waited)
    try:
        seat = access.seat_of(request)
        return await buttons.press(service, table, seat, _pressed(seat, body), waited)
    except Refused as refusal:
        return replies.refused(refusal)


def _pressed(seat: Seat, body: bytes) -> messages.Request:
    """One of the seat's lines, bare or as a `Press`, or the same command in other words. Only an `id` may be added."""
    try:
        sent = msgspec.json.decode(body, type=Press)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        line, _, id = body.decode(errors="replace").strip().partition(" id=")
        sent = Press(line, id[:MAX_NAME] or None)
    for button in seat.buttons:
        if name_key(sent.button) == name_key(button.line) and re.fullmatch(r"[\w.:-]*", sent.id or ""):
            return _request(button, sent.id)
    with contextlib.suppress(Refused):
        read = parse(body)
        for button in seat.buttons:
            if read == _request(button, read.id):
                return read
    raise Refused("forbidden", "This seat can press its own buttons, and nothing else.")


def _request(button: Button, id: str | None) -> messages.Request:
    return messages.Request(command=read_command(button.command), by=button.by, id=id)


async def listing(request: Request) -> Response:
    """A button seat's name, its lines and its cooldown in seconds."""
    seat = access.seat_of(request)
    return access.json({"name": seat.name, "buttons": [each.line for each in seat.buttons], "cooldown": seat.cooldown})


ROUTES = [Route("/api/tables/{table}/buttons", listing)]
