"""Everyone who is watching a table through this worker's WebSockets, and which feed each of them gets."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from starlette.websockets import WebSocket, WebSocketDisconnect

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.feed import Feed
from doomclock.adapters.application.seats import Seats
from doomclock.adapters.application.settings import MAX_GRACE
from doomclock.adapters.application.subscription import Change, Removal
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.fair_queue import Client, FairQueue
from doomclock.adapters.inbound.http.frames import Frame, gm_frame, public_frame
from doomclock.adapters.inbound.http.viewer import Viewer, turn_away
from doomclock.domain.kernel.principal import VIEWER
from doomclock.domain.kernel.refusal import Refused

MAX_VIEWERS = 4096
ACCESS_CHECKED_EVERY = 0.25  # Seconds.
TOKEN_TIMEOUT = 5.0

Channel = Literal["gm", "seats"] | int
"""The GM's board, the public one with no delay, or the public feed with a grace of at least so many seconds."""

_INVITED_ONLY = "This table is closed to visitors without a seat. Ask the GM for a link."
_REVOKED = "That token is not the GM's or a seat's at this table. It may have been revoked: ask for a new link."


@dataclass
class _Group:
    """The viewers of one channel of one table."""

    viewers: set[Viewer] = field(default_factory=set)
    feed: Feed | None = None
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def air(self, airing: Airing) -> None:
        if not airing.cues_only:
            self.offer(public_frame(airing))

    def offer(self, frame: Frame) -> None:
        for viewer in self.viewers:
            viewer.offer(frame)


class Audience:
    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast = broadcast
        self._service = broadcast.service
        self._tables: dict[str, dict[Channel, _Group]] = {}
        self._house: FairQueue[Viewer] = FairQueue()
        self._outsiders: set[Viewer] = set()
        broadcast.at_the_table.append(self._show)

    async def admit(self, socket: WebSocket) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await socket.accept()
            viewer = Viewer(socket, deadline := asyncio.timeout(None))
            try:
                async with deadline:
                    await self._serve(viewer, access.table_of(socket), _grace_asked(socket))
            except (Refused, TimeoutError) as error:
                self._house.discard(viewer)
                await turn_away(socket, error if isinstance(error, Refused) else viewer.refusal)
            finally:
                self._house.discard(viewer)
                self._outsiders.discard(viewer)

    async def check_access(self) -> None:
        """Closes the sockets of revoked seats, and of outsiders once a table is closed. Any process may do either."""
        while True:
            await asyncio.sleep(ACCESS_CHECKED_EVERY)
            alike: dict[tuple[str, str | None], list[Viewer]] = {}
            for table, groups in self._tables.items():
                for viewer in (viewer for group in groups.values() for viewer in group.viewers):
                    if viewer.seat_token or viewer in self._outsiders:
                        alike.setdefault((table, viewer.seat_token), []).append(viewer)
            await asyncio.gather(*(self._check(*key, viewers) for key, viewers in alike.items()))

    async def _check(self, table: str, token: str | None, viewers: list[Viewer]) -> None:
        with contextlib.suppress(Refused):  # A failing store revokes nothing.
            seats = Seats(self._service.store, table)
            if not await (seats.holder(token) if token else access.may_watch(viewers[0].socket, VIEWER)):
                for viewer in viewers:
                    viewer.dismiss(Refused("forbidden", _REVOKED if token else _INVITED_ONLY))

    async def _serve(self, viewer: Viewer, table: str, grace: float) -> None:
        """Each token that the client sends starts the sending afresh, with a board."""
        socket = viewer.socket
        self._make_room(viewer)
        if access.from_outside(socket):
            self._outsiders.add(viewer)
        while True:
            if await access.may_watch(socket, viewer.principal):
                token = await self._attend(viewer, table, grace)
            else:
                viewer.refusal = Refused("forbidden", _INVITED_ONLY)
                async with asyncio.timeout(TOKEN_TIMEOUT):
                    token = await viewer.next_token(self._service.clock)
            viewer.principal = await access.identify(socket, token)
            viewer.seat_token = token if viewer.principal.seat else None
            self._outsiders.discard(viewer)
            self._house.add(viewer, Client(token, has_token=True))

    def _make_room(self, newcomer: Viewer) -> None:
        """A flood pushes out only its own, so a newcomer always gets to send its token."""
        self._house.add(newcomer, Client(access.address_of(newcomer.socket)))
        if len(self._house) > MAX_VIEWERS:
            self._house.discard(leaving := self._house.first_to_go())
            leaving.dismiss(Refused("too_many", f"This worker has its limit of {MAX_VIEWERS:,} viewers."))

    async def _attend(self, viewer: Viewer, table: str, grace: float) -> str:
        queries, channel = self._service.queries, self._channel(viewer, table, grace)

        async def greeting() -> Frame:
            if group.feed:
                await group.feed.wait_for_position()
                return public_frame(await queries.on_air(table, group.feed.delay.at_least))
            public_side = await queries.on_air(table, held=False)
            return (
                gm_frame(await queries.board(table), [], public_side) if channel == "gm" else public_frame(public_side)
            )

        with self._joined(viewer, table, channel) as group:
            return await viewer.attend(greeting, group.feed.clock if group.feed else self._service.clock)

    def _channel(self, viewer: Viewer, table: str, grace: float) -> Channel:
        """`?as=viewer` or `?as=player` asks for no more than that role gets, whatever the token."""
        role, asked = viewer.principal.role, viewer.socket.query_params.get("as")
        if role == "gm" and asked is None:
            return "gm"
        is_held = grace or role == "viewer" or asked not in (None, "player")
        return self._broadcast.grace_for(table, grace) if is_held else "seats"

    @contextlib.contextmanager
    def _joined(self, viewer: Viewer, table: str, channel: Channel) -> Iterator[_Group]:
        groups = self._tables.setdefault(table, {})
        if not (group := groups.get(channel)):
            group = groups[channel] = _Group()
            if isinstance(channel, int):
                group.feed = group.cleanup.enter_context(self._broadcast.watching(table, group.air, channel))
        group.viewers.add(viewer)
        try:
            yield group
        finally:
            group.viewers.discard(viewer)
            if not group.viewers:
                groups.pop(channel).cleanup.close()
            if not groups:
                del self._tables[table]

    def _show(self, change: Change | Removal) -> None:
        groups = self._tables.get(change.table, {})
        if isinstance(change, Removal):
            for viewer in (viewer for group in groups.values() for viewer in group.viewers):
                viewer.dismiss(Refused("unavailable", "The table has been deleted, renamed or restored."))
            return
        if (seats := groups.get("seats")) and (airing := change.airing(self._service.clock)):
            seats.air(airing)
        if gms := groups.get("gm"):
            public_side = Airing(change.table, 0, change.transition.after, self._service.clock)
            gms.offer(gm_frame(change.gm_board, change.gm_events, public_side))


def _grace_asked(socket: WebSocket) -> float:
    """A grace that cannot be read is refused, since to ignore it would air a slip."""
    with contextlib.suppress(ValueError):
        if 0 <= (seconds := float(socket.query_params.get("grace") or 0)) <= MAX_GRACE:
            return seconds
    raise Refused("bad_command", f"`grace` takes a number of seconds from 0 to {MAX_GRACE}.")
