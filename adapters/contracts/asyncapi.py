"""The NATS subjects as an AsyncAPI 3 document. Its payloads are the JSON Schemas beside it."""

from importlib.metadata import version

import msgspec

from doomclock.adapters.contracts.json_schema import Schema
from doomclock.adapters.inbound.nats import subjects
from doomclock.adapters.inbound.nats.responder import EventsRequest, LogRequest
from doomclock.adapters.inbound.nats.time_header import NOW

_TABLE, _TYPE = "{table}", "{type}"
_PARAMETERS = {"table": "1 to 64 of a-z, 0-9, - and _.", "type": "The event's `type`."}
# name: subject, what it carries, summary.
_SENT = {
    "gmBoard": (subjects.board("gm", _TABLE), "board", "The GM's board after each change."),
    "gmEvent": (subjects.event("gm", _TABLE, _TYPE), "event", "Each event, with its sentence."),
    "publicBoard": (
        subjects.board("public", _TABLE),
        "public-board",
        "The public board after each public change, once the table's grace is over.",
    ),
    "publicEvent": (subjects.event("public", _TABLE, _TYPE), "public-event", "Each public event, with its sentence."),
    "log": (f"doomclock.log.{_TABLE}", "record", "The records, where JetStream is the store."),
}
# name: subject, what it takes, what it answers, summary.
_ASKED = {
    "command": (subjects.command(_TABLE), ("command", "line"), ("reply",), "Play one command."),
    "getGm": (
        subjects.get("gm", _TABLE),
        ("empty", "events-request"),
        ("board", "event-page", "reply"),
        "The GM's board now or, with `after`, a page of the events since that seq.",
    ),
    "getPublic": (
        subjects.get("public", _TABLE),
        ("empty", "events-request"),
        ("public-board", "public-event-page", "reply"),
        "The public board now or, with `after`, a page of the public events since that version.",
    ),
    "getLog": (subjects.get("log", _TABLE), ("log-request",), ("log-page", "reply"), "A page of records."),
}
_OWN_MESSAGES: dict[str, Schema] = {
    "line": {"contentType": "text/plain", "payload": {"type": "string", "examples": ["test Bridge success by=Ash"]}},
    "empty": {"contentType": "text/plain", "payload": {"type": "string", "maxLength": 0}},
    "events-request": {"payload": msgspec.json.schema(EventsRequest)["$defs"]["EventsRequest"]},
    "log-request": {"payload": msgspec.json.schema(LogRequest)["$defs"]["LogRequest"]},
}


def document() -> Schema:
    channels: Schema = {}
    operations: Schema = {}
    for name, (address, message, summary) in _SENT.items():
        channels[name] = _channel(address, (message,))
        operations[name] = {"action": "send", "summary": summary, "channel": {"$ref": f"#/channels/{name}"}}
    for name, (address, takes, answers, summary) in _ASKED.items():
        channels |= {name: _channel(address, takes), f"{name}Reply": _channel(None, answers)}
        operations[name] = {
            "action": "receive",
            "summary": summary,
            "channel": {"$ref": f"#/channels/{name}"},
            "reply": {"channel": {"$ref": f"#/channels/{name}Reply"}},
        }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "doomclock", "version": version("doomclock"), "license": {"name": "MIT"}},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:4222", "protocol": "nats"}},
        "channels": channels,
        "operations": operations,
    }


def _channel(address: str | None, messages: tuple[str, ...]) -> Schema:
    parameters = {
        name: {"description": about} for name, about in _PARAMETERS.items() if f"{{{name}}}" in (address or "")
    }
    carried = {name: _OWN_MESSAGES.get(name) or _message(name) for name in messages}
    return {"address": address, "messages": carried, **({"parameters": parameters} if parameters else {})}


def _message(schema: str) -> Schema:
    now = {"type": "string", "format": "date-time", "description": "The time to read a running timer by."}
    headers = {"headers": {"type": "object", "properties": {NOW: now}}} if schema.endswith("board") else {}
    return {"payload": {"$ref": f"./{schema}.json"}, **headers}
