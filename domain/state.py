"""What a table is at one moment: its countdowns, its other parts, and the secret behind its dice."""

from typing import TypeVar, cast

from msgspec import Struct

from doomclock.domain.refusal import Refused, did_you_mean
from doomclock.domain.values import Visibility, fold

RUNNING = ("running",)


class Countdown(Struct, frozen=True, kw_only=True, tag_field="kind", gc=False):
    name: str
    visibility: Visibility = "public"
    status: str = "running"
    ended: bool = False

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)


class Part(Struct, frozen=True, tag_field="part", gc=False):
    """Something of which a table has exactly one, such as the tides of Destiny and Doom."""


P = TypeVar("P", bound=Part)


class Table(Struct, frozen=True, gc=False):
    """Never changed in place, so that history can hold many of them cheaply."""

    countdowns: dict[str, Countdown] = {}
    parts: dict[type[Part], Part] = {}
    secret: str = ""

    def part(self, kind: type[P]) -> P:
        return cast(P, self.parts.get(kind) or kind())

    def with_part(self, part: Part) -> "Table":
        return Table(self.countdowns, {**self.parts, type(part): part}, self.secret)

    def with_countdown(self, countdown: Countdown) -> "Table":
        return Table({**self.countdowns, countdown.name: countdown}, self.parts, self.secret)

    def look_for(self, name: str) -> Countdown | None:
        if name in self.countdowns:
            return self.countdowns[name]
        wanted = fold(name)
        return next((countdown for shown, countdown in self.countdowns.items() if fold(shown) == wanted), None)

    def find(self, name: str) -> Countdown:
        if countdown := self.look_for(name):
            return countdown
        hint = did_you_mean(name, self.countdowns) or " Start it first, or look at the board for its name."
        raise Refused("unknown_name", f'No countdown is called "{name}".{hint}')
