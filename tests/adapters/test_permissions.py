"""Every route and every command against every caller, from the tables that enforce them."""

import asyncio
import json
from itertools import count

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.inbound.http import access, permissions, server
from doomclock.adapters.inbound.http.audience import Audience
from doomclock.adapters.inbound.http.permissions import CALLERS, ROUTES, TABLE
from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.kernel.countdown import Move
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.secrecy import roles
from tests.support.serving import TOKEN, Serving, bare_site, bearer

ROLES = ("button", "player", "crew", "gm")
# What a route needs in order to be tried. Nothing here can link to an OBS.
QUERIES = {"GET export?public=true": "&format=html", "GET /static": "/shared/api.js", "GET meaning": "?line=undo"}
BODIES = {
    "POST commands": "card Aegis focus",
    "POST /api/share-address": '{"address": ""}',
    "POST seats": '{"name": "Dara"}',
    "POST seats/revoke": '{"name": "Dara"}',
}
OWN_LINES = {
    "roll": "roll Dying",
    "card": "card Aegis focus",
    "move": "move Luck push",
    "spend": "spend destiny",
    "stress": "stress A +1",
}
LUCK = json.dumps(
    {
        "do": "define",
        "tracker": {
            "name": "Luck",
            "meters": {"luck": {"start": 3}},
            "moves": {"push": {"add": {"luck": 1}, "players": True}},
        },
    }
)
tables = (f"t{number}" for number in count())


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("permissions") / "game.db", nats=False) as serving:
        yield serving


def seated(service, table):
    seats = {role: service.seat(name, table, role=role)["token"] for name, role in zip("ABC", ROLES[1:], strict=True)}
    seats = {"button": service.seat("D", table, buttons=["gain doom 7"])["token"], **seats}
    return {"viewer": None, **seats, "host": TOKEN}


@pytest.fixture(scope="module")
def tokens(service):
    service.do("clock Alarm 4", "clock Conspiracy 4 hidden")
    service.do("clock Conspiracy 4 hidden", table="other")
    return seated(service, "main")


def ask(service, name, token, table="main"):
    method, path = name.split()
    address = (path if path.startswith("/") else TABLE + path).format(table=table, key="alarm.ticks") + QUERIES.get(
        name, ""
    )
    body = "gain doom 7" if name == "POST commands" and (token or "").startswith("button-") else BODIES.get(name)
    return service.http.request(method, address, content=body, headers=bearer(token))


def test_every_route_has_a_row_and_every_row_a_route():
    served = {
        permissions.name_of(method, route.path)
        for route in server.routes(Audience(Broadcast(bare_site().service)))
        for method in getattr(route, "methods", None) or ["GET"]
    }
    assert served == {name.partition("?")[0] for name in ROUTES}, (
        "each needs a row in adapters/inbound/http/permissions.py"
    )


@pytest.mark.parametrize("name", [name for name in ROUTES if name != "GET live"])
def test_a_route_admits_the_callers_in_its_row_and_no_others(service, tokens, name):
    for caller in CALLERS:
        response = ask(service, name, tokens[caller])
        if caller not in ROUTES[name].callers:
            assert response.status_code == (401 if caller == "viewer" or " /" in name else 403), caller
        else:
            assert response.status_code not in (401, 403, 405, 500), caller
        assert caller in ("gm", "host") or name == "GET /openapi.json" or '"seq"' not in response.text
        assert caller in ("gm", "host") or "Conspiracy" not in response.text


@pytest.mark.parametrize("name", [name for name in ROUTES if " /" not in name and name != "GET live"])
def test_no_seat_opens_another_table(service, tokens, name):
    assert [ask(service, name, tokens[role], "other").status_code for role in ROLES] == [401] * len(ROLES)


@pytest.mark.parametrize("caller", CALLERS[1:])
def test_the_live_feed_has_secrets_only_for_a_gm(service, tokens, caller):
    with service.live() as socket:
        assert "Conspiracy" not in socket.recv(30)
        socket.send(json.dumps({"token": tokens[caller]}))
        assert ("Conspiracy" in socket.recv(30)) == (caller in permissions.GMS)


def test_a_route_without_a_row_is_closed_to_all_but_the_host(monkeypatch):
    async def identify(_, token):
        return Principal("gm") if token == "host" else Principal(token, "Ash")

    async def new(_):
        return Response()

    monkeypatch.setattr(access, "identify", identify)
    app = Starlette(
        routes=[permissions.guarded(Route(f"{TABLE}new", new))],
        exception_handlers={Refused: lambda _, refusal: access.refusal_response(refusal)},
    )
    app.state.site = bare_site()

    async def status(token):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
            return (await client.get("/api/tables/main/new", headers=bearer(token))).status_code

    assert [asyncio.run(status(token)) for token in (None, *CALLERS[1:])] == [401, 403, 403, 403, 403, 200]


@pytest.mark.parametrize("verb", VERBS)
def test_a_command_is_played_by_the_roles_that_it_names_and_no_others(service, verb):
    """On a public countdown of the player's own, so that only the role can stand in its way."""
    table, command = next(tables), VERBS[verb]
    line = OWN_LINES.get(verb, help_for(command).example)
    name = parse(line).command.name if issubclass(command, Move) else "Alarm"
    start = f'timer "{name}" 1h' if verb in ("pause", "resume") else f'clock "{name}" 4'
    service.do(*((LUCK, "track Luck Luck") if verb == "move" else [f"{start} owner=A"]), table=table)
    for caller, token in seated(service, table).items():
        response = service.post(line, table, token)
        may = caller == "host" or roles.may(caller, command)
        assert (response.status_code not in (401, 403)) == may, (caller, response.text)
        assert may or response.json()["error"]["code"] == "forbidden"


def test_no_role_gains_a_command_unnoticed():
    player, crew = ({command.verb() for command in roles.commands_of(role)} for role in ("player", "crew"))
    assert player == {
        "add dice",
        *["card", "extend", "move", "pause", "resume", "roll", "spend", "stress", "tick", "trait", "use"],
    }
    the_gms = (
        "track rename stage define undo redo rewind amend strike reveal veil hide prepare begin when discard cue edit"
    )
    assert crew.isdisjoint([*the_gms.split(), "session start", "session end", "clock"])
