"""JSON Schemas of everything that crosses a wire, from the structs and the marks on their fields."""

import json
import re
from collections.abc import Iterable
from typing import Any, get_args

import msgspec

from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.domain.aggregate.rulebook import COUNTDOWN_MECHANICS, fields_of
from doomclock.domain.aggregate.table import SCHEDULER_COMMANDS
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.messages import Command, Envelope
from doomclock.domain.kernel.refusal import Code
from doomclock.domain.kernel.state import Countdown
from doomclock.domain.log.record import COMMANDS, EVENTS, Record
from doomclock.domain.secrecy.audience import StandIn, can_air
from doomclock.projections.boards import gm, public
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS
from doomclock.projections.presentation.elements import Meter

Schema = dict[str, Any]
STRING: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}
BY: Schema = {"type": ["string", "null"]}
FILES = {
    "command.json": "Command",
    "event.json": "Event",
    "public-event.json": "PublicEvent",
    "record.json": "Record",
    "reply.json": "Reply",
    "board.json": "Board",
    "public-board.json": "PublicBoard",
    "event-page.json": "EventPage",
    "public-event-page.json": "PublicEventPage",
    "log-page.json": "LogPage",
}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def any_of(names: Iterable[str]) -> Schema:
    return {"anyOf": [ref(name) for name in names]}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def having(optional: tuple[str, ...] = (), /, **properties: Schema) -> Schema:
    """An object. More fields may come in a later release, so it is left open."""
    return {"type": "object", "properties": properties, "required": [key for key in properties if key not in optional]}


def definitions() -> dict[str, Schema]:
    shapes = [view.shape for view in PART_VIEWS]
    schemas, found = msgspec.json.schema_components(
        [*shapes, Record, Envelope, Meter, *COMMANDS, *SCHEDULER_COMMANDS, *COUNTDOWN_MECHANICS, *members(StandIn)]
    )
    parts = {view.key: schema for view, schema in zip(PART_VIEWS, schemas, strict=False)}
    for command in COMMANDS:
        _as_typed(found[command.__name__], command, found["Envelope"])
    record = found["Record"]["properties"]
    record["command"] = {
        "anyOf": [ref("Command"), *(ref(each.__name__) for each in SCHEDULER_COMMANDS), {"type": "null"}]
    }
    record["events"] = array(ref("RecordedEvent"))
    return {
        **found,
        **_events(found),
        **_boards(found, parts),
        **_replies(),
        "Command": {"description": "A command as JSON.", **any_of(command.__name__ for command in COMMANDS)},
        "LogPage": having(table=STRING, seq=INTEGER, records=array(ref("Record")), more=BOOLEAN),
    }


def reachable(schema: object, known: dict[str, Schema]) -> dict[str, Schema]:
    """The definitions that a schema needs."""
    needed: dict[str, Schema] = {}
    waiting = [schema]
    while waiting:
        for name in set(re.findall(r'"#/\$defs/(\w+)"', json.dumps(waiting.pop()))) - needed.keys():
            waiting.append(needed.setdefault(name, known[name]))
    return dict(sorted(needed.items()))


def documents() -> dict[str, Schema]:
    known = definitions()
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        file: {**head, **known[name], "title": name, "$defs": reachable(known[name], known)}
        for file, name in FILES.items()
    }


def _as_typed(schema: Schema, command: type[Command], envelope: Schema) -> None:
    """Add what the language takes beyond the struct: the envelope, and words that stand for a value."""
    fields = schema["properties"]
    for declared, field in zip(msgspec.structs.fields(command), fields_of(command), strict=True):
        if field.type != declared.type:  # Its words come from the mechanics.
            default = {key: value for key, value in fields[field.name].items() if key == "default"}
            fields[field.name] = msgspec.json.schema(field.type) | default
    for slot in slots_of(command).values():
        if slot.command:
            fields[slot.name] = {"anyOf": [STRING, ref("Command")]}
        elif spelling := _spelling(slot):
            fields[slot.name] = {"anyOf": [fields[slot.name], spelling]}
    fields.update(envelope["properties"])


def _spelling(slot: Slot) -> Schema | None:
    if slot.faces:
        return {"type": "string", "pattern": "^[-+0]{4}$"}
    if slot.aliases and not slot.many and not slot.limit:
        return {"enum": [*slot.aliases, *(alias.title() for alias in slot.aliases)]}
    return None


