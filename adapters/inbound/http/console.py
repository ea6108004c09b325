"""What the console and the seats read. They change nothing here: every press goes by the route for commands."""

import asyncio

from msgspec import Struct, json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.history import History
from doomclock.adapters.application.idempotency import own_id
from doomclock.adapters.application.seats import Seats
from doomclock.adapters.inbound.http import access, console_mending
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.console_catalogue import form, uses
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.parse import MAX_COMMAND_BYTES, VERBS, parse, too_long
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy import roles
from doomclock.projections import controls
from doomclock.projections.boards import gm
from doomclock.projections.controls.console import suggestions
from doomclock.projections.controls.pieces import with_links
from doomclock.projections.mechanics import PART_VIEWS

TIMELINE_PAGE = 40
LATELY = 500  # Records.
MOST_RECENT_NAMES = 6


async def gm_controls(request: Request) -> Response:
    """Every button of the console with what it will do, and what undo and redo will reverse."""
    history = await _history(request)
    last, seq = history.log.latest, history.log.seq  # Play goes on meanwhile, and the answer is of one moment.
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
            "by": last and last.record.by,
            "undo": last and await _undoes(history, last.record),
            "redo": last and await _redoes(history, last.record),
            "players": controls.players(table),
            "suggestions": suggestions(table),
            "refused": await console_mending.refused_pieces(history, seq, table),
            "parts": parts,
            "countdowns": countdowns,
        }
    )


async def seat_controls(request: Request) -> Response:
    """A seat's player, the public panels, and the buttons that this player may press."""
    player = (await access.visitor(request)).seat or ""
    history = await _history(request)
    table = await history.state(history.log.seq)
    yours, others = controls.for_seat(table, player)
    commands = [{**form(command), "details": ""} for command in roles.COMMANDS]  # Details are for a terminal.
    return access.json({"player": player, "yours": yours, "others": others, "commands": commands})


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
    shown = await site(request).service.queries.preview(table_of(request), parse(_line(request)), spell, dropping=True)
    return access.json({key: value for key, value in shown.items() if key not in ("board", "events")})


async def pieces(request: Request) -> Response:
    """The set pieces as they are edited, and the countdowns that they can be linked to."""
    history = await _history(request)
    seq = history.log.seq
    return access.json({"seq": seq, **console_mending.pieces(await history.state(seq))})


async def catalogue(request: Request) -> Response:
    """Every command, with its help and its fields."""
    table_of(request)
    return access.json({"commands": [form(command) | uses(command) for command in VERBS.values()]})


async def completions(request: Request) -> Response:
    """What could come next on a `line` that is being typed."""
    history = await _history(request)
    table = await history.state(history.log.seq)
    return access.json({"offers": [offer._asdict() for offer in complete(_line(request), table.countdowns)]})


async def meaning(request: Request) -> Response:
    """The JSON command that a `line` spells, without playing it."""
    table_of(request)
    envelope = json.decode(json.encode(parse(_line(request))))
    command = envelope.pop("command")
    return access.json({"command": command | {key: value for key, value in envelope.items() if value is not None}})


async def people(request: Request) -> Response:
    """Everyone whom the GM might credit or seat, each under one spelling: players, seats, then recent names."""
    history = await _history(request)
    players = controls.players(await history.state(history.log.seq))
    seated = {name_key(name): name for name in await Seats(site(request).service.store, history.log.table).players()}
    recent = {name_key(record.by): record.by for record in reversed(await _lately(history)) if record.by}
    names = {name_key(name): name for name in players}
    for key, name in (*seated.items(), *sorted(list(recent.items())[:MOST_RECENT_NAMES])):
        names.setdefault(key, name)
    found = [{"name": name, "seated": key in seated} for key, name in names.items()]
    return access.json({"people": found, "share": site(request).share})


async def landed(request: Request) -> Response:
    """Whether the caller's own recent command with this `id` is in the log, without playing it if it is not."""
    caller, id = await access.visitor(request), request.query_params.get("id", "")
    records = await _lately(await _history(request))
    seq = next((record.seq for record in records if record.id == own_id(id, caller)), None)
    return access.json({"landed": seq is not None, **({"seq": seq} if caller.sees_secrets else {})})


class _Signed(Struct):
    seq: int
    id: str
    by: str | None = None


async def _lately(history: History) -> list[_Signed]:
    pages = history.log.lines(max(1, history.log.seq - LATELY + 1))
    return [json.decode(line, type=_Signed) async for page in pages for line in page]


async def _history(request: Request) -> History:
    return await site(request).service.queries.history(table_of(request))


def _line(request: Request) -> str:
    line = request.query_params.get("line", "")
    if len(line) > MAX_COMMAND_BYTES:
        raise too_long()
    return line


async def _undoes(history: History, last: Record) -> str | None:
    return gm.text(await history.transition(last.tip)) if last.tip else None


async def _redoes(history: History, last: Record) -> str | None:
    if last.redo is None:
        return None
    tip = (await history.log.record(last.redo)).tip
    if not tip:
        return "The empty table."
    transition = await history.transition(tip)
    return (
        gm.text(transition)
        if transition.record.base == last.tip
        else f"Everything up to record {tip}: {gm.text(transition)}"
    )


ROUTES = [
    Route("/api/tables/{table}/controls", gm_controls),
    Route("/api/tables/{table}/seat/controls", seat_controls),
    Route("/api/tables/{table}/timeline", history),
    Route("/api/tables/{table}/preview", preview),
    Route("/api/tables/{table}/rehearsal", rehearsal),
    Route("/api/tables/{table}/pieces", pieces),
    Route("/api/tables/{table}/catalogue", catalogue),
    Route("/api/tables/{table}/completions", completions),
    Route("/api/tables/{table}/meaning", meaning),
    Route("/api/tables/{table}/people", people),
    Route("/api/tables/{table}/landed", landed),
]
