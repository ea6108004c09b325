"""The GM hands out seats, and takes them back."""

from typing import TypeVar

import msgspec
import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.seats import SeatRole, Seats, seat_link
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.language.names import seat_name
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.controls.seat import known_names

T = TypeVar("T")


class Named(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class Wanted(Named):
    role: SeatRole = "player"


async def listing(request: Request) -> Response:
    """The names that have a seat, each one's role, and whether the caller may give seats. For a GM."""
    roles, may_give = await _seats(request).roles(), await access.visitor(request) == GM
    return access.json({"seats": list(roles), "roles": roles, "may_give": may_give, "share": site(request).share})


async def grant(request: Request) -> Response:
    """Give someone a seat, in place of any that they had. For the GM's own token."""
    wanted = await _read(request, Wanted, '{"name": "Ash", "role": "player"}. The roles are player, crew and gm')
    history = await site(request).service.queries.history(table_of(request))
    known = known_names(await history.state(history.log.seq))
    name, token = await _seats(request).grant(seat_name(wanted.name), wanted.role, known)
    link = seat_link(site(request).share, table_of(request), token)
    qr = segno.make(link, error="m").svg_data_uri(scale=6, border=4, light="#fff")
    return access.json({"ok": True, "name": name, "role": wanted.role, "token": token, "link": link, "qr": qr})


async def revoke(request: Request) -> Response:
    """Take a seat away, which closes its open pages. For the GM's own token."""
    await _seats(request).revoke((await _read(request, Named, '{"name": "Ash"}')).name)
    return access.json({"ok": True})


def _seats(request: Request) -> Seats:
    return Seats(site(request).service.store, table_of(request))


async def _read(request: Request, shape: type[T], example: str) -> T:
    try:
        return msgspec.json.decode(await access.body(request), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refused("bad_command", f"Name the seat in JSON, as in {example}.") from None


# Only POST changes anything, because some button boxes repeat the other methods by themselves.
ROUTES = [
    Route("/api/tables/{table}/seats", listing),
    Route("/api/tables/{table}/seats", grant, methods=["POST"]),
    Route("/api/tables/{table}/seats/revoke", revoke, methods=["POST"]),
]
