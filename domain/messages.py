"""Commands ask, in the imperative; events tell, in the past tense."""

from typing import Annotated

from msgspec import Meta, Struct

from doomclock.domain.values import Name


class Command(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    """A command's struct is its whole definition: text syntax, JSON form, schema and help."""

    @classmethod
    def verb(cls) -> str:
        """The command as it is typed, such as `hand of doom`."""
        return str(cls.__struct_config__.tag).replace("_", " ")


class Event(Struct, frozen=True, tag_field="type", gc=False):
    """An event states outcomes, so that replaying it needs no rule."""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)


Events = tuple[Event, ...]


class Envelope(Struct, frozen=True, kw_only=True):
    """What any command may say about itself."""

    by: Name | None = None
    id: Name | None = None
    expect: Annotated[int, Meta(ge=0)] | None = None


class Request(Envelope, frozen=True):
    command: Command
