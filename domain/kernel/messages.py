"""Commands, which are requests in the imperative, and events, which are facts in the past tense."""

from inspect import get_annotations
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from doomclock.domain.kernel.dice import ShownRoll
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Name

# A message is sent as one flat object, in which these keys stand beside its own fields.
_BESIDE_A_COMMAND = {"by", "id", "expect"}
_BESIDE_AN_EVENT = {"at", "by", "ended", "id", "n", "physical", "seat", "seq", "text", "tone", "version"}


def _forbid_fields(message: type, reserved: set[str]) -> None:
    if clash := sorted(reserved & get_annotations(message).keys()):
        raise TypeError(f"{message.__name__} cannot have a field called `{clash[0]}`: its JSON already has that key.")


class Command(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    """A request to change the table. Its struct defines its text syntax, JSON, schema, help and who may play it.

    A field that is added to a released command defaults to `UNSET`, so that a stored command encodes as it did.
    """

    least_role: ClassVar[Role] = "gm"
    typed: ClassVar[bool] = True  # False for one that only the service sends.

    def __init_subclass__(cls) -> None:
        _forbid_fields(cls, _BESIDE_A_COMMAND)

    @classmethod
    def verb(cls) -> str:
        """The command as it is typed, such as `hand of doom`."""
        return str(cls.__struct_config__.tag).replace("_", " ")

    def from_player(self, seen: TableState, player: str) -> Self | None:
        """The command as this player may play it, or None if they may not.

        `seen` has only the public countdowns. Never show it: it has their unreached stages and the dice's secret.
        """
        return self

    def from_crew(self) -> Self | None:
        """The command as the crew may play it, or None if its values make it the GM's alone."""
        return self

    def check_players_limit(self) -> None:
        """Raises `Refused` if this asks more than a player may. Checked on arrival, and never when deciding again."""

    def following(self, was: str, now: str) -> Self:
        """The command after a rename: wherever it names the countdown `was`, it names `now`."""
        return self


class Event(Struct, frozen=True, tag_field="type", gc=False):
    """A fact in the log. It states outcomes, so replaying it needs no rule. Only its `Public` fields can be aired."""

    def __init_subclass__(cls) -> None:
        _forbid_fields(cls, _BESIDE_AN_EVENT)

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def may_air(self, table: TableState) -> bool:
        """False if this event is secret in spite of its public fields. `table` is the state just before it."""
        return True

    def shown_roll(self) -> ShownRoll | None:
        """The dice that this event holds, for the audit and for amendments."""
        return None


Events = tuple[Event, ...]


class Envelope(Struct, frozen=True, kw_only=True):
    """What may come with any command: whom to credit, an id for retries, and the `seq` that the sender last saw."""

    by: Name | None = None
    id: Name | None = None
    expect: Annotated[int, Meta(ge=0)] | None = None


class Request(Envelope, frozen=True):
    command: Command
