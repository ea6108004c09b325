"""What a table is at one moment: its countdowns, its other parts, and the secret behind its dice."""

from typing import TypeVar

from msgspec import Struct

from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import Visibility, bare, name_key

RUNNING = ("running",)


class Countdown(Struct, frozen=True, kw_only=True, tag_field="kind", gc=False, cache_hash=True):
    """What every kind has. The table keeps these fields, so a kind's `evolve` never touches them."""

    name: Public[str]
    visibility: Public[Visibility] = "public"
    status: Public[str] = "running"
    ended: Public[bool] = False
    owner: Public[str | None] = None
    origin: int = 0  # Which dice are this countdown's,
    rolls: int = 0  # how many of them the service has rolled,
    highest_nth: int = 0  # and how far along it has come, which is further once a roll is struck.

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    def intervals(self) -> tuple[str, ...]:
        """The intervals, such as `round`, on which `advance` moves it."""
        return ()

    def belongs_to(self, player: str) -> bool:
        return name_key(self.owner or "") == name_key(player)


class TablePart(Struct, frozen=True, tag_field="part", gc=False):
    """Something of which a table has exactly one, such as a pool of points. It is secret until a field is marked."""

    phase: str = ""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)


P = TypeVar("P", bound=TablePart)


class TableState(Struct, frozen=True, gc=False):
    """The aggregate. Never changed in place, so that history can hold many of them cheaply."""

    countdowns: dict[str, Countdown] = {}
    parts: dict[type[TablePart], TablePart] = {}
    secret: str = ""

    def part(self, kind: type[P]) -> P:
        return self.parts.get(kind) or kind()  # type: ignore[return-value]

    def with_part(self, part: TablePart) -> "TableState":
        return TableState(self.countdowns, {**self.parts, type(part): part}, self.secret)

    def with_countdown(self, countdown: Countdown) -> "TableState":
        return TableState({**self.countdowns, countdown.name: countdown}, self.parts, self.secret)

    def look_for(self, name: str) -> Countdown | None:
        if name in self.countdowns:
            return self.countdowns[name]
        wanted = name_key(name)
        return next((countdown for shown, countdown in self.countdowns.items() if name_key(shown) == wanted), None)

    def find(self, name: str) -> Countdown:
        """A name that was stored with invisible characters in it is found without them."""
        alike = (countdown for shown, countdown in self.countdowns.items() if bare(shown) == bare(name))
        if countdown := self.look_for(name) or next(alike, None):
            return countdown
        hint = did_you_mean(name, self.countdowns) or " Start it first, or look at the board for its name."
        raise Refused("unknown_name", f'No countdown is called "{name}".{hint}')
