"""What the console and the seats read. They change nothing here: every press goes by the route for commands."""

import asyncio

from msgspec import json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.countdown_history import countdown_story, countdowns_called, past_countdowns
from doomclock.adapters.application.history import History
from doomclock.adapters.inbound.http import access, console_people, console_pieces
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.console_catalogue import form, uses
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES, VERBS, offering, parse, too_long
from doomclock.adapters.inbound.language.reply import refuse_if_too_late
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.dice import WouldRoll
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play
from doomclock.domain.secrecy import roles
from doomclock.domain.shared.corrections import Amendment, Travel
from doomclock.projections import controls
from doomclock.projections.boards import gm
from doomclock.projections.controls.console import suggestions
from doomclock.projections.controls.pieces import with_links
from doomclock.projections.mechanics import PART_VIEWS

TIMELINE_PAGE = 40
NAMED_AHEAD = 4  # Undos and redos, so that the buttons stay right while some wait to be sent.


async def gm_controls(request: Request) -> Response:
    """Every button of the console with what it will do, and what undo and redo will reverse."""
    history = await _history(request)
    last, seq = history.log.latest, history.log.seq  # Play goes on meanwhile, and the answer must be of one record.
    table = await history.state(seq)
    parts, countdowns = [], []
    for panel in controls.for_parts(table):
        parts.append(with_links(table, panel))
        await asyncio.sleep(0)  # A full board must not hold up a command.
    for countdown in table.countdowns.values():
        countdowns.append(with_links(table, controls.for_countdown(countdown)))
        await asyncio.sleep(0)
    return access.json(
        {
            "seq": seq,
            "latest": gm.text(await history.transition(seq)) if seq else "",
            "undo": await _undo_stack(history, last.record.tip) if last else [],
            "redo": await _redo_stack(history, last.record.tip, last.record.redo) if last else [],
            "named_ahead": NAMED_AHEAD,
            "by": last and last.record.by,
            "corrects": bool(last and last.record.is_correction),
            "players": controls.players(table),
            "suggestions": suggestions(table),
            "refused": await console_pieces.refused_pieces(history, seq, table),
            "parts": parts,
            "countdowns": countdowns,
        }
    )


async def seat_controls(request: Request) -> Response:
    """A seat's player, the public panels, and the buttons that this player may press."""
    player = (await access.visitor(request)).seat or ""
    table = await _table(request)
    yours, others = controls.for_seat(table, player)
    commands = [{**form(command), "details": ""} for command in roles.PLAYER_COMMANDS]  # Details are for a terminal.
    prompts = controls.prompts_for_seat(table, player)
    return access.json({"player": player, "yours": yours, "others": others, "prompts": prompts, "commands": commands})


async def history(request: Request) -> Response:
    """A page of the timeline, newest first, ending just `before` a record or else at the latest."""
    history = await _history(request)
    seq, before = history.log.seq, access.number(request, "before")
    stop = seq if before is None else min(seq, before - 1)
    start = max(1, stop + 1 - TIMELINE_PAGE)
    lines = [line async for line in site(request).service.queries.timeline(history.log.table, start, stop)]
    return access.json({"seq": seq, "lines": lines[::-1]})


async def preview(request: Request) -> Response:
    """The console's panels, without buttons, as they stood just after the record `at`."""
    history = await _history(request)
    at = access.number(request, "at")
    table = await history.state(history.log.seq if at is None else at)
    parts = (controls.part_panel(view, table) for view in PART_VIEWS)
    countdowns = [controls.countdown_panel(countdown) for countdown in table.countdowns.values()]
    return access.json({"parts": [part for part in parts if not part.unused], "countdowns": countdowns})


async def rehearsal(request: Request) -> Response:
    """What a `line`, or a JSON command, would change and drop, without playing it."""
    asked = parse(_line(request), await _table(request))
    shown = await site(request).service.queries.preview(table_of(request), asked, spell, dropping=True)
    return access.json({key: value for key, value in shown.items() if key not in ("board", "events")})


