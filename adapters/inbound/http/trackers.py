"""What the console needs to offer trackers, and to try a definition out. Nothing here touches a table's log."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.trackers_scratch import MOST_PRESSES, Press, played
from doomclock.adapters.outbound.files import tracker_file
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.mechanics.trackers.keys import Mistakes
from doomclock.domain.mechanics.trackers.library import TrackerLibrary
from doomclock.domain.mechanics.trackers.reader import read
from doomclock.projections.mechanics.trackers.catalogue import offer, offers


class Trial(Struct, forbid_unknown_fields=True):
    """The page keeps the scratch table, as the presses so far and the `seed` of its dice."""

    toml: str
    values: tuple[str, ...] = ()
    presses: Annotated[tuple[Press, ...], Meta(max_length=MOST_PRESSES)] = ()
    seed: int = 0


async def trackers(request: Request) -> Response:
    """The trackers that this table can start, and the values that each asks for. For the GM."""
    table = await _table(request)
    own = {each.name: tracker_file.toml(each) for each in table.part(TrackerLibrary).own.values()}
    return access.json({"trackers": [replace(each, toml=each.toml or own[each.name]) for each in offers(table)]})


async def trial(request: Request) -> Response:
    """The mistakes in a definition's `toml`, or else how it plays on a scratch table. Records nothing.

    `replaces` is true if the table has another definition of that name.
    """
    known = (await _table(request)).part(TrackerLibrary).all()
    asked = await access.json_body(request, Trial, 'Send the definition as JSON, such as {"toml": "…"}.')
    try:
        document = tracker_file.document(asked.toml)
        definition = read(document)
    except Mistakes as refusal:
        return access.json({"mistakes": [{"key": key, "message": message} for key, message, _ in refusal.mistakes]})
    answer: dict[str, Any] = {"mistakes": [], "tracker": document, "offer": offer(definition)}
    answer["replaces"] = known.get(name_key(definition.name), definition) != definition
    return access.json(answer | played(definition, asked.values, asked.presses, asked.seed))


async def _table(request: Request) -> TableState:
    history = await site(request).service.queries.history(table_of(request))
    return await history.state(history.log.seq)


ROUTES = [
    Route("/api/tables/{table}/trackers", trackers),
    Route("/api/tables/{table}/trackers/trial", trial, methods=["POST"]),
]
