"""What a table's WebSocket sends. A frame is encoded once, however many it goes to."""

from typing import NamedTuple

import msgspec
from websockets import frames

from doomclock.adapters.application.airing import Airing
from doomclock.domain.kernel.context import timestamp
from doomclock.projections.boards.gm import Board, EventJson


class Frame(NamedTuple):
    """`position` is the board's `seq` or `version`, and `framed` is the text as it goes on the wire."""

    position: int
    text: str
    framed: bytes
    held: bool


def public_frame(airing: Airing) -> Frame:
    return _frame(airing.version, airing.board, airing.events, airing)


def gm_frame(board: Board, events: list[EventJson], public_side: Airing) -> Frame:
    return _frame(board["seq"], board, events, public_side)


def _frame(position: int, board: Board, events: list[EventJson], airing: Airing) -> Frame:
    message = {"board": board, "events": events, "now": timestamp(airing.clock()), "values": airing.values()}
    body = msgspec.json.encode(message | {"renamed": airing.renamed} if airing.renamed else message)
    return Frame(position, body.decode(), frames.Frame(frames.Opcode.TEXT, body).serialize(mask=False), airing.held)
