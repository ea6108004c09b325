"""One way to connect to NATS, for the service, the JetStream store and `watch`."""

import asyncio
import contextlib
import logging
import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from nats.aio.client import Client
from nats.errors import Error

from doomclock.adapters.outbound.files.location import NatsAccess
from doomclock.adapters.outbound.nats_client.client import RETRY, LastingClient
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.nats")
CONNECT_TIMEOUT = 3.0
CLOSE_TIMEOUT = 0.5


async def connect(
    urls: str, access: NatsAccess, *, name: str, on_reconnect: Callable[[], Awaitable[None]] | None = None
) -> Client:
    """A client that reconnects for ever once it has connected. `urls` are separated by commas."""
    client = LastingClient()
    errors: list[Exception] = []
    established = False

    async def on_error(error: Exception) -> None:
        # Dropped messages and permission errors are reported here and nowhere else.
        is_news = [repr(error)] != [repr(last) for last in errors]
        if is_news and (client.is_connected or (established and _is_verdict(error))):
            log.warning("NATS reports an error", extra={"cause": str(error) or repr(error)})
        # Until the first connection, the server's own word for a refusal tells more than the reset that follows it.
        if client.is_connected or not (errors and isinstance(errors[0], Error) and isinstance(error, OSError)):
            errors[:] = [error]

    try:
        await _within(
            CONNECT_TIMEOUT,
            client.connect(
                [url.strip() for url in urls.split(",")],
                name=name,
                error_cb=on_error,
                reconnected_cb=on_reconnect,
                max_reconnect_attempts=-1,
                reconnect_time_wait=RETRY,  # type: ignore[arg-type]
                connect_timeout=1,
                # By default a paused server goes unnoticed for minutes.
                ping_interval=1,
                max_outstanding_pings=2,
                user_credentials=_credentials(access.creds) if access.creds else None,
                tls=_tls(access),
                **_decoded_login(urls),
            ),
        )
    except (Error, OSError, ValueError) as error:
        cause = errors[0] if errors else error
        await disconnect(client)
        raise Refused("unavailable", f"NATS at {shown(urls)} cannot be reached: {str(cause) or 'no answer'}.") from None
    established = True
    return client


async def disconnect(client: Client) -> None:
    """Close a client in any state. Left to itself, it raises if its server is gone and waits if that is paused."""
    with contextlib.suppress(Error, OSError, RuntimeError):
        await _within(CLOSE_TIMEOUT, client.close())


def shown(urls: str) -> str:
    """The URLs without their passwords."""
    parts = (urlsplit(url.strip() if "://" in url else f"nats://{url.strip()}") for url in urls.split(","))
    return ",".join(f"{part.scheme}://{part.netloc.rpartition('@')[2]}" for part in parts)


async def _within(seconds: float, work: Awaitable[None]) -> None:
    """As `asyncio.timeout`, for work that may swallow a cancellation and carry on, as nats-py's connecting does."""
    task = asyncio.ensure_future(work)
    try:
        async with asyncio.timeout(seconds):
            await asyncio.shield(task)
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=0.01)


def _is_verdict(error: Exception) -> bool:
    """The server's own word, such as that the password is wrong. A server that is merely away needs no line a try."""
    return type(error) is Error


def _decoded_login(urls: str) -> dict[str, Any]:
    """nats-py sends a URL's user and password as they are written, percent-encoding and all."""
    first = urlsplit(urls.split(",")[0].strip())
    if first.password is None or "%" not in first.netloc:
        return {}
    return {"user": unquote(first.username or ""), "password": unquote(first.password)}


def _credentials(path: Path) -> str:
    """nats-py reads for ever in search of a part that the file lacks."""
    text = path.read_bytes()
    if b"BEGIN NATS USER JWT" not in text or b"BEGIN USER NKEY SEED" not in text:
        raise ValueError(f"{path} is not a credentials file, with a user's JWT and seed")
    return str(path)


def _tls(access: NatsAccess) -> ssl.SSLContext | None:
    if not (access.tls_ca or access.tls_cert):
        return None
    context = ssl.create_default_context(cafile=access.tls_ca)
    if access.tls_cert:
        context.load_cert_chain(access.tls_cert, access.tls_key)
    return context
