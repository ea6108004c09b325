"""Finding somewhere to listen."""

import asyncio
import contextlib
import socket

from doomclock.domain.kernel.refusal import Refused

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise Refused(
            "unavailable", f"Cannot listen on {host}:{port} ({cause}). Choose another --host or --port."
        ) from None


def any_free() -> int:
    with listen(LOOPBACK, 0) as probe:
        return int(probe.getsockname()[1])


async def becomes_free(port: int, host: str = LOOPBACK) -> bool:
    """Waits a moment, since a service that was killed just now may not have let go yet."""
    for _ in range(5):
        with contextlib.suppress(Refused):
            listen(host, port).close()
            if not await _answers(port, {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)):
                return True
        await asyncio.sleep(0.05)
    return False


async def _answers(port: int, host: str) -> bool:
    """macOS and Windows let one address be bound while another program listens on all, and take its callers away."""
    try:
        async with asyncio.timeout(0.1):  # Windows takes two seconds to say that nobody is there.
            _, caller = await asyncio.open_connection(host, port)
    except OSError:
        return False
    caller.close()
    return True


def address_on_the_network() -> str:
    """This machine's address as a phone on the same network would reach it."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # Sends nothing: it only asks the routing table, about a reserved address.
        except OSError:
            return LOOPBACK
        return str(probe.getsockname()[0])
