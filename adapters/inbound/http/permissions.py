"""Who may use each route. This one table guards the routes, drives their tests and is printed in the manual."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Literal, NamedTuple, get_args

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.inbound.http import access
from doomclock.domain.kernel.principal import GM, VIEWER, Principal
from doomclock.domain.kernel.refusal import Refused

# A role, or the `host`: whoever has the service's own token, and so is the GM of every table.
Caller = Literal["viewer", "button", "player", "crew", "gm", "host"]
CALLERS: tuple[Caller, ...] = get_args(Caller)
ANYONE, PLAYING, CREW, GMS, HOST = (
    CALLERS[CALLERS.index(least) :] for least in ("viewer", "button", "crew", "gm", "host")
)
TABLE = "/api/tables/{table}/"


class Row(NamedTuple):
    callers: tuple[Caller, ...]
    does: str


# A path without a leading slash is under TABLE. A row with a query is one that its route checks with `admit`.
ROUTES = {
    "GET board": Row(ANYONE, "The board, with its secrets only for a GM"),
    "GET events": Row(ANYONE, "The events since a point, likewise"),
    "GET live": Row(ANYONE, "The WebSocket, likewise"),
    "GET values": Row(ANYONE, "The public board as one flat object"),
    "GET values/{key}": Row(ANYONE, "One of those values, as text"),
    "POST commands": Row(PLAYING, "Play a command that the role may"),
    "GET landed": Row(PLAYING, "Whether one's own command landed"),
    "GET seat/controls": Row(("player",), "A player's buttons"),
    "GET buttons": Row(("button",), "A button seat's lines"),
    "GET crew/controls": Row(("crew",), "The crew's buttons"),
    "GET export?public=true": Row(CREW, "Public recaps, and the files for a video"),
    "GET nights": Row(CREW, "The game nights, each with its head"),
    "GET export?public=false": Row(GMS, "The log, and recaps with their secrets"),
    "GET board?at=1": Row(GMS, "An earlier board"),
    "GET odds": Row(GMS, "The odds"),
    "GET controls": Row(GMS, "The console's buttons"),
    "GET timeline": Row(GMS, "The console's timeline"),
    "GET preview": Row(GMS, "The console's panels at an earlier record"),
    "GET rehearsal": Row(GMS, "What a command would change, without playing it"),
    "GET pieces": Row(GMS, "The set pieces, as the console edits them"),
    "GET catalogue": Row(GMS, "The form of every command"),
    "GET completions": Row(GMS, "What could come next on a line"),
    "GET meaning": Row(GMS, "A line as a JSON command"),
    "GET trackers": Row(GMS, "The trackers that the table can start"),
    "POST trackers/trial": Row(GMS, "Try a tracker's definition on a scratch table"),
    "GET people": Row(GMS, "The names at the table"),
    "GET settings": Row(GMS, "The grace, and who may watch"),
    "POST settings": Row(GMS, "Change those"),
    "GET countdown": Row(GMS, "One countdown's history, with its reasons"),
    "GET finished": Row(GMS, "The countdowns that have left the board"),
    "GET seats": Row(GMS, "List the seats"),
    "GET recordings": Row(GMS, "The recordings that OBS made"),
    "GET obs": Row(GMS, "How the link to OBS stands"),
    "POST obs/overlay": Row(GMS, "Put this table's overlay in OBS"),
    "POST obs/connect": Row(HOST, "Link the service to OBS"),
    "POST obs/disconnect": Row(HOST, "End that link"),
    "POST seats": Row(HOST, "Give a seat"),
    "POST seats/revoke": Row(HOST, "Revoke a seat"),
    "POST /api/share-address": Row(HOST, "Set the address of a tunnel or a proxy"),
    "POST rename": Row(HOST, "Rename the table"),
    "POST delete": Row(HOST, "Delete the table, after a backup"),
    "POST carry-over": Row(HOST, "Set up a new table as this one stands"),
    "GET /api/backup": Row(HOST, "A backup of the whole store"),
    "GET render": Row(HOST, "How the render is going"),
    "POST render": Row(HOST, "Start a render"),
    "POST render/cancel": Row(HOST, "Cancel it"),
    "GET /api/tables": Row(HOST, "List the tables"),
    "GET /": Row(ANYONE, "Leads to the console"),
    "GET /console/{table}": Row(ANYONE, "The console's page, which holds nothing until it has a token"),
    "GET /crew/{table}": Row(ANYONE, "The crew's page, likewise"),
    "GET /seat/{table}": Row(ANYONE, "A player's page, likewise"),
    "GET /buttons/{table}": Row(ANYONE, "A button seat's page, likewise"),
    "GET /overlay/{table}": Row(ANYONE, "The overlay"),
    "GET /overlay/{table}/loader.html": Row(ANYONE, "A local file that opens the overlay"),
    "GET /static": Row(ANYONE, "The pages' scripts and styles"),
    "GET /openapi.json": Row(ANYONE, "The OpenAPI document"),
    "GET /healthz": Row(ANYONE, "The service's health"),
}
_WHOSE: dict[Caller, str] = {
    "button": "a seat that plays",
    "player": "a player's seat",
    "crew": "a crew seat",
    "gm": "the GM alone",
    "host": "the GM who runs the service, and no seat",
}


def name_of(method: str, path: str) -> str:
    return f"{'GET' if method == 'HEAD' else method} {path.removeprefix(TABLE)}"


def callers_of(route: str) -> tuple[Caller, ...]:
    """The first row of a route lets its callers in. One that has no row is closed to all but the host."""
    return next((row.callers for name, row in ROUTES.items() if route in (name, name.partition("?")[0])), HOST)


async def admit(request: Request, route: str) -> Principal:
    principal, callers = await access.visitor(request), callers_of(route)
    if not await access.may_watch(request, principal):
        raise access.NoToken("This table is open only to those who have a seat. Ask its GM for a link.")
    if ("host" if principal == GM else principal.role) in callers:
        return principal
    if principal.role == "viewer" and principal.seat:
        raise Refused("forbidden", "A viewer can only watch.")
    if principal == VIEWER:
        raise access.NoToken("This needs a token: send the header `Authorization: Bearer TOKEN`.")
    raise Refused("forbidden", f"That is for {_WHOSE[callers[0]]}.")


def guarded(route: Route) -> Route:
    endpoint: Callable[[Request], Awaitable[Response]] = route.endpoint

    @wraps(endpoint)
    async def guard(request: Request) -> Response:
        name = name_of(request.method, route.path)
        if callers_of(name) == ANYONE and not route.path.startswith(TABLE):
            return await endpoint(request)
        principal = await admit(request, name)
        try:
            return await endpoint(request)
        except Refused as refusal:
            raise refusal if principal.sees_secrets else refusal.in_public() from None

    return Route(route.path, guard, methods=route.methods)
