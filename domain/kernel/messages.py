"""Commands ask, in the imperative; events tell, in the past tense."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from doomclock.domain.kernel.dice import Cast
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Name


class Command(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    """A command's struct is its whole definition: text syntax, JSON form, schema, help and who may play it."""

    least_role: ClassVar[Role] = "gm"

    @classmethod
    def verb(cls) -> str:
        """The command as it is typed, such as `hand of doom`."""
        return str(cls.__struct_config__.tag).replace("_", " ")

    def from_player(self, seen: TableState, player: str) -> Self | None:
        """For a command that players may play: the command as this player's own, or None if it cannot be."""
        return self

    def from_crew(self) -> Self | None:
        """For a command that the crew may play: None if this one is the GM's all the same."""
        return self

    def check_players_limit(self) -> None:
        """Raises `Refused` if this asks more than a player may. Checked on arrival, and never when deciding again."""

    def following(self, was: str, now: str) -> Self:
        """The command as it would have been typed, had the countdown called `was` been called `now`."""
        return self


class Event(Struct, frozen=True, tag_field="type", gc=False):
    """An event states outcomes, so that replaying it needs no rule. It is public only if it has a `Public` field."""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def may_air(self, table: TableState) -> bool:
        """False to keep even the public fields back this time. `table` is as it stood just before."""
        return True

    def cast(self) -> Cast | None:
        """The dice that this event holds, for the audit and for amendments."""
        return None


Events = tuple[Event, ...]


class Envelope(Struct, frozen=True, kw_only=True):
    """What any command may say about itself."""

    by: Name | None = None
    id: Name | None = None
    expect: Annotated[int, Meta(ge=0)] | None = None


class Request(Envelope, frozen=True):
    command: Command
