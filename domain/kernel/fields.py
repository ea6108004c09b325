"""Marks on a struct's fields, which say who may see each. A field with no mark is never public."""

from functools import cache
from inspect import get_annotations
from typing import Annotated, Literal, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

Public = Annotated[T, "public"]
"""The audience may see it."""

GmOnly = Annotated[T, "gm"]
"""It is on the GM's board. A state's unmarked fields are on neither board."""

Wording = Annotated[T, "wording"]
"""A sentence rather than an outcome, so a later release may put it otherwise."""


@cache
def marked(struct: type[Struct], mark: Literal["public", "gm", "wording"]) -> tuple[str, ...]:
    """A mark is inherited, even by a field that a subclass declares again to give it a default."""
    hints = (hint for base in struct.__mro__ for hint in get_annotations(base).items())
    names = {name for name, hint in hints if mark in getattr(hint, "__metadata__", ())}
    return tuple(name for name in struct.__struct_fields__ if name in names)


@cache
def _blanks(struct: type[Struct]) -> dict[str, object]:
    return {name: UNSET for name in struct.__struct_fields__ if name not in marked(struct, "public")}


def redacted(struct: S) -> S:
    """A copy that holds only the public fields. Whatever speaks to the audience is given this and no more."""
    blanks = _blanks(type(struct))
    return replace(struct, **blanks) if blanks else struct


def same_outcome(recorded: S, due: S) -> bool:
    """Equal, but for wording and for fields that are newer than the record, which leaves them UNSET."""
    if recorded == due or type(recorded) is not type(due):
        return recorded == due
    newer = (name for name in recorded.__struct_fields__ if getattr(recorded, name) is UNSET)
    return recorded == replace(
        due, **{name: getattr(recorded, name) for name in (*newer, *marked(type(due), "wording"))}
    )
