"""The HTTP routes as an OpenAPI document: paths, methods and summaries from the routes, and bodies from here."""

import inspect
import json
import re
from importlib.metadata import version
from typing import NamedTuple

import msgspec
from starlette.routing import Route

from doomclock.adapters.application.seats import ROLES
from doomclock.adapters.contracts.json_schema import (
    INTEGER,
    STRING,
    Schema,
    any_of,
    array,
    definitions,
    having,
    reachable,
    ref,
)
from doomclock.adapters.inbound.http import permissions, server
from doomclock.adapters.outbound.render.jobs import RenderStatus

_BOOLEAN: Schema = {"type": "boolean"}
_NAME = {"application/json": {"schema": having(name=STRING)}}
_ROLE: Schema = {"enum": list(ROLES)}
_NUMBER: Schema = {"type": "number"}
_BUTTONS = {"buttons": array(STRING), "cooldown": _NUMBER}
_ADDRESSES: dict[str, Schema] = {"share": STRING, "share_address": {"type": ["string", "null"]}}
_SETTINGS: dict[str, Schema] = {"grace": _NUMBER, "viewers": {"enum": ["invited", "anyone"]}}
_VIDEO = ("format", "session", "start", "offset", "recording", "pause", "end", "fps", "timeline_start")
_RENDER = msgspec.json.schema(RenderStatus)["$defs"]["RenderStatus"]
_ODDS = having(
    unit=STRING,
    mean={"type": ["number", "null"]},
    median={"type": ["integer", "null"]},
    by_roll=array(_NUMBER),
    endings={"type": "object", "additionalProperties": _NUMBER},
    summary=STRING,
)
_HAND = {"anyOf": [having(dice=INTEGER, chance=_NUMBER, summary=STRING), {"type": "null"}]}
_TABLE_NAME = {**STRING, "pattern": "^[A-Za-z0-9_-]{1,64}$"}
_TABLE = "/api/tables/{table}"


class Shape(NamedTuple):
    """A route that is not listed below takes nothing, and gives a JSON object under /api or a page elsewhere."""

    gives: Schema | None = None
    query: Schema = {}  # noqa: RUF012
    takes: Schema | None = None
    status: int = 200


