"""Logs in a JetStream stream, which any number of workers on any number of machines may share."""

import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import aclosing
from functools import lru_cache, partial

from nats.js.api import StreamInfo

from doomclock.adapters.application.ports import Conflict, LastImportedLine, Store
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect, shown
from doomclock.adapters.outbound.stores.jetstream import consumers, streams
from doomclock.adapters.outbound.stores.jetstream.api import Api, Transient
from doomclock.adapters.outbound.stores.jetstream.bucket import Bucket
from doomclock.adapters.outbound.stores.jetstream.continuity import Continuity
from doomclock.adapters.outbound.stores.jetstream.log import IMPORT, Log, seq_of
from doomclock.adapters.outbound.stores.jetstream.streams import LOGS
from doomclock.adapters.outbound.stores.memory import MemoryStore

REMEMBERED_TABLES = 4096


class JetStreamStore(Bucket):
    def __init__(self, api: Api, stream: str) -> None:
        super().__init__(api)
        self._stream = stream
        self._continuity = Continuity(api, stream)
        self._log = lru_cache(REMEMBERED_TABLES)(partial(Log, api, stream, self._continuity))
        self._serving_a_cluster = False

    @classmethod
    async def open(cls, location: Location, *, create: bool = True) -> Store:
        """Without `create`, an account that has no stream yet is left so, and an empty store stands in for it."""
        started = time.monotonic()
        client = await connect(str(location), location.access, name="doomclock store")
        api, stream = Api(client, shown(str(location)), started), None
        try:
            stream = await streams.prepare(api, location.replicas, create=create)
        finally:
            if not stream:
                await disconnect(client)
        return cls(api, stream) if stream else MemoryStore()

    async def append(self, table: str, seq: int, lines: Sequence[bytes], *, after: bytes | None = None) -> None:
        """No log is ever removed from the stream, so `seq` alone says whether the log is as it was loaded."""
        if not await self._log(table).extend(seq, lines):
            raise Conflict

    async def extend(self, table: str, seq: int, lines: Iterable[bytes]) -> None:
        """Record by record, so a failure leaves a prefix of the lines, onto which the import can be run again."""
        if not await self._log(table).extend(seq, lines, imported=True):
            raise Conflict

    async def read(self, table: str, start: int, limit: int) -> list[bytes]:
        return await self._log(table).read(start, limit)

    async def last(self, table: str) -> bytes | None:
        if self._serving_a_cluster:  # Not for one-off commands, which must be able to export from a full store.
            await self._continuity.require_quorum()
        return await self._log(table).last()

    async def tables(self) -> list[str]:
        names = [subject.removeprefix(LOGS) for subject in await self._api.subjects(self._stream, f"{LOGS}*")]
        return [name for name in names if await self.last(name)]

    async def follow(self, *, shared: bool = False) -> AsyncIterator[tuple[str, bytes]]:
        info = await self._api.retry(self._describe)
        now, self._serving_a_cluster = info.state.last_seq, (info.config.num_replicas or 1) > 1
        if shared:
            await self._api.retry(lambda: consumers.join(self._api, self._stream, now))
        return self._records((consumers.share if shared else consumers.every)(self._api, self._stream, now))

    async def check(self) -> None:
        streams.require_durable(self._api, (await self._api.retry(self._describe)).config)  # Its limits can be changed.
        await self._continuity.confirm()
        await self.touch()

    async def close(self) -> None:
        await disconnect(self._api.client)

    async def _describe(self) -> StreamInfo:
        info = await self._api.call(self._api.js.stream_info, self._stream)
        if (info.config.num_replicas or 1) > 1 and not (info.cluster and info.cluster.leader):
            raise Transient("its stream has no leader, as in a failover or with no quorum")
        return info

    async def _records(self, messages: consumers.Messages) -> AsyncIterator[tuple[str, bytes]]:
        async with aclosing(messages):
            async for message in messages:
                if (seq := seq_of(message)) is not None:
                    table = message.subject.removeprefix(LOGS)
                    self._log(table).observe(seq, message.position)
                    self._continuity.observe(message.position, message.data)
                    if (imported := message.headers.get(IMPORT)) != "more":
                        yield table, LastImportedLine(message.data) if imported else message.data
