"""The composition root: a store, the service over it, and NATS, HTTP, OBS and the text files around that."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from nats.aio.client import Client

from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.deadlines import TIMEOUT, Deadlines
from doomclock.adapters.application.handler import now
from doomclock.adapters.application.ports import Store
from doomclock.adapters.application.scheduler import Scheduler
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.share_address import ShareAddress
from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound import sockets
from doomclock.adapters.inbound.http import server
from doomclock.adapters.inbound.http.access import Site
from doomclock.adapters.inbound.http.audience import Audience
from doomclock.adapters.inbound.http.credentials import Credentials
from doomclock.adapters.inbound.nats import link
from doomclock.adapters.inbound.serve_options import USUAL_PORT, ServeOptions
from doomclock.adapters.outbound.files import discovery
from doomclock.adapters.outbound.files.gm_token import gm_token
from doomclock.adapters.outbound.files.location import NatsAccess
from doomclock.adapters.outbound.nats_client.connection import shown
from doomclock.adapters.outbound.obs.link import Link
from doomclock.adapters.outbound.text_files import TextFiles
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.serve")


@dataclass
class Hosted:
    """A running service. `notices` are what its GM should be told."""

    service: Service
    token: str
    http: str = ""
    share: str = ""
    nats: str | None = None
    notices: list[str] = field(default_factory=list)
    deadlines: Deadlines = field(default_factory=Deadlines)
    client: Client | None = None
    tasks: list[asyncio.Task[None]] = field(default_factory=list)
    _checks: TokenBucket = field(default_factory=lambda: TokenBucket(per_second=5, burst=20))
    _store_health: str = "ok"

    async def health(self) -> dict[str, str]:
        """Checking the store takes a write, so those who ask too often are given the last result."""
        if self._checks.allows():
            try:
                async with asyncio.timeout(2):
                    await self.service.store.check()
                self._store_health = "ok"
            except (Refused, TimeoutError) as error:
                self._store_health = "unavailable"
                log.warning("the store fails its check", extra={"cause": str(error) or "no answer"})
        nats = "off" if not self.client else "ok" if self.client.is_connected else "disconnected"
        feed = "stopped" if any(task.done() for task in self.tasks) else "ok"
        return {"store": self._store_health, "nats": nats, "feed": feed}

    def start(self, stack: AsyncExitStack, feed: Coroutine[Any, Any, None]) -> None:
        """Run a feed until the stack is left. One that ends sooner shows in the log and in `health`."""

        async def stop() -> None:
            task.cancel()
            await asyncio.wait([task], timeout=2)

        def ended(_: object) -> None:
            if not task.cancelled():
                log.error("a feed has stopped: restart the service", exc_info=task.exception())

        self.tasks.append(task := asyncio.create_task(feed))
        task.add_done_callback(ended)
        stack.push_async_callback(stop)


@contextlib.asynccontextmanager
async def host(store: Store, options: ServeOptions, clock: Callable[[], datetime] = now) -> AsyncIterator[Hosted]:
    """Everything stops in the reverse order of its start: requests first, then the feeds, then NATS."""
    hosted = Hosted(Service(store, timeout=TIMEOUT, clock=clock), gm_token(throwaway=options.only_table is not None))
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(await _listen(hosted, options))
        share_address = await _share_address(hosted, options)
        hosted.start(stack, share_address.keep_fresh())
        hosted.start(stack, hosted.deadlines.beat())
        broadcast = Broadcast(hosted.service)
        audience = Audience(broadcast)
        hosted.start(stack, audience.check_access())
        identity = None if options.only_table else f"{options.store_name} {hosted.http}"
        obs = Link(hosted.service, options.obs, identity)
        hosted.start(stack, obs.run())
        broadcast.listeners.append(obs.air)
        hosted.start(stack, await broadcast.start())
        if options.text_dir:
            await _write_text_files(stack, broadcast, options.table, options.text_dir)
        if clock is now:  # A replay shows the endings that its log has, and makes none.
            scheduler = Scheduler(hosted.service)
            broadcast.at_the_table.append(scheduler.on_change)
            hosted.start(stack, scheduler.run())
        await _join_nats(stack, hosted, broadcast, options)

        credentials = Credentials(store, hosted.token)
        site = Site(
            hosted.service,
            hosted.deadlines,
            credentials,
            share_address,
            hosted.health,
            hosted.http,
            obs,
            options.location,
        )
        machine = socket.gethostname()
        on_the_network = (machine, f"{machine}.local") if share_address.own != hosted.http else ()
        names = (options.host, *options.allow_hosts, *on_the_network)
        app = server.application(site, audience, names, options.allow_origins)
        await stack.enter_async_context(server.serving(app, listener, credentials))

        card = discovery.Card(
            http=hosted.http,
            share=options.share_url or share_address.own,
            nats=options.nats or hosted.nats,
            own_nats=not options.nats,
            store=options.store_name,
            token=hosted.token if options.only_table else None,
        )
        stack.enter_context(discovery.advertised(card))
        log.info("serving", extra={"http": hosted.http, "nats": hosted.nats})
        stack.callback(log.info, "stopping")
        yield hosted


async def _listen(hosted: Hosted, options: ServeOptions) -> socket.socket:
    port = USUAL_PORT if options.port is None else options.port
    if port and not await sockets.becomes_free(port, options.host) and options.port is None:
        hosted.notices.append(f"Port {port} is taken, so these links have another. Is doomclock already running?")
        port = 0
    listener = sockets.listen(options.host, port)
    everywhere = options.host in ("0.0.0.0", "::")

    def url(host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"

    hosted.http = url(sockets.LOOPBACK if options.host == "0.0.0.0" else "::1" if everywhere else options.host)
    hosted.share = url(sockets.address_on_the_network()) if everywhere else hosted.http
    return listener


async def _share_address(hosted: Hosted, options: ServeOptions) -> ShareAddress:
    """One that is given at the start replaces one that was set in the console."""
    share_address = ShareAddress(hosted.service.store, hosted.share, options.share_url)
    await share_address.refresh()
    if options.share_url and share_address.chosen != options.share_url:
        await share_address.set(options.share_url)
    hosted.share = share_address.current
    return share_address


async def _write_text_files(stack: AsyncExitStack, broadcast: Broadcast, table: str, folder: Path) -> None:
    files = stack.enter_context(contextlib.closing(TextFiles(folder)))
    stack.enter_context(broadcast.watching(table, files.air))
    files.air(await broadcast.service.queries.on_air(table))


async def _join_nats(stack: AsyncExitStack, hosted: Hosted, broadcast: Broadcast, options: ServeOptions) -> None:
    found = link.server(options.nats, options.nats_port, hosted.token, hosted.notices.append)
    if url := await stack.enter_async_context(found):
        access = options.access if options.nats else NatsAccess()
        joined = link.joined(url, access, broadcast, hosted.deadlines, hosted.start, options.only_table)
        hosted.client, hosted.nats = await stack.enter_async_context(joined), shown(url)
