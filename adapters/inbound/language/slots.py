"""A command's fields as the language sees them: which words each takes, and how to say so."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import UNSET, Struct, field, inspect

from doomclock.domain.aggregate.rulebook import fields_of
from doomclock.domain.kernel.names import Names
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import (
    CONTROLS,
    INVISIBLE,
    MAX_DICE,
    MAX_POINTS,
    NONCHARACTERS,
    listed,
    visible_name_key,
)

_FACES = {"+": 1, "0": 0, "-": -1}
_YES_NO = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"[+-]?(0|0?[^\D0]\d*|[1-9]\d{0,2}(,\d{3})+)")
_DICE = re.compile(r"\+?(\d*)[dw](\d+)")  # German rulebooks write 2W6.
_FUDGE_DICE = ("4df", "df")
# Joiners, selectors, tags and direction marks, which shape an emoji or a script such as Persian.
_SHAPING = re.compile("[\u061c\u180b-\u180f\u200c-\u200f\ufe00-\ufe0f\U000e0020-\U000e01ef]")
_UNPRINTABLE = re.compile(f"[{CONTROLS}{NONCHARACTERS}]")
_SPACES = str.maketrans("\t\xa0\u202f", "   ")


class Slot(Struct):
    """One field of a command. The attributes from `aliases` on are set by `Meta.extra`, as `values.py` describes."""

    name: str
    annotation: Any
    required: bool
    default: Any
    flag: bool = False
    choices: tuple[str | int, ...] = ()
    number: inspect.IntType | None = None
    string: inspect.StrType | None = None
    many: inspect.VarTupleType | None = None
    single: bool = False  # A lone value stays a value, in a field that also takes a list.
    aliases: dict[str, Any] = field(default_factory=dict)
    rest: bool = False
    title: bool = False
    private: bool = False
    keyed: bool = False
    limit: bool = False
    faces: bool = False
    command: bool = False
    sparse: bool = False
    hint: str = ""
    also: tuple[str, ...] = ()
    quoted: bool = False
    among: Names | None = None
    plural: bool = False
    as_typed: bool = False
    clears: bool = False  # Its type allows the empty string.

    @property
    def free(self) -> bool:
        return self.string is not None and not self.pattern

    @property
    def keywords(self) -> list[str]:
        return [self.name] if self.flag else [choice for choice in self.choices if isinstance(choice, str)]

    @property
    def pattern(self) -> str | None:
        return self.string.pattern if self.string else None

    def read(self, word: str) -> list[Any]:
        """The values that a word gives this field: none if it does not fit, and several for Fudge faces."""
        if self.free or self.command or (self.clears and not word):
            return [word]
        plain = unicodedata.normalize("NFKC", word).replace("—", "--").replace("−", "-").replace("–", "-").lower()
        if self.faces and plain in _FUDGE_DICE:  # Naming the dice leaves it to the service to roll them.
            return [None]
        if self.faces and (len(plain) == 4 or plain in "+-") and plain and set(plain) <= set(_FACES):
            return [_FACES[face] for face in plain]
        if self.pattern and re.fullmatch(self.pattern, plain):
            return [plain]
        if self.name == "seq":  # The timeline writes a record's number as #12.
            plain = plain.removeprefix("#")
        if (self.number or any(isinstance(c, int) for c in self.choices)) and _NUMBER.fullmatch(plain):
            return [int(plain.replace(",", "")[:40])]  # Longer is past every limit anyway, and slow to convert.
        if self.flag:
            return [_YES_NO[plain]] if plain in _YES_NO else []
        if (keyword := plain.replace("-", "_").replace(" ", "_")) in self.choices:
            return [keyword]
        if dice := _DICE.fullmatch(plain):
            plain = f"d{dice[2]}" if dice[1] == "1" and f"d{dice[2]}" in self.aliases else f"{dice[1]}d{dice[2]}"
        if plain in self.aliases:
            return [self.aliases[plain]]
        return [plain] if self.pattern and re.fullmatch(self.pattern, plain) else []

    def accept(self, value: Any) -> Any:
        """The value, tidied and checked, whether it came from a line, from JSON or from Python."""
        if isinstance(value, set | frozenset):  # msgspec would take one for a list, unchecked and in any order.
            raise self.misfit("a set")
        if isinstance(value, list | tuple) and len(value) > MAX_DICE:
            raise Refused("too_large", f"`{self.name}` has {len(value):,} values, and the limit is {MAX_DICE}.")
        tidy = [self._tidy(each) for each in value] if isinstance(value, list | tuple) else self._tidy(value)
        try:
            return msgspec.convert(tidy, self.annotation)
        except msgspec.ValidationError:
            raise self.misfit(value) from None

    def misfit(self, value: object) -> Refused:
        shown = " ".join(map(brief, value[:8])) if isinstance(value, list | tuple) and value else brief(value)
        return Refused("bad_command", f"`{self.name}` takes {self.takes()}, not {shown}.")

    def takes(self) -> str:
        if self.flag:
            return "yes or no" if self.keyed else "true or false"
        if self.command:
            return "a command, such as `tick Alarm 2`"
        if self.faces:
            return "a total from -4 to +4 or four faces such as ++-0; otherwise each die's face (1 to 6 in a pool)"
        if self.free and self.many:
            return f"{self.many.min_length} to {self.many.max_length} names" if self.required else "a list of words"
        if self.free:
            return "a text" if self.rest or self.private else "a name"
        options = [
            next((a for a, v in self.aliases.items() if v == c), c) if isinstance(c, int) else c for c in self.choices
        ]
        if self.number:
            span = f"to {self.number.le:,}" if self.number.le is not None else "up"
            options.insert(0, f"{'numbers' if self.many else 'a number'} from {self.number.ge:,} {span}")
        return listed([*options, self.hint] if self.hint else options, "or")

    def _tidy(self, value: Any) -> Any:
        if isinstance(value, str) and self.free:
            return self._text(value)
        if isinstance(value, str) and (read := self.read(value)) and not self.flag:
            return read[0] if len(read) == 1 else read
        if self.number and self.number.le is not None and isinstance(value, int):
            most = self.number.le if self.limit else MAX_POINTS
            if value > most or value < -MAX_POINTS:
                raise Refused("too_large", f"`{self.name}` is past its limit of {self.number.le:,}.")
        return value

    def _text(self, value: str) -> str:
        text = value.translate(_SPACES).strip(" ")
        if self.string and self.string.max_length and len(text) > self.string.max_length:
            raise Refused(
                "too_large", f"`{self.name}` has {len(text):,} characters, and the limit is {self.string.max_length:,}."
            )
        if found := _UNPRINTABLE.search(text):
            raise Refused(
                "bad_command", f"`{self.name}` holds U+{ord(found[0]):04X}, which cannot be shown: remove it."
            )
        if not visible_name_key(text) and not self.clears:
            raise Refused("bad_command", f"`{self.name}` is empty: give {self.takes()}.")
        return text if self.rest or self.name == "id" else INVISIBLE.sub(_shaping, text).strip(" ")


def _shaping(run: re.Match[str]) -> str:
    """Those of a name's invisible characters that change how the character before them is drawn."""
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    shaped = before >= "\u0590" or before in ("©", "®") or after == "\u20e3"  # The last makes a keycap.
    return "".join(_SHAPING.findall(run[0])) if shaped else ""


