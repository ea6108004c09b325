"""Exports and recaps, for the GM's console and the crew's."""

import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from string import punctuation
from typing import IO, TypeVar
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from doomclock.adapters.application.history import History
from doomclock.adapters.inbound.http import access, permissions
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.archive import span
from doomclock.adapters.outbound.exports import typed_times
from doomclock.adapters.outbound.exports.formats import FORMATS, Export, write_log, write_prep, write_recap
from doomclock.adapters.outbound.exports.timing import Timing
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused

T = TypeVar("T")
_CHUNK = 256 * 1024
_LONGEST_WARNING = 1_000


async def export(request: Request) -> Response:
    """The log or a recap, as a file to download. For a GM, and for the crew if it holds no secret."""
    wanted, table, store = _export_of(request), table_of(request), site(request).service.store
    caller = await permissions.admit(request, f"GET export?public={'false' if wanted.holds_secrets else 'true'}")
    if caller != GM:
        await _require_a_story(request, caller)
    night = None
    headers: dict[str, str] = {}
    # Written whole before any of it is sent, so that a refusal is a refusal and not half a file.
    with ExitStack() as unless_sent:
        out = unless_sent.enter_context(tempfile.SpooledTemporaryFile(_CHUNK))
        if wanted.is_the_log:
            await write_log(store, table, out)
        elif wanted.format == "prep":
            headers |= _warning(await write_prep(await _history(request), site(request).service.clock(), spell, out))
        else:
            recap = await write_recap(wanted, await _history(request), out)
            night = recap.span.night.number if recap.span.night else None
            headers |= _warning(recap.warnings)
        unless_sent.pop_all()
    headers["Content-Disposition"] = f'attachment; filename="{wanted.file_name(table, night)}"'
    headers["Content-Length"] = str(out.tell())
    return StreamingResponse(_chunks(out), headers=headers, media_type=FORMATS[wanted.format].media_type)


async def nights(request: Request) -> Response:
    """The game nights, the latest first, each with the head that vouches for it once it has ended. For the crew."""
    history, in_public = await _history(request), not (await access.visitor(request)).sees_secrets
    found = [
        {
            "number": each.night.number,
            "title": each.night.title,
            "start": (await history.log.record(each.records.start)).at,
            "ended": each.ended,
            "head": await each.head(history, each.records[-1], in_public) if each.ended else None,
        }
        async for each in span.spans(history)
        if each.night
    ]
    return access.json({"nights": found})


async def _history(request: Request) -> History:
    """Not the service's own, whose recent states the next command needs."""
    return await History.of(site(request).service.store, table_of(request))


async def _require_a_story(request: Request, seat: Principal) -> None:
    """The usual refusal suggests other tables' names, and would tell an empty table from one with only secrets."""
    board = await site(request).service.queries.board(table_of(request), in_public=not seat.sees_secrets)
    if not board.get("seq", board.get("version")):
        raise Refused("unknown_name", "There is nothing to tell of this table yet.")


def _warning(warnings: list[str]) -> dict[str, str]:
    """A header is short and in ASCII, and a warning may name many countdowns in any script."""
    text = " ".join(warnings)
    text = text if len(text) <= _LONGEST_WARNING else f"{text[:_LONGEST_WARNING]}… `doomclock export` says the rest."
    return {"Doomclock-Warning": quote(text, safe=" " + punctuation.replace("%", ""))} if text else {}


def _export_of(request: Request) -> Export:
    asked = request.query_params
    public = access.flag(request, "public") if asked.get("public", "").strip() else None
    return Export(asked.get("format", "").strip().lower() or "jsonl", public, night_of(request), timing_of(request))


def night_of(request: Request) -> span.Wanted:
    return span.wanted(request.query_params.get("session", "").strip() or "all")


def timing_of(request: Request) -> Timing:
    """The query's parameters are named as the command line's options for a video are."""
    asked = request.query_params

    def read(name: str, reader: Callable[[str], T]) -> T | None:
        typed = asked.get(name, "").strip()  # A form sends a field that was left blank as an empty value.
        return reader(typed) if typed else None

    return Timing(
        start=read("start", typed_times.instant),
        offset=read("offset", typed_times.offset) or 0,
        pauses=[typed_times.pause(typed) for typed in asked.getlist("pause") if typed],
        end=read("end", typed_times.instant),
        fps=read("fps", typed_times.frame_rate),
        recording=read("recording", str),
        timeline_start=read("timeline_start", typed_times.timecode) or 0,
    )


async def _chunks(out: IO[bytes]) -> AsyncIterator[bytes]:
    with out:
        out.seek(0)
        while chunk := out.read(_CHUNK):
            yield chunk


ROUTES = [Route("/api/tables/{table}/export", export), Route("/api/tables/{table}/nights", nights)]
