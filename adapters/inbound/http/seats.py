"""The GM hands out seats, and takes them back."""

import msgspec
import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.seats import ROLES, SeatRole, Seats, seat_link
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.seating import give_seat
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.values import listed


class Named(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class Wanted(Named):
    role: SeatRole | None = None
    buttons: tuple[str, ...] = ()
    cooldown: float = 0


class Address(msgspec.Struct, forbid_unknown_fields=True):
    address: str


async def listing(request: Request) -> Response:
    """The names that have a seat, each one's role and buttons, and whether the caller may give seats. For a GM."""
    seats = await _seats(request).all()
    return access.json(
        {
            "seats": [seat.name for seat in seats],
            "roles": {seat.name: seat.role for seat in seats},
            "buttons": {
                seat.name: {"buttons": [each.line for each in seat.buttons], "cooldown": seat.cooldown}
                for seat in seats
                if seat.buttons
            },
            "may_give": await access.visitor(request) == GM,
            **_addresses(request),
        }
    )


async def grant(request: Request) -> Response:
    """Give someone a seat, in place of any that they had. For the GM's own token."""
    advice = f'Send JSON, as in {{"name": "Ash", "role": "player"}}. The roles are {listed(ROLES)}.'
    wanted, here, table = await access.json_body(request, Wanted, advice), site(request), table_of(request)
    seat, token = await give_seat(here.service, table, wanted.name, wanted.role, wanted.buttons, wanted.cooldown)
    link = seat_link(here.share, table, token)
    qr = segno.make(link, error="m").svg_data_uri(scale=6, border=4, light="#fff")
    return access.json({"ok": True, "name": seat.name, "role": seat.role, "token": token, "link": link, "qr": qr})


async def set_share_address(request: Request) -> Response:
    """Set the address of a tunnel or a proxy, which every new link then has. An empty one takes it away."""
    wanted = await access.json_body(request, Address, 'Send JSON, as in {"address": "https://game.example.com"}.')
    await site(request).share_address.set(wanted.address)
    return access.json({"ok": True, **_addresses(request)})


def _addresses(request: Request) -> dict[str, str | None]:
    return {"share": site(request).share, "share_address": site(request).share_address.chosen}


async def revoke(request: Request) -> Response:
    """Take a seat away, which closes its open pages. For the GM's own token."""
    await _seats(request).revoke((await access.json_body(request, Named, 'Send JSON, as in {"name": "Ash"}.')).name)
    return access.json({"ok": True})


def _seats(request: Request) -> Seats:
    return Seats(site(request).service.store, table_of(request))


# Only POST changes anything, because some button boxes repeat the other methods by themselves.
ROUTES = [
    Route("/api/tables/{table}/seats", listing),
    Route("/api/tables/{table}/seats", grant, methods=["POST"]),
    Route("/api/tables/{table}/seats/revoke", revoke, methods=["POST"]),
    Route("/api/share-address", set_share_address, methods=["POST"]),
]
