"""The commands and events that all kinds of countdown share."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from doomclock.domain.kernel.details import Colour, Group, Memo, Neighbour, OptionalName, Pinned
from doomclock.domain.kernel.dice import MAX_SIDES, RawRoll, ShownRoll
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.names import CountdownName, IntervalName
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import (
    MAX_DICE,
    KeyedName,
    Name,
    QuotedText,
    Steps,
    Ticks,
    Visibility,
    listed,
    name_key,
)

ENDS = "ends"

KindWord = Annotated[str, "kind word"]
"""A word that a kind of countdown gives meaning to, such as a named amount. Each mechanic lists its own `words`."""

KeyedInterval = Annotated[IntervalName, Meta(extra={"keyed": True})]

# Commands


class _StartOptions(Command, frozen=True, kw_only=True):
    owner: KeyedName | None = None
    visibility: Visibility = "public"
    group: Group | UnsetType = UNSET
    colour: Colour | UnsetType = UNSET
    memo: Memo | UnsetType = UNSET
    pinned: Pinned | UnsetType = UNSET


class Start(_StartOptions, frozen=True):
    """A command that puts a countdown on the board."""

    name: Name


class AboutCountdown(Command, frozen=True):
    """A command that refers to a countdown by its name."""

    name: CountdownName

    def following(self, was: str, now: str) -> Self:
        return replace(self, name=now) if name_key(self.name) == name_key(was) else self


class Move(AboutCountdown, frozen=True):
    """A command that changes one countdown. Where its `least_role` admits players, it is only on one that they own."""

    least_role: ClassVar[Role] = "crew"

    def from_player(self, seen: TableState, player: str) -> Self | None:
        countdown = seen.look_for(self.name)
        return self if countdown and countdown.belongs_to(player) else None


class Sweep(Command, frozen=True):
    """A command that moves every countdown that it `reaches` and whose lifecycle allows it."""

    least_role: ClassVar[Role] = "crew"

    def reaches(self, countdown: Countdown) -> bool:
        return True

    def repeats(self) -> int:
        return 1


class Elapse(AboutCountdown, frozen=True, tag="elapse"):
    """Record what has fallen due for a countdown that runs in real time. Only the service's clock sends it."""

    typed: ClassVar[bool] = False


class Tick(Move, frozen=True, tag="tick"):
    """Move a countdown by hand, toward its end or back when negative.

    Some kinds take a word for the steps, or for which die to move. A reason, in quotes, is as public as the countdown.

    Example: tick Alarm 2
    """

    least_role: ClassVar[Role] = "player"
    steps: Steps | KindWord = 1
    die: KindWord | None = None
    reason: QuotedText | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.steps == 0:
            raise Refused("bad_command", "A tick of 0 moves nothing: give a number above or below 0.")

    def count(self, countdown: Countdown, named: Mapping[str, int] = {}, dice: tuple[str, ...] = ()) -> int:
        """The number of steps, for a kind that has these `named` amounts and these `dice` to choose from."""
        steps = _number(self.steps, countdown, named)
        if dice and self.die not in dice:
            choice = listed((f"`{die}`" for die in dice), "or")
            raise Refused("bad_command", f"{_subject(countdown)}: say which die to tick, {choice}.")
        if self.die and not dice:
            raise Refused("bad_command", f"{_subject(countdown)}, which has no such die: leave out `{self.die}`.")
        return steps


class Resize(Move, frozen=True, tag="resize"):
    """Change how many ticks a countdown takes in all. The ticks so far stay.

    Example: resize Alarm 8
    """

    size: Ticks | KindWord

    def beyond(self, countdown: Countdown, ticks: int, named: Mapping[str, int] = {}) -> int:
        """The new size, which must leave some way to go after so many `ticks`."""
        size = _number(self.size, countdown, named)
        if size <= ticks:
            cause = f'"{countdown.name}" has ticked {ticks:,} so far, so a size of {size:,} leaves none to go.'
            raise Refused("wrong_state", f"{cause} Give at least {ticks + 1:,}.")
        return size


