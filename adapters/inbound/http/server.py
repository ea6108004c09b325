"""The web application, and uvicorn running it inside the service's own event loop."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Collection, Iterator
from functools import partial
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from doomclock.adapters.inbound.http import (
    access,
    api,
    console,
    crew,
    downloads,
    loader,
    obs,
    odds,
    pages,
    permissions,
    presses,
    renders,
    seats,
    tables,
    trackers,
)
from doomclock.adapters.inbound.http.access import Site
from doomclock.adapters.inbound.http.audience import Audience
from doomclock.adapters.inbound.http.connections import MAX_CONNECTIONS, HttpConnection, WaitingConnections
from doomclock.adapters.inbound.http.credentials import Credentials
from doomclock.adapters.inbound.http.guard import Guard
from doomclock.adapters.inbound.http.live_connection import LiveConnection
from doomclock.adapters.inbound.http.viewer import MAX_FRAME_BYTES
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards import replies

_MODULES = (api, seats, presses, console, crew, odds, obs, downloads, renders, tables, trackers, loader, pages)
ROUTES = [route for module in _MODULES for route in module.ROUTES]


def routes(audience: Audience) -> list[BaseRoute]:
    """The route for commands admits its own callers, since it must first note the time and read the command's id."""
    guarded = [
        permissions.guarded(route) if isinstance(route, Route) and route.endpoint is not api.command else route
        for route in ROUTES
    ]
    return [*guarded, WebSocketRoute("/api/tables/{table}/live", audience.admit)]


def application(site: Site, audience: Audience, hosts: Collection[str], origins: Collection[str]) -> ASGIApp:
    app = Starlette(
        routes=routes(audience),
        middleware=[Middleware(_limit_outsiders)],
        exception_handlers=dict.fromkeys((Refused, HTTPException, ClientDisconnect), _refuse),
    )
    app.state.site = site
    app.router.redirect_slashes = False  # It would send a visitor from a proxy's https:// to http://.
    return Guard(app, site.share_address, hosts, origins)


def _limit_outsiders(app: ASGIApp) -> ASGIApp:
    """The pages need no token, so an outsider's requests for them count as anonymous. The API counts its own."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not scope["path"].startswith("/api/"):
            try:
                if access.from_outside(request := Request(scope)):
                    access.count_anonymous(request)
            except Refused as refusal:
                return await access.refusal_response(refusal)(scope, receive, send)
        return await app(scope, receive, send)

    return limited


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if error.status_code == 404 and (path := request.scope["path"]).endswith("/") and path.strip("/"):
            return RedirectResponse(f"/{quote(path.strip('/'))}?{request.url.query}".removesuffix("?"))
        refusal = Refused("bad_command", f"{error.detail}. The routes and their methods are in /openapi.json.")
        response = access.json(replies.refused(refusal), error.status_code)
        response.headers.update(error.headers or {})
        return response
    return access.refusal_response(error if isinstance(error, Refused) else Refused("bad_command", "The client left."))


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The service decides when to stop, and in what order.


@contextlib.asynccontextmanager
async def serving(app: ASGIApp, listener: socket.socket, credentials: Credentials) -> AsyncIterator[None]:
    """On leaving, answers the requests that it has and closes every WebSocket."""
    _allow_open_files(2 * MAX_CONNECTIONS)
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        http=partial(HttpConnection, WaitingConnections(), credentials),  # type: ignore[arg-type]
        ws=LiveConnection,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,  # It would compress the same frame again for every viewer.
        timeout_graceful_shutdown=5,
    )
    server = _Server(config)
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await running


def _allow_open_files(wanted: int) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows has no such limit.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
