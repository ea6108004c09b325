"""The terminal during a replay: what it shows, and the keys that move it on."""

import asyncio
import contextlib
import os
import sys
import threading
from collections import deque

import click
from click import style

from doomclock.adapters.application.history import History
from doomclock.adapters.application.queries import board_at
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.cli.terminal import draw, print_json, safe, say
from doomclock.projections.audit.chain import time_of
from doomclock.projections.boards import gm

_RECENT = 6


class Screen:
    """A terminal is drawn afresh for each moment. A pipe gets each sentence, and then the final board."""

    def __init__(self, table: str, in_public: bool, as_json: bool) -> None:
        self.table = table
        self.in_public = in_public
        self.as_json = as_json
        self.live = sys.stdout.isatty() and not as_json
        self._recent: deque[str] = deque(maxlen=_RECENT)

    def show(self, change: Change, stepping: bool) -> None:
        record = change.transition.record
        events = change.public_events if self.in_public else change.gm_events
        key, number = ("version", record.version) if self.in_public else ("seq", record.seq)
        text = gm.joined(events)
        if self.as_json:
            line = {key: number, "at": record.at, "text": text, "events": events}
            return print_json({**line, "board": self._board(change)})
        row = f"{style(f'{number:>4}  {time_of(record).astimezone():%H:%M:%S}', dim=True)}  {safe(text)}"
        if not self.live:
            return say(row)
        self._recent.append(row)
        click.clear()
        hint = [style("\nEnter: the next moment · q, Enter: stop", dim=True)] * stepping
        return say("\n".join([draw(self._board(change), time_of(record)), "", *self._recent, *hint]))

    def _board(self, change: Change) -> gm.Board:
        return change.public_board if self.in_public else change.gm_board

    async def close(self, history: History, seq: int) -> None:
        board = await board_at(history, seq, self.in_public)
        board["table"] = self.table
        if self.as_json:
            print_json(board)
        else:
            say("The end." if self._recent else "\n" + draw(board, time_of(await history.log.record(seq))))


class Keys:
    """Lines of standard input. Once it ends, or if it is not listened to, there is nothing to wait for."""

    def __init__(self, listening: bool) -> None:
        self.listening = listening
        self._typed = b""

    async def go_on(self) -> bool:
        await asyncio.sleep(0)  # Lets Ctrl-C in.
        while self.listening and b"\n" not in self._typed:
            more = await _read()
            self._typed += more
            self.listening = bool(more)
        line, _, self._typed = self._typed.partition(b"\n")
        return not line.strip().lower().startswith(b"q")


async def _read() -> bytes:
    """On a daemon thread, since a pool's thread that waits for a key would keep Ctrl-C from ending the program."""
    loop = asyncio.get_running_loop()
    typed: asyncio.Queue[bytes] = asyncio.Queue()

    def wait() -> None:
        more = b""
        with contextlib.suppress(OSError):
            more = os.read(0, 1024)
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(typed.put_nowait, more)

    threading.Thread(target=wait, daemon=True).start()
    return await typed.get()
