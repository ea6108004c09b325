"""`doomclock watch`: a live board in the terminal, fed by NATS alone."""

import asyncio
import contextlib
import logging
import sys
import time
from collections import deque
from datetime import UTC, datetime, timedelta
from typing import cast
from urllib.parse import quote

import click
from click import style
from nats.aio.client import Client

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import draw, print_json, safe, say
from doomclock.adapters.inbound.nats.listener import Message, listen
from doomclock.adapters.outbound.files import discovery
from doomclock.adapters.outbound.files.gm_token import gm_token
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.values import next_change

_SILENCE = "No board yet. Is a service on this NATS server? With --gm, the URL must be that of the GM's user."
_CLEAR_SCREEN = "\x1b[H\x1b[2J"


@click.command()
@click.option("--nats", metavar="URL", envvar="DOOMCLOCK_NATS", help="The server. [default: the local service's]")
@click.option("--gm", is_flag=True, help="Show the GM's board, secrets included.")
@subcommand
async def watch(common: Common, nats: str | None, gm: bool) -> None:
    """Follow a table's public board live, as any NATS consumer would."""
    logging.getLogger("doomclock").addHandler(logging.NullHandler())  # A lost connection is reported below.
    screen = Screen()
    client = await connect(nats, common.location.access, name="doomclock watch") if nats else None
    while True:
        client = client or await _wait_for_service(common, nats, gm)
        silence = asyncio.get_running_loop().call_later(3, lambda: say(_SILENCE, err=True))
        try:
            async for message in listen(client, "gm" if gm else "public", common.table):
                silence.cancel()
                print_json(message.body) if common.as_json else screen.show(message)
        finally:
            silence.cancel()
            await disconnect(client)
        client = None


async def _wait_for_service(common: Common, chosen: str | None, gm: bool) -> Client:
    """Looks afresh each time, because a service that is started again may be on another port."""
    said = False
    while True:
        for url in [chosen] if chosen else [_url(card, gm) for card in discovery.services() if card.nats]:
            with contextlib.suppress(Refused):
                return await connect(url, common.location.access, name="doomclock watch")
        if not said:
            say("Waiting for a service with NATS: start `doomclock serve` or `demo`, or give --nats URL.", err=True)
            said = True
        await asyncio.sleep(0.25)


def _url(card: discovery.Card, gm: bool) -> str:
    url = card.nats or ""
    return url.replace("://", f"://gm:{quote(card.token or gm_token(), safe='')}@") if gm and card.own_nats else url


class Screen:
    """On a terminal, the board in place with the last few sentences under it. Elsewhere, one after another."""

    def __init__(self) -> None:
        self._story: deque[str] = deque(maxlen=8)
        self._redraw: asyncio.TimerHandle | None = None

    def show(self, message: Message) -> None:
        if "countdowns" not in message.body:
            self._story.extend(filter(None, [safe(message.body.get("text", ""))]))
            return
        board, now = cast(Board, message.body), message.now or datetime.now(UTC)
        if sys.stdout.isatty():
            self._draw_in_place(board, now, time.monotonic())
        else:
            say("\n".join([*self._story, draw(board, now), ""]))
            self._story.clear()

    def _draw_in_place(self, board: Board, sent: datetime, arrived: float) -> None:
        """Timers run by the service's clock, which this computer's may not agree with."""
        now = sent + timedelta(seconds=time.monotonic() - arrived)
        *earlier, latest = self._story or [""]
        click.echo(_CLEAR_SCREEN, nl=False)
        say("\n".join([draw(board, now), "", *(style(line, dim=True) for line in earlier), latest]))
        if self._redraw:
            self._redraw.cancel()
        if wait := next_change(board, now):
            self._redraw = asyncio.get_running_loop().call_later(wait, self._draw_in_place, board, sent, arrived)
