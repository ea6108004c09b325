"""What a command would do, found by deciding it with dice that hold no secret. Nothing is appended."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypedDict

from msgspec.structs import replace

from doomclock.adapters.application import replying
from doomclock.adapters.application.deciding import decide
from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.repository import Repository
from doomclock.adapters.application.unparsed_line import UnparsedLine, read
from doomclock.domain.kernel.dice import DiceSource, WouldRoll
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.principal import GM
from doomclock.domain.log.decider import RecordMetadata
from doomclock.domain.log.rebase import Rebase
from doomclock.domain.log.record import Entry, Record, encode, first_record, read_command
from doomclock.domain.log.undo import Destination
from doomclock.domain.shared.corrections import Amendment
from doomclock.projections.boards import gm, public
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.changes import changes
from doomclock.projections.boards.event_json import EventJson, joined

_NO_SECRET = DiceSource(real=False)
_CORRECTIONS_LISTED = 50

Spell = Callable[[Command], str]
"""Writes a command as a line. The command language provides it."""


class Dropping(TypedDict):
    seq: int
    line: str
    why: str


class LostCorrection(TypedDict):
    seq: int
    text: str


class Preview(TypedDict):
    """If it `rolls` dice that have not been rolled, there is no outcome to show. `caption` is what would go on air.

    A rewind `reveals` secret countdowns, and may take back `lost_corrections` of records that themselves stay.
    """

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
    reveals: list[str]
    lost_corrections: list[LostCorrection]


async def preview(
    history: History, sent: Request | UnparsedLine, at: str, spell: Spell, *, dropping: bool = False
) -> Preview:
    """For the GM. Raises `Refused` as playing would.

    With `dropping`, an amendment is shown as if it said `drop`, and a rewind as if it said `reveal`.
    """
    repository, table = Repository(history), history.log.table
    loaded = await repository.load(history.log.latest, lambda: first_record("", "", ""))
    request = read(sent, loaded.table, GM)
    if dropping and isinstance(request.command, Amendment):
        request = replace(request, command=replace(request.command, drop=True))
    loaded, last = await repository.with_history(loaded, request, _NO_SECRET), loaded.last.record
    shown = _undecided(gm.board(table, last.seq, loaded.table), last.seq + 1)
    if dropping and isinstance(destination := loaded.past, Destination):
        shown["reveals"] = [each.name for each in destination.exposed]
        loaded = replace(loaded, past=replace(destination, exposed=()))
    decision = None
    with suppress(WouldRoll):
        decision = await decide(loaded, request, GM, RecordMetadata(id="", at=at), _NO_SECRET)
    if isinstance(loaded.past, Rebase):
        shown["dropped"] = await _dropped(loaded.past, spell)  # If it stopped at a roll, those before that.
        shown["text"] += " Only then is it known whether every later command is still legal."
    if not decision:
        return shown
    record, after = decision
    transition = await history.transition_of(record, last, loaded.table, after)
    replying.require_within_limits(table, Entry(record, encode(record)), transition)
    board, events = gm.board(table, record.seq, after), gm.events(transition)
    shown["changes"] = changes(shown["board"], board)
    shown["on_air"] = changes(public.board(table, 0, loaded.table), public.board(table, 0, after))
    shown.update({"rolls": False, "text": joined(events), "events": events, "board": board})
    shown["caption"] = public.text(transition)
    if record.is_undo_redo_or_rewind and not transition.subject:
        shown["lost_corrections"] = await _lost_corrections(history, last, record.base)
    return shown


def _undecided(board: Board, seq: int) -> Preview:
    return Preview(
        ok=True,
        dry_run=True,
        seq=seq,
        rolls=True,
        text="The dice decide. They are rolled only when the command is played.",
        events=[],
        board=board,
        changes=[],
        on_air=[],
        caption="",
        dropped=[],
        reveals=[],
        lost_corrections=[],
    )


async def _dropped(rebase: Rebase, spell: Spell) -> list[Dropping]:
    dropped, pacer = [], Pacer()
    for each in rebase.dropped:
        dropped.append(Dropping(seq=each.seq, line=spell(read_command(each.command)), why=rebase.why[each.seq]))
        await pacer.pause()
    return dropped


async def _lost_corrections(history: History, last: Record, base: int) -> list[LostCorrection]:
    """The amendments that are in force now and not at `base`, of records that are in force at both."""
    tip, fork, lost = last.tip, last.tip, []
    async for record in history.log.between(last.tip, base):
        fork = record.base
        if record.seq == tip:
            tip = record.base
            if record.amendment:
                lost.append((record.seq, record.amendment.record))
    seqs = [seq for seq, amended in reversed(lost) if amended <= fork][:_CORRECTIONS_LISTED]
    return [LostCorrection(seq=seq, text=gm.text(await history.transition(seq))) for seq in seqs]