def _number(given: int | str, countdown: Countdown, named: Mapping[str, int]) -> int:
    if isinstance(given, str) and given not in named:
        raise Refused("bad_command", f"{_subject(countdown)}, which does not take `{given}`: give a number.")
    return named[given] if isinstance(given, str) else given


def _subject(countdown: Countdown) -> str:
    return f'"{countdown.name}" is a {countdown.kind()}'


Face = Annotated[int, Meta(ge=-4, le=MAX_SIDES)]


class Roll(Move, frozen=True, tag="roll"):
    """Roll for a countdown. Give the physical dice, or leave them out and the service rolls.

    Fudge dice are a total (`+2`) or four faces (`++-0`). Other dice are one face each (`6 3 1`).

    Example: roll Dying ++-0
    """

    least_role: ClassVar[Role] = "player"
    dice: Annotated[
        Face | Annotated[tuple[Face, ...], Meta(max_length=MAX_DICE)] | None, Meta(extra={"faces": True})
    ] = None

    def from_player(self, seen: TableState, player: str) -> Self | None:
        return super().from_player(seen, player) if self.dice is None else None


class Halt(Move, frozen=True, tag="halt"):
    """Stop a running countdown for good, where it stands.

    Example: halt Alarm
    """


class _Pausing(Move, frozen=True):
    least_role: ClassVar[Role] = "player"

    def from_player(self, seen: TableState, player: str) -> Self | None:
        """An owner may stop and start only what runs by itself."""
        return self if super().from_player(seen, player) and seen.find(self.name).real_time else None


class Pause(_Pausing, frozen=True, tag="pause"):
    """Set a countdown aside: it takes no move, and `advance` and `action` pass it by.

    Example: pause Alarm
    """


class Resume(_Pausing, frozen=True, tag="resume"):
    """Let a paused countdown run again.

    Example: resume Alarm
    """


class Clear(Move, frozen=True, tag="clear"):
    """Take a countdown off the board.

    Example: clear Alarm
    """


class Rename(Move, frozen=True, tag="rename"):
    """Give a countdown another name from now on. It keeps its dice, its stages and its links.

    Example: rename Alarm Sirens
    """

    least_role: ClassVar[Role] = "gm"
    new: Name


class Edit(Move, frozen=True, tag="edit"):
    """Change a countdown's group, colour, memo, pin, owner or interval, or put it `before` another.

    An empty value, such as `memo=""`, clears one. `before=""` puts it last.

    Example: edit Alarm group=Tonight colour=red
    """

    least_role: ClassVar[Role] = "gm"
    group: Group | UnsetType = UNSET
    colour: Colour | UnsetType = UNSET
    memo: Memo | UnsetType = UNSET
    pinned: Pinned | UnsetType = UNSET
    before: Neighbour | UnsetType = UNSET
    owner: OptionalName | UnsetType = UNSET
    every: KeyedInterval | UnsetType = UNSET

    def following(self, was: str, now: str) -> Self:
        followed = super().following(was, now)
        return replace(followed, before=now) if self.before and name_key(self.before) == name_key(was) else followed


class SetVisibility(Move, frozen=True):
    """A command that changes who can see a countdown."""

    least_role: ClassVar[Role] = "gm"
    visibility: ClassVar[Visibility]


class Reveal(SetVisibility, frozen=True, tag="reveal"):
    """Show a countdown to everyone.

    Example: reveal Alarm
    """

    visibility: ClassVar[Visibility] = "public"


class Veil(SetVisibility, frozen=True, tag="veil"):
    """Show only a countdown's name and status.

    Example: veil Alarm
    """

    visibility: ClassVar[Visibility] = "veiled"


class Hide(SetVisibility, frozen=True, tag="hide"):
    """Keep a countdown to the GM alone.

    Example: hide Alarm
    """

    visibility: ClassVar[Visibility] = "hidden"


VISIBILITY_COMMANDS: tuple[type[Move], ...] = (Reveal, Veil, Hide)
ALWAYS_LEGAL: tuple[type[Move], ...] = (Clear, Rename, Edit, *VISIBILITY_COMMANDS)

