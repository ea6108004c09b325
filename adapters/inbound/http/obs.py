"""The console's side of the link to OBS."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.inbound.http import access, loader
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.outbound.obs import recordings, target

_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")


class Connection(msgspec.Struct, forbid_unknown_fields=True):
    url: str
    password: str = ""


class Placing(msgspec.Struct, forbid_unknown_fields=True):
    options: str = ""


async def status(request: Request) -> Response:
    """How the link to OBS stands. For the GM."""
    return _status(request)


async def connect(request: Request) -> Response:
    """Link to an OBS, and again whenever the service starts. For the GM's own token."""
    asked = await access.json_body(
        request, Connection, 'The body is JSON, as in {"url": "ws://127.0.0.1:4455", "password": "…"}.'
    )
    site(request).obs.choose(target.address(asked.url), asked.password)
    return _status(request)


async def disconnect(request: Request) -> Response:
    """End the link to OBS, and forget its password. For the GM's own token."""
    site(request).obs.choose(None)
    return _status(request)


async def add(request: Request) -> Response:
    """Put the overlay in OBS's current scene, unless it is there. For the GM."""
    here, table = site(request), table_of(request)
    placing = await access.json_body(request, Placing, 'The body is JSON, as in {"options": "theme=neon"}.')
    asked = parse_qsl(placing.options.removeprefix("?"))
    query = urlencode([(name, value) for name, value in asked if name in loader.OPTIONS])
    near = (urlsplit(str(here.obs.status(table)["url"])).hostname or "") in _THIS_COMPUTER
    overlay = f"{here.http if near else here.share_address.own}/overlay/{table}?{query}".removesuffix("?")
    return access.json({"ok": True, "text": await here.obs.add(table, overlay)})


async def listing(request: Request) -> Response:
    """The recordings and streams that OBS made. For the GM."""
    return access.json({"recordings": await recordings.load_recordings(site(request).service.store)})


def _status(request: Request) -> Response:
    return access.json(site(request).obs.status(table_of(request)))


ROUTES = [
    Route("/api/tables/{table}/obs", status),
    Route("/api/tables/{table}/obs/connect", connect, methods=["POST"]),
    Route("/api/tables/{table}/obs/disconnect", disconnect, methods=["POST"]),
    Route("/api/tables/{table}/obs/overlay", add, methods=["POST"]),
    Route("/api/tables/{table}/recordings", listing),
]
