"""The header that carries the service's time beside a board, for its timers."""

from datetime import datetime

from nats.aio.client import Client

from doomclock.domain.kernel.context import timestamp

NOW = "Doomclock-Now"
_HEADER_BYTES = 128


def time_header(client: Client, payload: bytes, now: datetime) -> dict[str, str] | None:
    """None if it would not fit: nats-py's check leaves headers out, and the server hangs up on a message too large."""
    return {NOW: timestamp(now)} if len(payload) + _HEADER_BYTES <= client.max_payload else None