async def pieces(request: Request) -> Response:
    """The set pieces as they are edited, and the countdowns that they can be linked to."""
    history = await _history(request)
    seq = history.log.seq
    return access.json({"seq": seq, **console_pieces.pieces(await history.state(seq))})


async def countdown(request: Request) -> Response:
    """The story of the countdown with a `name`: the latest of that name, or the one `started` by that record."""
    history, name = await _history(request), request.query_params.get("name", "")
    entry, *_ = await countdowns_called(history, name, access.number(request, "started"))
    return access.json({"story": [{**step, "events": ()} async for step in countdown_story(history, entry)]})


async def finished(request: Request) -> Response:
    """The countdowns that have left the board, newest first."""
    return access.json({"countdowns": await past_countdowns(await _history(request))})


async def catalogue(request: Request) -> Response:
    """Every command, with its help and its fields."""
    table_of(request)
    return access.json({"commands": [form(command) | uses(command) for command in VERBS.values()]})


async def completions(request: Request) -> Response:
    """What could come next on a `line` that is being typed."""
    return access.json({"offers": [offer._asdict() for offer in complete(_line(request), await _table(request))]})


async def meaning(request: Request) -> Response:
    """The JSON command that a `line` means on this board, without playing it."""
    line, table = _line(request), await _table(request)
    try:
        meant = parse(line, table)
        if not isinstance(meant.command, Travel | Amendment):
            _offer_instead(line, meant.command, table)
    except Refused as refusal:
        await refuse_if_too_late(site(request).service, table_of(request), line, refusal)
        raise
    envelope = json.decode(json.encode(meant))
    command = envelope.pop("command")
    return access.json({"command": command | {key: value for key, value in envelope.items() if value is not None}})


def _offer_instead(line: str, command: Command, table: TableState) -> None:
    """The console goes on to send the command and not the line, so only here can a refusal offer a better line."""
    try:
        play(table, command, PREVIEW, GM)
    except WouldRoll:
        return
    except Refused as refusal:
        if (offered := offering(refusal, line, table, GM)).suggestions:
            raise offered from None


async def _history(request: Request) -> History:
    return await site(request).service.queries.history(table_of(request))


async def _table(request: Request) -> TableState:
    history = await _history(request)
    return await history.state(history.log.seq)


def _line(request: Request) -> str:
    line = request.query_params.get("line", "")
    if len(line) > MAX_COMMAND_BYTES:
        raise too_long()
    return line


async def _undo_stack(history: History, tip: int) -> list[str]:
    """The sentences of what each of the next few undos would take back."""
    found: list[str] = []
    while tip and len(found) < NAMED_AHEAD:
        transition = await history.transition(tip)
        found.append(gm.text(transition))
        tip = transition.record.base
    return found


async def _redo_stack(history: History, tip: int, redo: int | None) -> list[str]:
    """The sentences of what each of the next few redos would bring back."""
    found: list[str] = []
    while redo is not None and len(found) < NAMED_AHEAD:
        left = await history.log.record(redo)
        transition = await history.transition(left.tip)
        text = gm.text(transition) if left.tip else "The empty table."
        one_step = not left.tip or transition.record.base == tip
        found.append(text if one_step else f"Everything up to record {left.tip}: {text}")
        tip, redo = left.tip, left.redo
    return found


ROUTES = [
    Route("/api/tables/{table}/controls", gm_controls),
    Route("/api/tables/{table}/seat/controls", seat_controls),
    Route("/api/tables/{table}/timeline", history),
    Route("/api/tables/{table}/preview", preview),
    Route("/api/tables/{table}/rehearsal", rehearsal),
    Route("/api/tables/{table}/pieces", pieces),
    Route("/api/tables/{table}/countdown", countdown),
    Route("/api/tables/{table}/finished", finished),
    Route("/api/tables/{table}/catalogue", catalogue),
    Route("/api/tables/{table}/completions", completions),
    Route("/api/tables/{table}/meaning", meaning),
    Route("/api/tables/{table}/people", console_people.people),
    Route("/api/tables/{table}/landed", console_people.landed),
]
