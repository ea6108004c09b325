"""Many messages for one request: the consumers behind long reads and followers.

All of them pull, a second at a time, so a fault shows as a pull that never ends, and the cure is to start again.
nats-py's own pull and ordered consumers are not used, because they stay silent for long after a server's restart.
"""

import asyncio
import contextlib
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing

import msgspec
from nats.aio.msg import Msg
from nats.errors import Error
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from doomclock.adapters.outbound.stores.jetstream.api import ATTEMPT, PAUSE, Api, Message, Transient
from doomclock.adapters.outbound.stores.jetstream.streams import LOGS

BATCH = 128  # Of the largest records, this is half of what a server will queue for one client.
SHARE = 16
PUBLISHERS = "publishers"
ACK_WAIT = 2
_SECOND = 1_000_000_000
_NO_CONSUMER = 10014
_EXPIRED = "408"
_ALL = f"{LOGS}*"

Messages = AsyncGenerator[Message, None]


async def in_order(api: Api, stream: str, subject: str, after: int, batch: int = BATCH) -> Messages:
    """The messages after a position, with none left out. Ends when that can no longer be promised."""
    name = f"reader-{os.urandom(8).hex()}"
    config = ConsumerConfig(name, ack_policy=AckPolicy.NONE, num_replicas=1, mem_storage=True, inactive_threshold=10)
    try:
        await _create(api, stream, subject, after, config)
        count = 0
        async with aclosing(_pull(api, stream, name, min(batch, BATCH))) as deliveries:
            async for delivery in deliveries:
                if delivery is None:
                    if await api.next(stream, subject, after):  # The consumer sits on a replica that lags.
                        return
                elif delivery.metadata.sequence.consumer == (count := count + 1):
                    yield (message := _message(delivery))
                    after = message.position
                else:
                    return
    except Transient:
        return
    finally:
        with contextlib.suppress(Error):
            await api.client.publish(f"$JS.API.CONSUMER.DELETE.{stream}.{name}")


async def every(api: Api, stream: str, after: int) -> Messages:
    """Every table's messages after a position, in order, for as long as the store is open."""
    while True:
        async with aclosing(in_order(api, stream, _ALL, after)) as messages:
            async for message in messages:
                yield message
                after = message.position
        # A cluster can take records before it can make consumers, and those records should not have to wait.
        with contextlib.suppress(Transient):
            for _ in range(BATCH):
                if not (missed := await api.next(stream, _ALL, after)):
                    break
                yield missed
                after = missed.position
        await asyncio.sleep(PAUSE)


async def join(api: Api, stream: str, after: int) -> None:
    """One attempt to see that the workers' durable consumer exists. If it has to be made, it starts at `after`."""
    if not await api.call_unless([_NO_CONSUMER], api.js.consumer_info, stream, PUBLISHERS):
        config = ConsumerConfig(PUBLISHERS, durable_name=PUBLISHERS, ack_policy=AckPolicy.EXPLICIT, ack_wait=ACK_WAIT)
        await _create(api, stream, _ALL, after, config)


async def share(api: Api, stream: str, after: int) -> Messages:
    """This worker's share of the messages. One that is not acknowledged in time goes to another worker."""
    while True:
        async with aclosing(_pull(api, stream, PUBLISHERS, SHARE)) as deliveries:
            async for delivery in deliveries:
                if delivery:
                    yield (message := _message(delivery))
                    after = max(after, message.position)
                    with contextlib.suppress(Error):
                        await delivery.ack()
        await asyncio.sleep(PAUSE)
        with contextlib.suppress(Transient):
            await join(api, stream, after)


async def _create(api: Api, stream: str, subject: str, after: int, config: ConsumerConfig) -> None:
    start = {"filter_subject": subject, "deliver_policy": DeliverPolicy.BY_START_SEQUENCE, "opt_start_seq": after + 1}
    await api.call(api.js.add_consumer, stream, config, **start)


async def _pull(api: Api, stream: str, consumer: str, batch: int) -> AsyncGenerator[Msg | None, None]:
    """A consumer's deliveries, and None after each quiet second. Ends at the first sign of trouble."""
    client, inbox = api.client, asyncio.Queue[Msg]()
    request = msgspec.json.encode({"batch": batch, "expires": _SECOND})
    with contextlib.suppress(Error, TimeoutError):
        subscription = await client.subscribe(client.new_inbox(), cb=inbox.put)
        try:
            while client.is_connected:
                await client.publish(f"$JS.API.CONSUMER.MSG.NEXT.{stream}.{consumer}", request, subscription.subject)
                for count in range(batch):
                    delivery = inbox.get_nowait() if inbox.qsize() else await _awaited(inbox)
                    if delivery.reply:
                        yield delivery
                        continue
                    if (delivery.headers or {}).get("Status") != _EXPIRED:
                        return
                    if not count:
                        yield None
                    break
        finally:
            with contextlib.suppress(Error):
                await subscription.unsubscribe()


async def _awaited(inbox: asyncio.Queue[Msg]) -> Msg:
    async with asyncio.timeout(1 + ATTEMPT / 2):
        return await inbox.get()


def _message(delivery: Msg) -> Message:
    return Message(delivery.subject, delivery.metadata.sequence.stream, delivery.headers or {}, delivery.data)