def _events(found: dict[str, Schema]) -> dict[str, Schema]:
    public_events = [*filter(can_air, EVENTS), *members(StandIn)]
    shown = [
        having(
            _may_be_unset(event),
            **{field: found[event.__name__]["properties"][field] for field in ("type", *marked(event, "public"))},
        )
        for event in public_events
    ]
    corrections = [having(("keep",), type={"const": tag}, keep=INTEGER) for tag, _ in public.CORRECTIONS.values()]
    flags = dict.fromkeys(("ended", "physical", "restated"), BOOLEAN) | {"tone": {"enum": ["good", "bad", "plain"]}}
    of_the_gms = {"seat": STRING, "keep": INTEGER, "restates": INTEGER, **flags}
    place = {"seq": INTEGER, "n": INTEGER, "id": STRING, "at": STRING}
    return {
        "RecordedEvent": any_of(event.__name__ for event in EVENTS),
        "Event": {**having(tuple(of_the_gms), text=STRING, **place, by=BY, **of_the_gms), **ref("RecordedEvent")},
        "PublicEvent": {
            **having(tuple(flags), text=STRING, version=INTEGER, n=INTEGER, by=BY, **flags),
            "anyOf": [*shown, *corrections],
        },
    }


def _may_be_unset(struct: type[msgspec.Struct]) -> tuple[str, ...]:
    return tuple(field.name for field in msgspec.structs.fields(struct) if field.default is msgspec.UNSET)


def _boards(found: dict[str, Schema], parts: dict[str, Schema]) -> dict[str, Schema]:
    gauge = having(**dict(zip(Meter._fields, found["Meter"]["prefixItems"], strict=True)))

    def countdown(state: type[Countdown], fields: tuple[str, ...], **own: Schema) -> Schema:
        properties, kind = found[state.__name__]["properties"], COUNTDOWN_MECHANICS[state]
        chosen = {field: properties[field] for field in ("kind", *fields)}
        reshaped = KIND_VIEWS[kind.name].reshaped
        chosen |= {field: msgspec.json.schema(reshaped[field].shape) for field in fields if field in reshaped}
        chosen["status"] = STRING if kind.lifecycle_for else {"enum": list(kind.lifecycle.states)}
        return {"title": state.__name__, **having(**{**chosen, **own}, gauges=array(gauge), about=STRING)}

    whole = [countdown(state, gm.fields_shown(state)) for state in COUNTDOWN_MECHANICS]
    seen = [countdown(state, marked(state, "public"), visibility={"const": "public"}) for state in COUNTDOWN_MECHANICS]
    veiled = {
        "title": "Veiled",
        **having(("pinned",), name=STRING, visibility={"const": "veiled"}, status=STRING, pinned=BOOLEAN),
    }
    in_public = {view.key: parts[view.key] for view in public.PUBLIC_PART_VIEWS}

    def page(place: str, event: str, board: str) -> Schema:
        return having(
            ("board",),
            table=STRING,
            after=INTEGER,
            events=array(ref(event)),
            **{place: INTEGER},
            more=BOOLEAN,
            gap=BOOLEAN,
            board=ref(board),
        )

    return {
        "Board": having(table=STRING, seq=INTEGER, countdowns=array({"anyOf": whole}), **parts),
        "PublicBoard": having(table=STRING, version=INTEGER, countdowns=array({"anyOf": [*seen, veiled]}), **in_public),
        "EventPage": page("seq", "Event", "Board"),
        "PublicEventPage": page("version", "PublicEvent", "PublicBoard"),
    }


def _replies() -> dict[str, Schema]:
    yes: Schema = {"const": True}
    error = having(
        ("id", "suggestion", "suggestions"),
        code={"enum": list(get_args(Code))},
        message=STRING,
        id=STRING,
        suggestion=STRING,
        suggestions=array(STRING),
    )
    return {
        "Accepted": having(
            ("head", "notice"),
            ok=yes,
            seq=INTEGER,
            id=STRING,
            text=STRING,
            events=array(ref("Event")),
            board=ref("Board"),
            head=STRING,
            notice=STRING,
        ),
        "AcceptedInPublic": having(
            ok=yes, version=INTEGER, text=STRING, events=array(ref("PublicEvent")), board=ref("PublicBoard")
        ),
        "Refusal": having(("id",), ok={"const": False}, error=error, id=STRING),
        "Reply": any_of(("Accepted", "AcceptedInPublic", "Refusal")),
    }
