"""Keeps other sites out. A page elsewhere shows itself in `Origin`, and a rebound DNS name in `Host`.

A browser never adds a bearer token by itself, so a request that has one is no forgery, wherever it comes from.
"""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from doomclock.adapters.application.share_address import ShareAddress
from doomclock.adapters.inbound.http.access import refusal_response
from doomclock.adapters.inbound.http.credentials import bearer_token
from doomclock.domain.kernel.refusal import Refused

# A file opened in OBS, or in a browser. Like an origin that the GM allows, it may watch without a token.
LOCAL_FILES = ("http://absolute", "file://", "null")
# OBS applies a source's custom CSS as an inline style.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
_ALWAYS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_ANY_ORIGIN = (b"access-control-allow-origin", b"*")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Doomclock-Deadline",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "600",
}


def _rests_on_a_token(scope: Scope) -> bool:
    """A request to the API whose route will check its token, or a browser asking whether it may send one."""
    if scope["type"] != "http" or not scope["path"].startswith("/api/"):
        return False
    return bearer_token(Headers(scope=scope).get("authorization", "")) is not None or _is_preflight(scope)


def _is_preflight(scope: Scope) -> bool:
    return scope["method"] == "OPTIONS" and "access-control-request-method" in Headers(scope=scope)


def _is_foreign(headers: Headers, share_address: str) -> bool:
    """Some proxies put their own `Host` on a request, so a page at the share address is known by its origin."""
    origin = headers.get("origin", share_address).lower()
    return origin != share_address and origin.partition("://")[2] != headers.get("host", "").lower()


class Guard:
    def __init__(
        self, app: ASGIApp, share_address: ShareAddress, hosts: Collection[str], origins: Collection[str]
    ) -> None:
        self._share_address = share_address
        self._app = app
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._origins = {*LOCAL_FILES, *(origin.lower().rstrip("/") for origin in origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_ALWAYS, (b"content-security-policy", policy)]
                if _rests_on_a_token(scope):
                    message["headers"].append(_ANY_ORIGIN)
            await send(message)

        objection = self._objection(scope)
        if scope["type"] == "websocket":
            return await (send({"type": "websocket.close"}) if objection else self._app(scope, receive, send))
        # An overlay is meant to be framed. A framed console could be clicked through a disguise.
        policy = (_POLICY + ("" if scope["path"].startswith("/overlay/") else "; frame-ancestors 'none'")).encode()
        app = self._app
        if objection:
            app = refusal_response(Refused("forbidden", objection))
        elif _is_preflight(scope):
            app = Response(status_code=204, headers=_PREFLIGHT)
        return await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if not self._knows(headers.get("host", "localhost")):
            return (
                "That host name is not this service's. If it is a tunnel's or a proxy's, give it as the address "
                "under Seats in the console. Or start the service with --allow-host NAME."
            )
        if not _is_foreign(headers, self._share_address.current) or _rests_on_a_token(scope):
            return None
        watching = scope.get("method", "GET") in ("GET", "HEAD") and "authorization" not in headers
        if watching and headers["origin"].lower() in self._origins:
            return None
        return "A page on another site needs a token. With --allow-origin it may watch the public board without one."

    def _knows(self, host: str) -> bool:
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name.lower() in self._hosts or name.lower() == urlsplit(self._share_address.current).hostname:
            return True
        try:
            ipaddress.ip_address(name)  # Only a name can be rebound.
        except ValueError:
            return False
        return True
