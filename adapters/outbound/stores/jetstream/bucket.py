"""What is kept beside the logs, in a key-value bucket."""

from doomclock.adapters.outbound.stores.jetstream.api import Api, Transient
from doomclock.adapters.outbound.stores.jetstream.streams import BUCKET, KEYS

_OPERATION = "KV-Operation"


class Bucket:
    def __init__(self, api: Api) -> None:
        self._api = api

    async def get(self, key: str) -> bytes | None:
        message = await self._api.retry(lambda: self._api.last(BUCKET, KEYS + key))
        return message.data if message and _OPERATION not in message.headers else None

    async def put(self, key: str, value: bytes) -> None:
        await self._api.retry(lambda: self._replace(KEYS + key, value, {}))

    async def delete(self, key: str) -> None:
        await self._api.retry(lambda: self._replace(KEYS + key, b"", {_OPERATION: "DEL"}))

    async def keys(self, prefix: str) -> list[str]:
        ever = [subject.removeprefix(KEYS) for subject in await self._api.subjects(BUCKET, f"{KEYS}{prefix}>")]
        return [key for key in ever if await self.get(key) is not None]

    async def touch(self) -> None:
        """A write, which only a quorum can acknowledge."""
        await self._api.retry(lambda: self._api.publish(f"{KEYS}health", b"", {}, after=None))

    async def _replace(self, subject: str, value: bytes, headers: dict[str, str]) -> None:
        """Conditional, or an attempt held up in a paused server could land later and bring back a revoked seat."""
        current = await self._api.last(BUCKET, subject)
        if not await self._api.publish(subject, value, headers, after=current.position if current else 0):
            raise Transient("another writer keeps changing the same key")
