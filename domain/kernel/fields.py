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
"""It is a sentence that a later release may reword, so the audit does not compare it."""


@cache
def marked(struct: type[Struct], mark: Literal["public", "gm", "wording"]) -> tuple[str, ...]:
    """The fields that have a mark. A subclass inherits the mark even if it declares the field again."""
    hints = (hint for base in struct.__mro__ for hint in get_annotations(base).items())
    names = {name for name, hint in hints if mark in getattr(hint, "__metadata__", ())}
    return tuple(name for name in struct.__struct_fields__ if name in names)


@cache
def _blanks(struct: type[Struct]) -> dict[str, object]:
    return {name: UNSET for name in struct.__struct_fields__ if name not in marked(struct, "public")}


def redacted(struct: S) -> S:
    """A copy in which every field that is not public is `UNSET`. The public projections get only such copies."""
    blanks = _blanks(type(struct))
    return replace(struct, **blanks) if blanks else struct


def same_outcome(recorded: S, due: S) -> bool:
    """True if two events are equal, ignoring `Wording` and any field that `recorded` is too old to have."""
    if recorded == due or type(recorded) is not type(due):
        return recorded == due
    newer = (name for name in recorded.__struct_fields__ if getattr(recorded, name) is UNSET)
    return recorded == replace(
        due, **{name: getattr(recorded, name) for name in (*newer, *marked(type(due), "wording"))}
    )
