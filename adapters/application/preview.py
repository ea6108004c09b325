"""What a command would do, found by deciding it with dice that hold no secret. Nothing is appended."""

from collections.abc import Callable
from typing import TypedDict

from msgspec.structs import replace

from doomclock.adapters.application.history import History
from doomclock.adapters.application.repository import Repository
from doomclock.adapters.application.unread import Unread, read
from doomclock.domain.kernel.dice import Rolling, WouldRoll
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.principal import GM
from doomclock.domain.log.amendment import mend
from doomclock.domain.log.decider import RecordMetadata, next_record
from doomclock.domain.log.rebase import Branch
from doomclock.domain.log.record import encode, opening, read_command
from doomclock.domain.shared.corrections import Amendment
from doomclock.projections.boards import gm, public, replies, sizes
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.changes import changes
from doomclock.projections.boards.event_json import EventJson

_NO_SECRET = Rolling(real=False)


Spell = Callable[[Command], str]
"""Writes a command as a line. The command language provides it."""


class Dropping(TypedDict):
    seq: int
    line: str
    why: str


class Preview(TypedDict):
    """If it `rolls` dice that have not been rolled, there is no outcome to show. `caption` is what would go on air."""

    ok: bool
    dry_run: bool
    seq: int
    rolls: bool
    text: str
    events: list[EventJson]
    board: Board
    changes: list[str]
    on_air: list[str]
    caption: str
    dropped: list[Dropping]


async def preview(
    history: History, sent: Request | Unread, at: str, spell: Spell, *, dropping: bool = False
) -> Preview:
    """For the GM. With `dropping`, an amendment is shown as if it said `drop`. Raises `Refused` as playing would."""
    latest = history.log.latest
    request = read(sent, await history.state(latest.record.tip if latest else 0), GM)
    table, command = history.log.table, request.command
    if dropping and isinstance(command, Amendment):
        request = replace(request, command=(command := replace(command, drop=True)))
    past = await Repository(history.states).load(latest, command, lambda: opening("", "", ""))
    last = past.last.record
    shown = Preview(
        ok=True,
        dry_run=True,
        seq=last.seq + 1,
        rolls=True,
        text="The dice decide. They are rolled only when the command is played.",
        events=[],
        board=gm.board(table, last.seq, past.table),
        changes=[],
        on_air=[],
        caption="",
        dropped=[],
    )
    try:
        record, after = next_record(past, request, GM, RecordMetadata(id="", at=at), _NO_SECRET)
    except WouldRoll:
        if isinstance(command, Amendment):
            shown["text"] += " Only then is it known whether every later command is still legal."
        return shown
    transition = await history.transition_of(record, last, past.table, after)
    reply = replies.accepted(transition, gm.board(table, record.seq, after), line := encode(record))
    sizes.check(transition, line, reply)
    shown["changes"] = changes(shown["board"], reply["board"])
    shown["on_air"] = changes(public.board(table, 0, past.table), public.board(table, 0, after))
    shown.update({"rolls": False, "text": reply["text"], "events": reply["events"], "board": reply["board"]})
    shown["caption"] = public.text(transition)
    amended = record.amendment
    if amended and amended.dropped and isinstance(command, Amendment) and isinstance(past.earlier, Branch):
        why = mend(past.earlier, command, request.by, last.version, _NO_SECRET).reasons
        shown["dropped"] = [
            Dropping(seq=each.seq, line=spell(read_command(each.command)), why=why[each.seq])
            for each in amended.dropped
        ]
    return shown