@cache
def slots_of(struct: type[Struct]) -> dict[str, Slot]:
    slots = {}
    for each in fields_of(struct):
        default = None if each.required or each.default is UNSET else each.default
        slot = slots[each.name] = Slot(each.name, each.type, each.required, default, choices=_choices(each.type))
        _learn(slot, inspect.type_info(each.type))
        with suppress(msgspec.ValidationError):
            slot.clears = msgspec.convert("", each.type) == ""
    return dict(sorted(slots.items(), key=lambda each: each[1].command))  # A command takes the rest of the line.


@cache
def keys_of(struct: type[Struct]) -> dict[str, Slot]:
    """The slots by every spelling of their keys."""
    return {key: slot for slot in slots_of(struct).values() for key in (slot.name, *slot.also)}


def _choices(annotation: Any) -> tuple[str | int, ...]:
    """In the order that they are declared in, which `msgspec.inspect` does not keep."""
    if get_origin(annotation) is Literal:
        return tuple(choice for choice in get_args(annotation) if choice != "")
    return tuple(choice for part in get_args(annotation) for choice in _choices(part))


def _learn(slot: Slot, info: inspect.Type) -> None:
    match info:
        case inspect.Metadata():
            for name, value in (info.extra or {}).items():
                setattr(slot, name, value)
            slot.hint = (info.extra_json_schema or {}).get("description", slot.hint)
            _learn(slot, info.type)
        case inspect.UnionType():
            for member in info.types:
                _learn(slot, member)
            slot.single = slot.many is not None
        case inspect.VarTupleType():
            _learn(slot, info.item_type)
            slot.many = info
        case inspect.IntType():
            slot.number = info
        case inspect.StrType():
            slot.string = info
        case inspect.BoolType():
            slot.flag = True


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text.translate(_SPACES))


def brief(value: object) -> str:
    """Enough of a wrong value to recognise it, safe to print."""
    if isinstance(value, str):
        return '"' + _UNPRINTABLE.sub("?", value if len(value) <= 40 else f"{value[:40]}…") + '"'
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list" if value else "an empty list"
    if isinstance(value, int) and abs(value) > 10**20:
        return "a huge number"
    return "null" if value is None else str(value).lower()[:40]
