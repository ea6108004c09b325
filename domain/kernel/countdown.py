"""What every countdown shares: how it starts, ends and is hidden, and the verbs that any kind may take."""

from typing import Annotated, ClassVar, Literal, Self

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from doomclock.domain.kernel.dice import MAX_SIDES, Cast, Throw
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.messages import Command, Event
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import MAX_DICE, KeyedName, Name, Steps, Visibility, name_key

ENDS = "ends"

# Commands


class _Opening(Command, frozen=True, kw_only=True):
    owner: KeyedName | None = None
    visibility: Visibility = "public"


class Start(_Opening, frozen=True):
    """Puts a countdown on the board."""

    name: Name


class AboutCountdown(Command, frozen=True):
    """Names a countdown that has been started."""

    name: Name

    def following(self, was: str, now: str) -> Self:
        return replace(self, name=now) if name_key(self.name) == name_key(was) else self


class Move(AboutCountdown, frozen=True):
    """Is played on one countdown. A player may play one only if it says so, and only on their own countdown."""

    least_role: ClassVar[Role] = "crew"

    def from_player(self, seen: TableState, player: str) -> Self | None:
        countdown = seen.look_for(self.name)
        return self if countdown and countdown.belongs_to(player) else None


class Sweep(Command, frozen=True):
    """Is played on every countdown that it reaches and whose lifecycle allows it."""

    least_role: ClassVar[Role] = "crew"

    def reaches(self, countdown: Countdown) -> bool:
        return True


class Tick(Move, frozen=True, tag="tick"):
    """Move a countdown by hand, toward its end or back when negative.

    A scene needs `hope` or `dread`. A clock also takes an effect: `limited`, `standard` or `great`.

    Example: tick Alarm 2
    """

    least_role: ClassVar[Role] = "player"
    steps: Steps | Literal["limited", "standard", "great"] = 1
    die: Literal["hope", "dread"] | None = None

    def __post_init__(self) -> None:
        if self.steps == 0:
            raise Refused("bad_command", "A tick of 0 moves nothing: give a number above or below 0.")

    def count(self, countdown: Countdown, *, two_dice: bool = False) -> int:
        """The number of steps, for a kind that takes no effect words."""
        subject = f'"{countdown.name}" is a {countdown.kind()}'
        if isinstance(self.steps, str):
            raise Refused("bad_command", f"{subject}, and only a clock ticks by effect: give a number of steps.")
        if two_dice and not self.die:
            raise Refused("bad_command", f"{subject}: say which die to tick, `hope` or `dread`.")
        if self.die and not two_dice:
            raise Refused("bad_command", f"{subject}, which has no Hope or Dread die: leave out `{self.die}`.")
        return self.steps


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


class Pause(Move, frozen=True, tag="pause"):
    """Set a countdown aside: it takes no move, and `advance` and `action` pass it by.

    Example: pause Alarm
    """


class Resume(Move, frozen=True, tag="resume"):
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


class Showing(Move, frozen=True):
    """Changes who can see a countdown."""

    least_role: ClassVar[Role] = "gm"
    visibility: ClassVar[Visibility]


class Reveal(Showing, frozen=True, tag="reveal"):
    """Show a countdown to everyone.

    Example: reveal Alarm
    """

    visibility: ClassVar[Visibility] = "public"


class Veil(Showing, frozen=True, tag="veil"):
    """Show only a countdown's name and status.

    Example: veil Alarm
    """

    visibility: ClassVar[Visibility] = "veiled"


class Hide(Showing, frozen=True, tag="hide"):
    """Keep a countdown to the GM alone.

    Example: hide Alarm
    """

    visibility: ClassVar[Visibility] = "hidden"


SHOWINGS: tuple[type[Move], ...] = (Reveal, Veil, Hide)
ALWAYS_LEGAL: tuple[type[Move], ...] = (Clear, Rename, *SHOWINGS)

# Events


class CountdownEvent(Event, frozen=True):
    """Concerns one countdown, and is as secret as that countdown is."""

    name: Public[str]

    def milestones(self) -> tuple[str, ...]:
        """What the countdown has just got to, in the words that `when` takes."""
        return ()


class Started(CountdownEvent, frozen=True, kw_only=True):
    """The table fills these in, so a kind's `start` leaves them out.

    `origin` tells its dice from any other countdown's. The first release stated it only for some kinds.
    """

    visibility: Visibility = "public"
    owner: Public[str | None] = None
    origin: int | UnsetType = UNSET


class Rolled(CountdownEvent, frozen=True):
    """A roll of ordinary dice. Its three fields are a `Throw`'s, in order."""

    faces: Public[tuple[int, ...]]
    sides: Public[int | None]
    nth: int | None

    def cast(self) -> Cast:
        return Cast(f"d{self.sides}", self.faces, sum(self.faces), Throw(self.faces, self.sides, self.nth))


class StatusChanged(CountdownEvent, frozen=True):
    """Each subclass gives `status` a default, by which the lifecycle's states find their events."""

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


class Cleared(CountdownEvent, frozen=True, tag="cleared"):
    pass


class VisibilityChanged(CountdownEvent, frozen=True, tag="visibility_changed"):
    visibility: Visibility


SharedEvent = Halted | Paused | Resumed | Renamed | Cleared | VisibilityChanged
