"""Starts, follows and cancels a render, for the console's Export panel."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.downloads import night_of, timing_of
from doomclock.adapters.outbound.render.spec import SUFFIXES, read_size
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed

_PASSED_ON = ("session", "recording", "start", "pause", "end", "offset", "fps", "timeline_start", "size", "options")


async def start(request: Request) -> Response:
    """Starts a render, with the options of `doomclock render` and a `format` of folder, mov or png."""
    typed = request.query_params.get("format", "").strip().lower() or "folder"
    if not (chosen := next((each for each in SUFFIXES if each == typed), None)):
        raise Refused("bad_command", f"A render's format is {listed(SUFFIXES, 'or')}, not {typed[:40]!r}.")
    asked = [
        (name, value) for name, value in request.query_params.multi_items() if name in _PASSED_ON and value.strip()
    ]
    _check(request, dict(asked))
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in asked]
    return access.json(site(request).renders.start(table_of(request), chosen, arguments), 202)


async def status(request: Request) -> Response:
    """How the table's latest render is going."""
    return access.json(site(request).renders.status(table_of(request)))


async def cancel(request: Request) -> Response:
    """Stops the table's render, and removes what it has made."""
    return access.json(site(request).renders.cancel(table_of(request)))


def _check(request: Request, asked: dict[str, str]) -> None:
    """What cannot be read is refused at once, and not by the process a second later."""
    if not all(value.isprintable() for value in asked.values()):
        raise Refused("bad_command", "A render's options cannot hold control characters.")
    night_of(request)
    timing_of(request)
    read_size(asked.get("size", "1920x1080"))


ROUTES = [
    Route("/api/tables/{table}/render", start, methods=["POST"]),
    Route("/api/tables/{table}/render", status),
    Route("/api/tables/{table}/render/cancel", cancel, methods=["POST"]),
]
