"""The pages: plain files, the same for every table."""

import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from doomclock import schemas
from doomclock.adapters import web
from doomclock.adapters.inbound.http.access import table_of

STATIC = Path(web.__file__).parent / "static"
SCHEMAS = Path(schemas.__file__).parent

# Python takes these from the Windows registry, where any program may have put a type that a browser then refuses.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
for _suffix, _media_type in MEDIA_TYPES.items():
    mimetypes.add_type(_media_type, _suffix)


def _page(name: str, summary: str) -> Callable[[Request], Awaitable[Response]]:
    async def serve(request: Request) -> Response:
        table_of(request)
        return FileResponse(STATIC / name / "index.html")

    serve.__doc__ = summary
    return serve


async def openapi(_: Request) -> Response:
    """This document."""
    response = FileResponse(SCHEMAS / "openapi.json")
    response.chunk_size = 8192  # Each client that does not read holds a few chunks in memory.
    return response


async def front_door(_: Request) -> Response:
    """Leads to the main table's console."""
    return RedirectResponse("/console/main")


ROUTES = [
    Route("/", front_door),
    Route("/overlay/{table}", _page("overlay", "The overlay, for a browser source in OBS.")),
    Route("/console/{table}", _page("console", "The GM's console. Its link carries the token in the fragment.")),
    Route("/crew/{table}", _page("crew", "The crew's console. Its link carries the token in the fragment.")),
    Route("/seat/{table}", _page("seat", "A player's seat. Its link carries the token in the fragment.")),
    Route("/buttons/{table}", _page("buttons", "A button seat. Its link carries the token in the fragment.")),
    Route("/openapi.json", openapi),
    Mount("/static", StaticFiles(directory=STATIC)),
]