# Events


class CountdownEvent(Event, frozen=True):
    """An event about one countdown. It is as secret as that countdown is."""

    name: Public[str]

    def milestones(self) -> tuple[str, ...]:
        """What the countdown has reached by this event, in the words that `when` takes."""
        return ()


class Started(CountdownEvent, frozen=True, kw_only=True):
    """A countdown's first event. Shared code fills in these fields, so a kind's `start` leaves them out.

    `origin` identifies the countdown and seeds its dice. Where a stored event lacks it, the upcast fills it in.
    """

    visibility: Visibility = "public"
    owner: Public[str | None] = None
    origin: int | UnsetType = UNSET


class Rolled(CountdownEvent, frozen=True):
    """A roll of ordinary dice. Its three fields are a `RawRoll`'s, in order."""

    faces: Public[tuple[int, ...]]
    sides: Public[int | None]
    nth: int | None

    def shown_roll(self) -> ShownRoll:
        return ShownRoll(f"d{self.sides}", self.faces, sum(self.faces), RawRoll(self.faces, self.sides, self.nth))


class StatusChanged(CountdownEvent, frozen=True):
    """The lifecycle has entered a state. Each subclass names its state as the default of `status`."""

    status: Public[str]

    def milestones(self) -> tuple[str, ...]:
        return (self.status,)


class Ended(StatusChanged, frozen=True):
    """The countdown will not move again, so its name is free."""

    def milestones(self) -> tuple[str, ...]:
        return (ENDS, self.status)


class CalledOff(Ended, frozen=True):
    """An ending by which the countdown did not run its course, so `when NAME ends` passes it by."""

    def milestones(self) -> tuple[str, ...]:
        return (self.status,)


class Halted(CalledOff, frozen=True, tag="halted"):
    status: str = "halted"


class Paused(StatusChanged, frozen=True, tag="paused"):
    status: str = "paused"


class Resumed(StatusChanged, frozen=True, tag="resumed"):
    status: str = "running"


class Renamed(CountdownEvent, frozen=True, tag="renamed"):
    """`name` is the new one."""

    was: Public[str]


class Edited(CountdownEvent, frozen=True, tag="edited"):
    """It holds only the fields that were given. Null clears one."""

    group: Public[str | UnsetType | None] = UNSET
    colour: Public[str | UnsetType | None] = UNSET
    pinned: Public[bool | UnsetType] = UNSET
    owner: Public[str | UnsetType | None] = UNSET
    every: Public[str | UnsetType] = UNSET
    memo: str | UnsetType | None = UNSET

    def changes(self) -> dict[str, object]:
        given = ((field, getattr(self, field)) for field in self.__struct_fields__ if field != "name")
        return {field: value for field, value in given if value is not UNSET}

    def may_air(self, table: TableState) -> bool:
        return bool(self.changes().keys() - {"memo"})


class Reordered(CountdownEvent, frozen=True, tag="reordered"):
    """The countdown now stands just `before` another, or last if that is null."""

    before: str | None

    def order(self, table: TableState) -> list[str]:
        names = [name for name in table.countdowns if name != self.name]
        names.insert(len(names) if self.before is None else names.index(self.before), self.name)
        return names

    def may_air(self, table: TableState) -> bool:
        """Not if it has passed only hidden countdowns."""
        shown = [name for name, countdown in table.countdowns.items() if countdown.visibility != "hidden"]
        return shown != [name for name in self.order(table) if name in shown]


class ReasonGiven(CountdownEvent, frozen=True, tag="reason_given"):
    """Why the countdown moves. The move's own events follow."""

    reason: Public[str]


class Cleared(CountdownEvent, frozen=True, tag="cleared"):
    pass


class VisibilityChanged(CountdownEvent, frozen=True, tag="visibility_changed"):
    visibility: Visibility


SharedEvent = Halted | Paused | Resumed | Renamed | Edited | Reordered | ReasonGiven | Cleared | VisibilityChanged
