"""A local file for OBS, which never retries a page that failed to load. The file waits for the service."""

from html import escape
from string import Template
from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from doomclock.adapters.inbound.http.access import site, table_of

# Nothing else is copied from the address, so a token pasted there cannot end up in the file.
OPTIONS = (
    *("show", "countdown", "group", "unpinned", "layout", "corner", "scale", "theme"),
    *("hold", "moments", "motion", "grace", "sound"),
)

# It goes to the overlay and does not frame it, because OBS applies a source's custom CSS to the top page alone.
_PAGE = Template("""\
<!doctype html>
<html lang="en" data-overlay="$overlay" data-live="$live">
<meta charset="utf-8">
<title>doomclock overlay</title>
<!-- In OBS, add a Browser source, tick "Local file" and choose this file. It is blank until doomclock is running. -->
<script>
  const { overlay, live } = document.documentElement.dataset;
  (function connect() {
    const socket = new WebSocket(live);
    socket.onopen = () => location.replace(overlay);
    socket.onclose = () => setTimeout(connect, 1000);
  })();
</script>
</html>
""")


async def loader(request: Request) -> Response:
    """A local file that waits for the service and then opens the overlay, with the same options."""
    table, origin = table_of(request), _origin(request)
    query = urlencode([(name, value) for name, value in request.query_params.multi_items() if name in OPTIONS])
    page = _PAGE.substitute(
        overlay=escape(f"{origin}/overlay/{table}?{query}".removesuffix("?")),
        live=escape(f"{origin.replace('http', 'ws', 1)}/api/tables/{table}/live"),
    )
    return HTMLResponse(page, headers={"Content-Disposition": f'attachment; filename="doomclock-{table}.html"'})


def _origin(request: Request) -> str:
    """The address that the download came by. Behind a proxy, only `--share-url` knows whether that was HTTPS."""
    shared, host = urlsplit(site(request).share), request.url.netloc
    return f"{shared.scheme if shared.netloc == host else 'http'}://{host}"


ROUTES = [Route("/overlay/{table}/loader.html", loader)]
