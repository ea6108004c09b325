"""The address at which other devices reach the service: that of a tunnel or a proxy, or else its own."""

import asyncio
import contextlib
import re

from doomclock.adapters.application.ports import KeyValueStore
from doomclock.domain.kernel.refusal import Refused

KEY = "share-address"
FRESH_FOR = 1.0  # Seconds before another worker's change is taken up.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?|\[[0-9a-f:.]{2,45}\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?P<rest>[/?#].*)?"
)


def checked(typed: str) -> str:
    """A scheme and a host, as a browser would send them. A bare name is taken for HTTPS."""
    found = _ADDRESS.fullmatch(typed.strip().lower())
    if not found or not 0 < int(found["port"] or 1) < 65536:
        raise Refused("bad_command", "That is not a web address. Give one such as https://game.example.com.")
    scheme, port = found["scheme"] or "https", found["port"]
    usual = port is None or int(port) == {"http": 80, "https": 443}[scheme]
    address = f"{scheme}://{found['host']}" + ("" if usual else f":{int(port)}")
    if found["rest"] not in (None, "/"):
        raise Refused("bad_command", f"The pages cannot be served under a path. Give the address alone: {address}")
    return address


class ShareAddress:
    """`own` is the service's address on its network, and `given` the one that it was started with, if any.

    One that the host sets later is kept in the store, where every worker finds it.
    """

    def __init__(self, store: KeyValueStore, own: str, given: str | None = None) -> None:
        self.own = own
        self._store = store
        self._given = given
        self._stored: str | None = None
        self._lock = asyncio.Lock()  # A read that began before a change must not undo it.

    @property
    def chosen(self) -> str | None:
        """The tunnel's or the proxy's, as of the last `refresh`."""
        return self._stored or self._given

    @property
    def current(self) -> str:
        return self.chosen or self.own

    async def refresh(self) -> None:
        async with self._lock:
            with contextlib.suppress(Refused):  # While the store fails, the last address stands.
                self._stored = (await self._store.get(KEY) or b"").decode() or None

    async def keep_fresh(self) -> None:
        """In a task of its own, so that no request waits for a store that is failing over."""
        while True:
            await asyncio.sleep(FRESH_FOR)
            await self.refresh()

    async def set(self, typed: str) -> None:
        """An empty address goes back to the service's own."""
        address = checked(typed) if typed.strip() else None
        async with self._lock:
            if address and address != self.own:
                await self._store.put(KEY, address.encode())
                self._stored = address
            else:
                await self._store.delete(KEY)
                self._stored = self._given = None