_SHAPES = {
    ("POST", f"{_TABLE}/commands"): Shape(
        any_of(("Accepted", "AcceptedInPublic")),
        takes={
            "text/plain": {"schema": STRING, "example": "gain doom 2"},
            "application/json": {"schema": ref("Command")},
        },
    ),
    ("GET", f"{_TABLE}/board"): Shape(any_of(("Board", "PublicBoard")), {"at": INTEGER, "public": _BOOLEAN}),
    ("GET", f"{_TABLE}/events"): Shape(
        any_of(("EventPage", "PublicEventPage")), {"after": INTEGER, "public": _BOOLEAN}
    ),
    ("GET", f"{_TABLE}/seats"): Shape(
        having(
            seats=array(STRING),
            roles={"type": "object", "additionalProperties": _ROLE},
            may_give=_BOOLEAN,
            buttons={"type": "object", "additionalProperties": having(**_BUTTONS)},
            **_ADDRESSES,
        )
    ),
    ("POST", f"{_TABLE}/seats"): Shape(
        having(ok=_BOOLEAN, name=STRING, role=_ROLE, token=STRING, link=STRING, qr=STRING),
        takes={"application/json": {"schema": having(name=STRING, role=_ROLE, **_BUTTONS) | {"required": ["name"]}}},
    ),
    ("POST", f"{_TABLE}/seats/revoke"): Shape(having(ok=_BOOLEAN), takes=_NAME),
    ("GET", f"{_TABLE}/odds"): Shape(
        having(
            seq=INTEGER,
            countdowns={"type": "object", "additionalProperties": _ODDS},
            hand_of_doom=_HAND,
            pending=array(STRING),
        )
        | {"required": ["seq", "countdowns", "hand_of_doom"]},
        {"dice": INTEGER},
    ),
    ("GET", f"{_TABLE}/timeline"): Shape(query={"before": INTEGER}),
    ("GET", f"{_TABLE}/preview"): Shape(query={"at": INTEGER}),
    ("GET", f"{_TABLE}/completions"): Shape(query={"line": STRING}),
    ("GET", f"{_TABLE}/rehearsal"): Shape(query={"line": STRING}),
    ("GET", f"{_TABLE}/meaning"): Shape(query={"line": STRING}),
    ("GET", f"{_TABLE}/export"): Shape(
        {},
        {"public": _BOOLEAN} | dict.fromkeys(_VIDEO, STRING),
    ),
    ("POST", f"{_TABLE}/obs/connect"): Shape(
        takes={"application/json": {"schema": having(url=STRING, password=STRING)}}
    ),
    ("POST", f"{_TABLE}/obs/overlay"): Shape(
        having(ok=_BOOLEAN, text=STRING), takes={"application/json": {"schema": having(options=STRING)}}
    ),
    ("GET", f"{_TABLE}/recordings"): Shape(having(recordings=array({"type": "object"}))),
    ("GET", f"{_TABLE}/trackers"): Shape(having(trackers=array({"type": "object"}))),
    ("POST", f"{_TABLE}/trackers/trial"): Shape(
        having(mistakes=array(having(key=STRING, message=STRING))),
        takes={"application/json": {"schema": having(toml=STRING)}},
    ),
    ("GET", f"{_TABLE}/buttons"): Shape(having(name=STRING, **_BUTTONS)),
    ("POST", "/api/share-address"): Shape(
        having(ok=_BOOLEAN, **_ADDRESSES), takes={"application/json": {"schema": having(address=STRING)}}
    ),
    ("GET", f"{_TABLE}/settings"): Shape(having(**_SETTINGS)),
    ("POST", f"{_TABLE}/settings"): Shape(
        having(**_SETTINGS), takes={"application/json": {"schema": having(tuple(_SETTINGS), **_SETTINGS)}}
    ),
    ("GET", f"{_TABLE}/values/{{key}}"): Shape({}),
    ("POST", f"{_TABLE}/render"): Shape(_RENDER, dict.fromkeys((*_VIDEO, "size", "options"), STRING), status=202),
    ("GET", f"{_TABLE}/render"): Shape(_RENDER),
    ("POST", f"{_TABLE}/render/cancel"): Shape(_RENDER),
    **{
        ("POST", f"{_TABLE}/{action}"): Shape(
            having(ok=_BOOLEAN, table=STRING), takes={"application/json": {"schema": having(table=STRING)}}
        )
        for action in ("rename", "delete", "carry-over")
    },
    ("GET", "/api/backup"): Shape({}),
    ("GET", "/"): Shape(status=307),
    ("GET", "/api/tables"): Shape(having(tables=array(STRING))),
    ("GET", "/healthz"): Shape(having(ok=_BOOLEAN, store=STRING, nats=STRING, feed=STRING)),
    ("GET", "/openapi.json"): Shape({"type": "object"}),
}
_LIVE = {
    "summary": "A WebSocket of {board, events, now, values}: public, until the client sends a GM's {token}.",
    "responses": {"101": {"description": "Switching to WebSocket."}},
}


def document() -> Schema:
    paths: Schema = {}
    for route in server.ROUTES:
        if isinstance(route, Route):
            for method in sorted((route.methods or set()) - {"HEAD"}):
                paths.setdefault(route.path, {})[method.lower()] = _operation(route, method)
    paths[f"{_TABLE}/live"] = {"get": _LIVE}
    for path, item in paths.items():
        if names := re.findall(r"{(\w+)}", path):
            item["parameters"] = [
                {"name": name, "in": "path", "required": True, "schema": _TABLE_NAME if name == "table" else STRING}
                for name in names
            ]
    whole = {
        "openapi": "3.1.0",
        "info": {
            "title": "doomclock",
            "version": version("doomclock"),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "paths": paths,
        "components": {
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": "The GM's token, or a seat's."}
            },
            "schemas": reachable(paths, definitions()),
        },
    }
    return dict(json.loads(json.dumps(whole).replace("#/$defs/", "#/components/schemas/")))


def _operation(route: Route, method: str) -> Schema:
    shape, api = _SHAPES.get((method, route.path), Shape()), route.path.startswith("/api/")
    gives = {"type": "object"} if shape.gives is None and api else shape.gives
    content = {"application/json": {"schema": gives}} if gives else {"*/*" if api else "text/html": {}}
    done = {str(shape.status): {"description": "Done.", "content": content}}
    operation: Schema = {
        "summary": (inspect.getdoc(route.endpoint) or "").partition("\n")[0],
        "parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in shape.query.items()],
        "responses": {
            **({"307": {"description": "Go to the address in Location."}} if shape.status == 307 else done),
            "4XX": {"description": "Refused.", "content": {"application/json": {"schema": ref("Refusal")}}},
            "503": {"description": "Unavailable. Retry a command with the same id."},
        },
    }
    if shape.takes:
        operation["requestBody"] = {"required": True, "content": shape.takes}
    if api:
        callers = permissions.callers_of(permissions.name_of(method, route.path))
        operation["security"] = [{"token": []}, *([{}] if "viewer" in callers else [])]
        operation["description"] = f"Open to: {', '.join(callers)}. The host is whoever has the service's own token."
    return operation
