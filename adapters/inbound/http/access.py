"""Who is asking, and how they are answered."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from doomclock.adapters.application.deadlines import Deadlines
from doomclock.adapters.application.seats import Seats
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES, too_long
from doomclock.adapters.outbound.obs.link import Link
from doomclock.domain.kernel.principal import GM, VIEWER, Principal
from doomclock.domain.kernel.refusal import Code, Refused
from doomclock.domain.kernel.values import table_name
from doomclock.projections.boards import replies

BODY_PATIENCE = 10.0
ANONYMOUS_A_SECOND, ANONYMOUS_AT_ONCE = 200, 1000
STATUS: dict[Code, int] = {
    "bad_command": 400,
    "forbidden": 403,
    "unknown_name": 404,
    "too_large": 413,
    "too_many": 429,
    "unavailable": 503,
}


@dataclass(frozen=True)
class Site:
    """What every route works with. `share` is the address at which other devices reach this service."""

    service: Service
    deadlines: Deadlines
    token: str
    share: str
    health: Callable[[], Awaitable[dict[str, str]]]
    http: str
    obs: Link
    rate_of: Callable[[str], TokenBucket] = field(
        default_factory=lambda: lru_cache(1024)(lambda _address: TokenBucket(ANONYMOUS_A_SECOND, ANONYMOUS_AT_ONCE))
    )


class NoToken(Refused):
    def __init__(self, message: str) -> None:
        super().__init__("forbidden", message)


def site(connection: HTTPConnection) -> Site:
    found: Site = connection.app.state.site
    return found


def table_of(connection: HTTPConnection) -> str:
    return table_name(connection.path_params["table"])


async def identify(connection: HTTPConnection, token: str) -> Principal:
    here = site(connection)
    if hmac.compare_digest(token.encode(errors="replace"), here.token.encode()):
        return GM
    if "table" in connection.path_params:
        try:
            holder = await Seats(here.service.store, table_of(connection)).holder(token)
        except Refused as refusal:
            raise refusal.in_public() from None
        if holder:
            return holder
    _count_anonymous(connection)
    if "table" not in connection.path_params:
        raise NoToken("That needs the GM's own token. A seat opens only its one table.")
    raise NoToken("That token is not the GM's or a seat's at this table. It may have been revoked: ask for a new link.")


async def visitor(request: Request) -> Principal:
    """Anonymous without a token, and refused with a wrong one. It is found out once for each request."""
    found: Principal = request.scope.get("visitor") or await _from_the_header(request)
    request.scope["visitor"] = found
    return found


async def _from_the_header(request: Request) -> Principal:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return await identify(request, token.strip())
    _count_anonymous(request)
    return VIEWER


def _count_anonymous(connection: HTTPConnection) -> None:
    if not site(connection).rate_of(connection.client.host if connection.client else "").allows():
        raise Refused(
            "too_many",
            f"Without a valid token, an address may ask {ANONYMOUS_A_SECOND} times a second. "
            "The table's WebSocket sends every change unasked.",
        )


async def body(request: Request) -> bytes:
    """Read no further than the limit, whatever length the request claims."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_COMMAND_BYTES:
        raise too_long()
    received = b""
    try:
        async with asyncio.timeout(BODY_PATIENCE):
            async for chunk in request.stream():
                if len(received := received + chunk) > MAX_COMMAND_BYTES:
                    raise too_long()
    except TimeoutError:
        raise Refused("bad_command", f"The request's body did not arrive within {BODY_PATIENCE:.0f} seconds.") from None
    return received


def number(request: Request, name: str, default: int | None = None) -> int | None:
    """A whole number from the query string."""
    typed = request.query_params.get(name)
    if typed is None:
        return default
    if not (typed.isascii() and typed.isdecimal() and len(typed) < 19):
        raise Refused("bad_command", f"`{name}` takes a whole number from 0 up.")
    return int(typed)


def flag(request: Request, name: str) -> bool:
    return request.query_params.get(name, "false").lower() not in ("false", "0", "no")


def json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def status_of(code: Code) -> int:
    """What the table's state refuses is a 409."""
    return STATUS.get(code, 409)


def refusal_response(refusal: Refused) -> Response:
    """Any route may simply raise `Refused`."""
    response = json(replies.refused(refusal), 401 if isinstance(refusal, NoToken) else status_of(refusal.code))
    if isinstance(refusal, NoToken):
        response.headers["WWW-Authenticate"] = "Bearer"
    if refusal.code == "too_many":
        response.headers["Retry-After"] = "1"
    return response
