"""Finds the mechanics: those in every module of `domain/mechanics`. There is no registry to edit."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

from doomclock.domain import mechanics
from doomclock.domain.kernel.mechanic import CountdownMechanic, Mechanic, TableMechanic
from doomclock.domain.kernel.state import Countdown


def found_in(package: ModuleType, wanted: type) -> list[Any]:
    modules = (import_module(each.name) for each in walk_packages(package.__path__, f"{package.__name__}."))
    return list(dict.fromkeys(each for module in modules for each in vars(module).values() if isinstance(each, wanted)))


_FOUND: list[CountdownMechanic[Any] | TableMechanic] = found_in(mechanics, Mechanic)
GAMES = tuple(sorted(_FOUND, key=lambda mechanic: (mechanic.rank, mechanic.name)))
KINDS: dict[type[Countdown], CountdownMechanic[Any]] = {
    kind.state: kind for kind in GAMES if isinstance(kind, CountdownMechanic)
}
