"""The limits on what one command may make, checked before its record is appended."""

from functools import lru_cache

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.log.record import MAX_RECORD_BYTES, encode
from doomclock.projections.boards import gm
from doomclock.projections.boards.board import VIEWS_KEPT, Board
from doomclock.projections.boards.replies import Accepted
from doomclock.projections.transition import Transition

MAX_BOARD_BYTES = 256 * 1024
MAX_REPLY_BYTES = 640 * 1024  # So that it, and its repeat with a larger board, fit a NATS message.


def check(transition: Transition, line: bytes, reply: Accepted) -> None:
    """`reply` is the GM's, which is the larger."""
    record = transition.record
    if len(line) > MAX_RECORD_BYTES:
        cause = "this amendment changes too much" if record.amendment else "this command moves too much at once"
        raise _too_large("record", MAX_RECORD_BYTES, cause)
    # Only many events can add up to it.
    if len(record.events) > 2 and len(encode(reply)) > MAX_REPLY_BYTES:
        raise _too_large("reply", MAX_REPLY_BYTES, "this command moves too much at once")
    if (size := _size(reply["board"], transition.after)) > MAX_BOARD_BYTES and not record.travels:
        before = gm.board(reply["board"]["table"], record.seq, transition.before)
        if size > _size(before, transition.before):  # A board at the limit must still be able to shrink.
            raise _too_large("board", MAX_BOARD_BYTES, "this one is full: clear something from it first")


def _size(board: Board, table: TableState) -> int:
    return len(encode({**board, "countdowns": ()})) + sum(map(_size_shown, table.countdowns.values()))


@lru_cache(maxsize=VIEWS_KEPT)
def _size_shown(countdown: Countdown) -> int:
    return len(encode(gm.show(countdown))) + len(",")


def _too_large(what: str, limit: int, cause: str) -> Refused:
    return Refused("too_large", f"A {what} is at most {limit // 1024} KiB, and {cause}.")
