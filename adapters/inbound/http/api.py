"""Commands, boards, tables and health over HTTP."""

import time

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from doomclock.adapters.application import settings
from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.deadlines import DEADLINE
from doomclock.adapters.application.handler import unknown_outcome
from doomclock.adapters.inbound import service_log
from doomclock.adapters.inbound.http import access, permissions, presses
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.language.parse import unparsed
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import name_key


async def command(request: Request) -> Response:
    """Play one command, sent as a line or as JSON, whatever its content type says."""
    here, table = site(request), table_of(request)
    arrived = time.monotonic() - here.deadlines.waited(request.headers.get(DEADLINE))
    body = await access.body(request)
    try:
        visitor = await permissions.admit(request, "POST commands")
    except Refused as refusal:  # Seats are in the store, which may be failing over.
        raise (
            unknown_outcome(refusal.message, unparsed(body).id) if refusal.code == "unavailable" else refusal
        ) from None
    reply = await presses.reply(request, body, visitor, time.monotonic() - arrived)
    service_log.answered("http", table, reply)
    return access.json(reply, 200 if reply["ok"] else access.status_of(reply["error"]["code"]))


async def board(request: Request) -> Response:
    """The public board or, with the GM's token, the GM's: now, or just after record `at`."""
    service, table = site(request).service, table_of(request)
    at = access.number(request, "at")
    if at is not None:
        await permissions.admit(request, "GET board?at=1")  # Record numbers count hidden commands too.
    elif not (await access.visitor(request)).sees_secrets:
        return access.json((await _on_air(request)).board)
    return access.json(await service.queries.board(table, at=at, in_public=access.flag(request, "public")))


async def events(request: Request) -> Response:
    """A page of the public events `after` a version or, for a GM, of all the events after a seq."""
    visitor, after = await access.visitor(request), access.number(request, "after") or 0
    in_public, held = not visitor.sees_secrets or access.flag(request, "public"), visitor.role == "viewer"
    return access.json(
        await site(request).service.queries.events(table_of(request), after, in_public=in_public, held=held)
    )


async def values(request: Request) -> Response:
    """The public board as one flat object, such as `{"doom": 3, "old-mill.ticks": 2}`."""
    return access.json((await _on_air(request)).values())


async def value(request: Request) -> Response:
    """One of the public board's values, as plain text."""
    found = (await _on_air(request)).values().get(name_key(request.path_params["key"]))
    if found is None:
        raise Refused("unknown_name", "No value on the public board has that key. `GET …/values` lists them all.")
    return PlainTextResponse(str(found))


async def _on_air(request: Request) -> Airing:
    held = (await access.visitor(request)).role == "viewer"
    return await site(request).service.queries.on_air(table_of(request), held=held)


async def get_settings(request: Request) -> Response:
    """The table's settings: its grace in seconds, and who may watch it from outside."""
    return access.json((await settings.load(site(request).service.store, table_of(request))).shown())


async def post_settings(request: Request) -> Response:
    """Change the settings that the body names, and answer with them all."""
    service, change = site(request).service, settings.read_change(await access.body(request))
    return access.json((await settings.update(service.store, table_of(request), change, service.clock())).shown())


async def tables(request: Request) -> Response:
    """The tables that are not empty. For the GM's own token."""
    return access.json({"tables": await site(request).service.store.tables()})


async def health(request: Request) -> Response:
    """Whether a command could be taken and published now: 200 if so, and else 503."""
    parts = await site(request).health()
    ok = all(state in ("ok", "off") for state in parts.values())
    return access.json({"ok": ok, **parts}, 200 if ok else 503)


ROUTES = [
    Route("/api/tables/{table}/commands", command, methods=["POST"]),
    Route("/api/tables/{table}/board", board),
    Route("/api/tables/{table}/events", events),
    Route("/api/tables/{table}/values", values),
    Route("/api/tables/{table}/values/{key}", value),
    Route("/api/tables/{table}/settings", get_settings),
    Route("/api/tables/{table}/settings", post_settings, methods=["POST"]),
    Route("/api/tables", tables),
    Route("/healthz", health),
]
