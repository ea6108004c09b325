"""What the crew's console reads. Nothing in it depends on a secret."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.seats import Seats
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.console_catalogue import form
from doomclock.domain.kernel.values import name_key
from doomclock.domain.secrecy import roles
from doomclock.projections.controls import crew
from doomclock.projections.controls.seat import known_names


async def crew_controls(request: Request) -> Response:
    """A crew seat's name, the public panels with the crew's buttons, and the people and commands to choose from."""
    history = await site(request).service.queries.history(table_of(request))
    table = await history.state(history.log.seq)
    answer: dict[str, object] = {"seat": (await access.visitor(request)).seat}
    for key, panels in (("parts", crew.for_parts(table)), ("countdowns", crew.for_countdowns(table))):
        answer[key] = [await asyncio.sleep(0, panel) for panel in panels]  # A full board must not hold up a command.
    names: dict[str, str] = {}
    for name in (*known_names(table), *await Seats(site(request).service.store, history.log.table).players()):
        names.setdefault(name_key(name), name)
    answer["people"] = [{"name": name} for name in names.values()]
    answer["commands"] = [form(command) for command in roles.commands_of("crew")]
    return access.json(answer)


ROUTES = [Route("/api/tables/{table}/crew/controls", crew_controls)]
