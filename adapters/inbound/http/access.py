"""Who is asking, and how they are answered."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TypeVar

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from doomclock.adapters.application import settings
from doomclock.adapters.application.deadlines import Deadlines
from doomclock.adapters.application.seats import Seat
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.share_address import ShareAddress
from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound.http import outside
from doomclock.adapters.inbound.http.credentials import Credentials, bearer_token
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES, too_long
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.obs.link import Link
from doomclock.adapters.outbound.render.jobs import Renders
from doomclock.domain.kernel.principal import GM, VIEWER, Principal
from doomclock.domain.kernel.refusal import Code, Refused
from doomclock.domain.kernel.values import table_name
from doomclock.projections.boards import replies

T = TypeVar("T")

BODY_TIMEOUT = 10.0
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
    """What every route works with. `http` is the address of the service on its own computer."""

    service: Service
    deadlines: Deadlines
    credentials: Credentials
    share_address: ShareAddress
    health: Callable[[], Awaitable[dict[str, str]]]
    http: str
    obs: Link
    location: Location | None = None
    rate_of: Callable[[str], TokenBucket] = field(
        default_factory=lambda: lru_cache(1024)(lambda _address: TokenBucket(ANONYMOUS_A_SECOND, ANONYMOUS_AT_ONCE))
    )

    @cached_property
    def renders(self) -> Renders:
        if not self.location:
            raise Refused("wrong_state", "A replay cannot start a render. Use `doomclock render`.")
        return Renders(self.location)

    @property
    def share(self) -> str:
        """The address at which other devices reach this service."""
        return self.share_address.current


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
    if here.credentials.is_hosts(token):
        return GM
    if "table" in connection.path_params:
        try:
            seat = await here.credentials.seat(table_of(connection), token)
        except Refused as refusal:
            raise refusal.in_public() from None
        if seat:
            connection.scope["seat"] = seat
            return seat.principal
    count_anonymous(connection)
    if "table" not in connection.path_params:
        raise NoToken("That needs the GM's own token. A seat opens only its one table.")
    raise NoToken("That token is not the GM's or a seat's at this table. It may have been revoked: ask for a new link.")


async def visitor(request: Request) -> Principal:
    """Anonymous without a token, and refused with a wrong one. It is found out once for each request."""
    found: Principal = request.scope.get("visitor") or await _from_the_header(request)
    request.scope["visitor"] = found
    return found


def seat_of(request: Request) -> Seat:
    """The seat of a `visitor` who has one."""
    found: Seat = request.scope["seat"]
    return found


def address_of(connection: HTTPConnection) -> str:
    """The visitor's address, even behind a proxy."""
    return outside.visitor_address(_peer(connection), ",".join(connection.headers.getlist("x-forwarded-for")))


def from_outside(connection: HTTPConnection) -> bool:
    return outside.is_outside(_peer(connection), connection.headers, site(connection).share_address.chosen)


async def may_watch(connection: HTTPConnection, principal: Principal) -> bool:
    """A table is closed to an outsider who has no seat, unless its GM has opened it."""
    if principal != VIEWER or not from_outside(connection):
        return True
    try:
        return "table" in connection.path_params and await _viewers(connection) == "anyone"
    except Refused as refusal:
        raise refusal.in_public() from None


async def _viewers(connection: HTTPConnection) -> str:
    return (await settings.load(site(connection).service.store, table_of(connection))).viewers


def _peer(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


async def _from_the_header(request: Request) -> Principal:
    if (token := bearer_token(request.headers.get("authorization", ""))) is not None:
        return await identify(request, token)
    count_anonymous(request)
    return VIEWER


def count_anonymous(connection: HTTPConnection) -> None:
    if not site(connection).rate_of(address_of(connection)).allows():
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
        async with asyncio.timeout(BODY_TIMEOUT):
            async for chunk in request.stream():
                if len(received := received + chunk) > MAX_COMMAND_BYTES:
                    raise too_long()
    except TimeoutError:
        raise Refused("bad_command", f"The request's body did not arrive within {BODY_TIMEOUT:.0f} seconds.") from None
    return received


async def json_body(request: Request, shape: type[T], advice: str) -> T:
    """An empty body reads as an empty object. `advice` ends the refusal of one that is not of that shape."""
    try:
        return msgspec.json.decode(await body(request) or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refused("bad_command", f"The body cannot be read ({error}). {advice}") from None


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
