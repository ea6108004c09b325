"""The host renames, deletes and sets up tables, and downloads a backup of them all."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.ports import Conflict
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.exports.preparation import prep_lines
from doomclock.adapters.outbound.stores import tables
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.backups.folder import dated
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import table_name

_CHUNK = 256 * 1024


class TableName(msgspec.Struct, forbid_unknown_fields=True):
    table: str


async def rename(request: Request) -> Response:
    """Give the table another name. Its seats and settings go with it."""
    await tables.rename(site(request).service.store, table_of(request), new := await _named(request))
    return access.json({"ok": True, "table": new})


async def delete(request: Request) -> Response:
    """Delete the table, after making a backup. The body names it again, so that no stray request can."""
    if (table := await _named(request)) != table_of(request):
        raise Refused("bad_command", f'To delete "{table_of(request)}", give that name. Nothing was deleted.')
    backup = await tables.delete(site(request).service.store, table)
    return access.json({"ok": True, "table": table, "backup": str(backup)})


async def carry_over(request: Request) -> Response:
    """Set up a new table as this one stands: its trackers, set pieces and running countdowns."""
    service, new = site(request).service, await _named(request)
    await tables.require_free(service.store, new)
    source = await History.of(service.store, table_of(request))
    if not (lines := await prep_lines(source, service.clock(), spell)):
        raise Refused("wrong_state", "This table has nothing prepared to carry over.")
    # Played in memory first, so that the new table gets all of it or none.
    scratch, pacer = Service(MemoryStore(), clock=service.clock), Pacer()
    for line in lines:
        if (reply := await reply_to(scratch, new, line, GM))["ok"] is False:
            raise Refused("wrong_state", f"`{line}` cannot be carried over: {reply['error']['message']}")
        await pacer.pause()
    history = await scratch.queries.history(new)
    try:
        await service.store.extend(new, 0, await scratch.store.read(new, 0, history.log.seq + 1))
    except Conflict:
        raise Refused("name_taken", f'Someone has just opened "{new}". Choose another name.') from None
    return access.json({"ok": True, "table": new})


async def backup(request: Request) -> Response:
    """Every table, seat, setting and recording in one checked file, for `doomclock restore`."""
    with ExitStack() as unless_sent:
        path = Path(unless_sent.enter_context(tempfile.TemporaryDirectory()), f"{dated('doomclock')}.db")
        await writing.back_up(site(request).service.store, path)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"', "Content-Length": _size(path)}
        return StreamingResponse(
            _chunks(path, unless_sent.pop_all()), headers=headers, media_type="application/vnd.sqlite3"
        )


def _size(path: Path) -> str:
    return str(path.stat().st_size)


def _chunks(path: Path, cleanup: ExitStack) -> Iterator[bytes]:
    with cleanup, path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            yield chunk


async def _named(request: Request) -> str:
    asked = await access.json_body(request, TableName, 'Name the table in JSON, as in {"table": "friday"}.')
    return table_name(asked.table)


ROUTES = [
    Route("/api/tables/{table}/rename", rename, methods=["POST"]),
    Route("/api/tables/{table}/delete", delete, methods=["POST"]),
    Route("/api/tables/{table}/carry-over", carry_over, methods=["POST"]),
    Route("/api/backup", backup),
]
