"""What the console learns from the latest records: who is playing, and whether a press has landed."""

from collections.abc import Iterator

from msgspec import Struct, json
from starlette.requests import Request
from starlette.responses import Response

from doomclock.adapters.application.history import History
from doomclock.adapters.application.idempotency import scoped_id
from doomclock.adapters.application.seats import Seats
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.domain.kernel.values import name_key
from doomclock.projections import controls

RECENT_RECORDS = 500
MOST_CREDITED_NAMES = 8


class _Header(Struct):
    """The few fields of a record that are needed here, which decode much faster than its events."""

    seq: int
    base: int
    id: str
    by: str | None = None
    player: bool = False


async def people(request: Request) -> Response:
    """Everyone whom the GM might credit or seat, each under one spelling: players, seats, then credited names."""
    service = site(request).service
    history = await service.queries.history(table_of(request))
    tip = history.log.latest.record.tip if history.log.latest else 0
    players = controls.players(await history.state(history.log.seq))
    seated = await Seats(service.store, history.log.table).players()
    credited = list(_credited(await _recent(history), tip))[:MOST_CREDITED_NAMES]
    names: dict[str, str] = {}
    for name in (*players, *seated, *sorted(credited, key=name_key)):
        names.setdefault(name_key(name), name)
    has_a_seat = set(map(name_key, seated))
    return access.json({"people": [{"name": name, "seated": key in has_a_seat} for key, name in names.items()]})


def _credited(records: dict[int, _Header], tip: int) -> Iterator[str]:
    """The names credited by commands in force, newest first. A name last used by its own seat goes with that seat."""
    seen = set()
    while tip and (record := records.get(tip)):
        if record.by and name_key(record.by) not in seen:
            seen.add(name_key(record.by))
            if not record.player:
                yield record.by
        tip = record.base


async def landed(request: Request) -> Response:
    """Whether the caller's own recent command with this `id` is in the log, without playing it if it is not."""
    caller = await access.visitor(request)
    wanted = scoped_id(request.query_params.get("id", ""), caller)
    records = await _recent(await site(request).service.queries.history(table_of(request)))
    seq = next((record.seq for record in records.values() if record.id == wanted), None)
    return access.json({"landed": seq is not None, **({"seq": seq} if caller.sees_secrets else {})})


async def _recent(history: History) -> dict[int, _Header]:
    pages = history.log.lines(max(1, history.log.seq - RECENT_RECORDS + 1))
    return {each.seq: each for each in [json.decode(line, type=_Header) async for page in pages for line in page]}
