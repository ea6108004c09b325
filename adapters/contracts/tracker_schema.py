"""The JSON Schema of a tracker's TOML file, by which an editor completes its keys and marks its mistakes."""

from doomclock.adapters.contracts.json_schema import Schema, ref
from doomclock.domain.kernel.dice import MAX_SIDES
from doomclock.domain.kernel.values import MAX_DICE, MAX_NAME, MAX_POINTS, MAX_TEXT
from doomclock.domain.mechanics.trackers.definition import ASK, MAX_METERS, MAX_MOVES, MAX_ROWS, MAX_RUNGS


def _table(required: tuple[str, ...] = (), /, **keys: tuple[Schema, str]) -> Schema:
    properties = {key: {**schema, "description": about} for key, (schema, about) in keys.items()}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _named(each: Schema, most: int) -> Schema:
    return {"type": "object", "additionalProperties": each, "maxProperties": most}


def _number(least: int, most: int) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most}


def _either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


_WORDS: Schema = {"type": "string", "minLength": 1, "maxLength": MAX_NAME}
_FLAG: Schema = {"type": "boolean"}
_NUMBER = _number(-MAX_POINTS, MAX_POINTS)
_AMOUNT = _either(_NUMBER, {"const": ASK}, _WORDS)
_CHANGE = _either(
    _NUMBER, {"enum": [ASK, "min", "max"]}, {**_WORDS, "description": 'A meter, or dice such as "1d6+1".'}
)
_FACES = _either(_number(1, MAX_SIDES * MAX_DICE), {"type": "string", "pattern": "^[0-9]+(-[0-9]+)?$"})
_EFFECT = {
    "spend": (_named(_CHANGE, MAX_METERS), "Takes an amount from each meter. A move is refused if one is short."),
    "add": (_named(_CHANGE, MAX_METERS), "Adds an amount to each meter, which stops at its bounds."),
    "roll": (_FLAG, "Makes the tracker's roll, unless this command has rolled already."),
    "set": (_named(_CHANGE, MAX_METERS), "Sets each meter to an amount, or a ladder to a label."),
    "say": ({**_WORDS, "maxLength": MAX_TEXT}, "A sentence for the caption."),
    "end": (_WORDS, "Ends the tracker, with this as its status."),
}
_EVERY = _WORDS, "The interval of `advance` on which it happens by itself, such as round."


def document() -> Schema:
    meter = _table(
        start=(_AMOUNT, 'Where it starts: a number, a label of its ladder, or "ask".'),
        min=(_NUMBER, "Its lowest value, which is 0 unless given."),
        max=(_either(_NUMBER, {"const": ASK}), 'Its highest value, or "ask".'),
        ladder=(
            {"type": "array", "items": _either(_WORDS, _NUMBER), "minItems": 2, "maxItems": MAX_RUNGS},
            "Labels in place of numbers, lowest first.",
        ),
        wrap=(_FLAG, "Starts again from the bottom, and fires at.max for each lap."),
        at=(_named(ref("Effect"), MAX_RUNGS), "What happens when it reaches or passes min, max, a number or a label."),
    )
    row = _table(
        on=(_either(_FACES, {"type": "array", "items": _FACES}), 'A face, a range such as "2-9", or a list of those.'),
        over=(_either(_NUMBER, _WORDS), "Fits a face that is above this meter or number."),
        under=(_either(_NUMBER, _WORDS), "Fits a face that is below this meter or number."),
        **{key: each for key, each in _EFFECT.items() if key != "roll"},
    )
    roll = _table(
        ("die",),
        die=(_either(_WORDS, _number(1, MAX_SIDES)), 'A die such as "d20", or the name of a ladder of dice.'),
        count=(_either(_number(1, MAX_DICE), _WORDS), "How many dice: a number, or the name of a meter."),
        at_least=(_number(0, MAX_DICE), "The fewest dice that are rolled."),
        at_most=(_number(1, MAX_DICE), "The most dice that are rolled."),
        total=(_FLAG, "Reads the rows once for the sum, in place of once for each die."),
        rows=({"type": "array", "items": ref("Row"), "maxItems": MAX_ROWS}, "The first row that fits is taken."),
        every=_EVERY,
    )
    move = _table(**_EFFECT, every=_EVERY, players=(_FLAG, "Lets the players press it from their seats."))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A doomclock tracker",
        **_table(
            ("name",),
            name=(_WORDS, "What `track` calls this definition."),
            meters=(_named(ref("Meter"), MAX_METERS), "The numbers and ladders that it keeps, by name."),
            moves=(_named(ref("Move"), MAX_MOVES), "Its buttons, by name."),
            roll=(ref("Roll"), "Its dice, and what each face does."),
        ),
        "$defs": {"Effect": _table(**_EFFECT), "Meter": meter, "Move": move, "Roll": roll, "Row": row},
    }
