"""The limits on what one command may make, checked before its record is appended."""

from functools import lru_cache

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.log.record import MAX_RECORD_BYTES, Entry, encode
from doomclock.projections.boards import gm, replies
from doomclock.projections.boards.board import VIEWS_KEPT
from doomclock.projections.transition import Transition

MAX_BOARD_BYTES = 256 * 1024
MAX_REPLY_BYTES = 640 * 1024  # So that it, and its repeat with a larger board, fit a NATS message.


def check_record(entry: Entry) -> None:
    if len(entry.line) > MAX_RECORD_BYTES:
        cause = "this amendment changes too much" if entry.record.amendment else "this command moves too much at once"
        raise _too_large("record", MAX_RECORD_BYTES, cause)


def excess(name: str, transition: Transition, line: bytes) -> Refused | None:
    """The refusal of a command whose reply or board would be too large. Both are measured as the GM gets them."""
    record = transition.record
    if len(record.events) > 2:  # Only many events can add up to it.
        reply = replies.accepted(transition, gm.board(name, record.seq, transition.after), line)
        if len(encode(reply)) > MAX_REPLY_BYTES:
            return _too_large("reply", MAX_REPLY_BYTES, "this command moves too much at once")
    if record.is_undo_redo_or_rewind or _is_far_from_full(transition.after):
        return None
    size = _size(name, transition.after)
    if size > MAX_BOARD_BYTES and size > _size(name, transition.before):  # A full board must be able to shrink.
        return _too_large("board", MAX_BOARD_BYTES, "this one is full: clear something from it first")
    return None


def _is_far_from_full(table: TableState) -> bool:
    """Nearly every board is, and then no part's view need be built to measure it."""
    parts = len(encode(list(table.parts.values())))
    return parts + sum(map(_size_shown, table.countdowns.values())) < MAX_BOARD_BYTES // 8


def _size(name: str, table: TableState) -> int:
    without_countdowns = encode({**gm.board(name, 0, table), "countdowns": ()})
    return len(without_countdowns) + sum(map(_size_shown, table.countdowns.values()))


@lru_cache(maxsize=VIEWS_KEPT)
def _size_shown(countdown: Countdown) -> int:
    return len(encode(gm.show(countdown))) + len(",")


def _too_large(what: str, limit: int, cause: str) -> Refused:
    return Refused("too_large", f"A {what} is at most {limit // 1024} KiB, and {cause}.")
