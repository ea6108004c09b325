"""The answer to a command."""

from typing import Literal, NotRequired, TypedDict

from doomclock.domain.kernel.refusal import Code, Refused
from doomclock.domain.log.record import Record, digest
from doomclock.domain.shared.night import SessionEnded
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.event_json import EventJson, joined
from doomclock.projections.transition import Transition


class Accepted(TypedDict):
    """The GM gets `seq` and `id`, and a seat that sees no secrets gets `version`. A `notice` is for the sender."""

    ok: Literal[True]
    seq: NotRequired[int]
    id: NotRequired[str]
    version: NotRequired[int]
    text: str
    events: list[EventJson]
    board: Board
    head: NotRequired[str]
    notice: NotRequired[str]


class Error(TypedDict):
    """`suggestion` is a line that may have been meant. A line with several readings has them all as `suggestions`."""

    code: Code
    message: str
    id: NotRequired[str]
    suggestion: NotRequired[str]
    suggestions: NotRequired[list[str]]


class Refusal(TypedDict):
    ok: Literal[False]
    error: Error
    id: NotRequired[str]


Reply = Accepted | Refusal


def accepted(transition: Transition, board: Board, line: bytes) -> Accepted:
    """The end of a game night also gives the head, for the GM to post where the players can see it."""
    record, events = transition.record, gm.events(transition)
    reply = Accepted(ok=True, seq=record.seq, id=record.id, text=joined(events), events=events, board=board)
    if any(isinstance(event, SessionEnded) for event in record.events):
        reply["head"] = digest(line)
    return reply


def accepted_in_public(transition: Transition, board: Board) -> Accepted:
    events = public.events(transition)
    return Accepted(ok=True, version=transition.record.version, text=joined(events), events=events, board=board)


def accepted_unshown(record: Record, table: str, *, in_public: bool) -> Accepted:
    """For a command that was recorded, though a view then failed on it. Its board is empty, and has no position."""
    text = "The command was recorded, but a fault in doomclock keeps its result from being shown."
    reply = Accepted(ok=True, text=text, events=[], board=Board(table=table, countdowns=[]))
    reply.update({"version": record.version} if in_public else {"seq": record.seq, "id": record.id})
    return reply


def refused(refusal: Refused) -> Refusal:
    reply = Refusal(ok=False, error=Error(code=refusal.code, message=refusal.message))
    if refusal.suggestions:
        reply["error"]["suggestion"] = refusal.suggestions[0]
    if len(refusal.suggestions) > 1:
        reply["error"]["suggestions"] = list(refusal.suggestions)
    if refusal.id:  # In both places, so that a client finds it beside `ok` as in any other reply.
        reply["id"] = reply["error"]["id"] = refusal.id
    return reply
