"""The state of a table: its countdowns, its other parts, and the secret that its dice are derived from."""

from datetime import datetime
from typing import ClassVar, TypeVar

from msgspec import Struct

from doomclock.domain.kernel.fields import GmOnly, Public
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import Visibility, name_key, visible_name_key

RUNNING = ("running",)
PAUSED = ("paused",)


class Countdown(Struct, frozen=True, kw_only=True, tag_field="kind", gc=False, cache_hash=True):
    """The state that every kind of countdown has. Shared code sets these fields, never a kind's own `evolve`."""

    real_time: ClassVar[bool] = False  # True for a kind that runs down by itself, and says when it is `due`.

    name: Public[str]
    visibility: Public[Visibility] = "public"
    status: Public[str] = "running"
    ended: Public[bool] = False
    owner: Public[str | None] = None
    group: Public[str | None] = None
    colour: Public[str | None] = None
    pinned: Public[bool] = True
    memo: GmOnly[str | None] = None
    former_names: tuple[str, ...] = ()  # The latest that the audience has known it by, oldest first.
    origin: int = 0  # Identifies it through renames, and seeds its dice.
    rolls: int = 0  # How many of the service's rolls for it are in force.
    highest_nth: int = 0  # The number of the latest of those, which exceeds `rolls` once one has been struck.

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    def intervals(self) -> tuple[str, ...]:
        """The intervals, such as `round`, on which `advance` moves it."""
        return ()

    def due(self, after: datetime) -> datetime | None:
        """The first time, later than `after`, at which the passing of time alone changes it."""
        return None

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
    """The aggregate. It is immutable, so successive states share whatever has not changed."""

    countdowns: dict[str, Countdown] = {}
    parts: dict[type[TablePart], TablePart] = {}
    secret: str = ""  # The seed of its dice.

    def part(self, kind: type[P]) -> P:
        return self.parts.get(kind) or kind()  # type: ignore[return-value]

    def with_part(self, part: TablePart) -> "TableState":
        return TableState(self.countdowns, {**self.parts, type(part): part}, self.secret)

    def with_countdown(self, countdown: Countdown) -> "TableState":
        return TableState({**self.countdowns, countdown.name: countdown}, self.parts, self.secret)

    def names(self) -> list[str]:
        """The countdowns that a command could be meant for."""
        return list(self.countdowns)

    def look_for(self, name: str) -> Countdown | None:
        if name in self.countdowns:
            return self.countdowns[name]
        wanted = name_key(name)
        return next((countdown for shown, countdown in self.countdowns.items() if name_key(shown) == wanted), None)

    def find(self, name: str) -> Countdown:
        """The countdown of that name, ignoring any invisible characters in it. Raises `Refused` if there is none."""
        alike = (
            countdown
            for shown, countdown in self.countdowns.items()
            if visible_name_key(shown) == visible_name_key(name)
        )
        if countdown := self.look_for(name) or next(alike, None):
            return countdown
        hint = did_you_mean(name, self.countdowns) or " Start it first, or look at the board for its name."
        raise Refused("unknown_name", f'No countdown is called "{name}".{hint}')
