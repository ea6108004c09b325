"""Finds the mechanics: those in every module of `domain/mechanics`. There is no registry to edit."""

from functools import reduce
from importlib import import_module
from operator import or_
from pkgutil import walk_packages
from types import ModuleType
from typing import Any, Literal, get_args

from msgspec import Struct, structs

from doomclock.domain import mechanics
from doomclock.domain.kernel.countdown import KindWord
from doomclock.domain.kernel.mechanic import CountdownMechanic, Mechanic, TableMechanic
from doomclock.domain.kernel.state import Countdown


def found_in(package: ModuleType, wanted: type) -> list[Any]:
    modules = (import_module(each.name) for each in walk_packages(package.__path__, f"{package.__name__}."))
    return list(dict.fromkeys(each for module in modules for each in vars(module).values() if isinstance(each, wanted)))


_FOUND: list[CountdownMechanic[Any] | TableMechanic] = found_in(mechanics, Mechanic)
GAMES = tuple(sorted(_FOUND, key=lambda mechanic: (mechanic.rank, mechanic.name)))
COUNTDOWN_MECHANICS: dict[type[Countdown], CountdownMechanic[Any]] = {
    mechanic.state: mechanic for mechanic in GAMES if isinstance(mechanic, CountdownMechanic)
}


def mechanic_of(countdown: Countdown) -> CountdownMechanic[Any]:
    return COUNTDOWN_MECHANICS[type(countdown)]


def fields_of(struct: type[Struct]) -> tuple[structs.FieldInfo, ...]:
    """A struct's fields, with each `KindWord` narrowed to a `Literal` of the words that the mechanics give it."""
    given = [words for each in COUNTDOWN_MECHANICS.values() for verb, words in each.words.items() if verb is struct]

    def narrowed(field: structs.FieldInfo) -> structs.FieldInfo:
        if KindWord not in get_args(field.type):
            return field
        literal: Any = Literal[tuple(word for words in given for word in words.get(field.name, ()))]
        union = reduce(or_, (literal if member == KindWord else member for member in get_args(field.type)))
        return structs.replace(field, type=union)

    return tuple(map(narrowed, structs.fields(struct)))
