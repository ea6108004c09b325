"""What every countdown shares: how it starts, ends and is hidden, and the verbs that any kind may take."""

from typing import Literal

from doomclock.domain.messages import Command, Event
from doomclock.domain.refusal import Refused
from doomclock.domain.state import Countdown
from doomclock.domain.values import Name, Steps, Visibility

# Commands


class _Concealable(Command, frozen=True, kw_only=True):
    visibility: Visibility = "public"


class Start(_Concealable, frozen=True):
    """Puts a countdown on the board."""

    name: Name


class Move(Command, frozen=True):
    """Is handed to one countdown's kind."""

    name: Name


class Sweep(Command, frozen=True):
    """Is handed to every countdown that it reaches and whose lifecycle allows it."""

    def reaches(self, countdown: Countdown) -> bool:
        return True


class Tick(Move, frozen=True, tag="tick"):
    """Move a countdown by hand, toward its end or back when negative.

    A scene needs `hope` or `dread`. A clock also takes an effect: `limited`, `standard` or `great`.

    Example: tick Alarm 2
    """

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


class Halt(Move, frozen=True, tag="halt"):
    """Stop a running countdown where it stands.

    Example: halt Alarm
    """


class Clear(Move, frozen=True, tag="clear"):
    """Take a countdown off the board.

    Example: clear Alarm
    """


class Reveal(Move, frozen=True, tag="reveal"):
    """Show a countdown to everyone.

    Example: reveal Alarm
    """


class Veil(Move, frozen=True, tag="veil"):
    """Show only a countdown's name and status.

    Example: veil Alarm
    """


class Hide(Move, frozen=True, tag="hide"):
    """Keep a countdown to the GM alone.

    Example: hide Alarm
    """


SHOWINGS: dict[type[Move], Visibility] = {Reveal: "public", Veil: "veiled", Hide: "hidden"}
ALWAYS_LEGAL: tuple[type[Move], ...] = (Clear, *SHOWINGS)

# Events


class CountdownEvent(Event, frozen=True):
    """Concerns one countdown, and is as secret as that countdown is."""

    name: str


class Started(CountdownEvent, frozen=True, kw_only=True):
    visibility: Visibility = "public"


class StatusChanged(CountdownEvent, frozen=True):
    """Each subclass gives `status` a default, by which the lifecycle's states find their events."""

    status: str


class Ended(StatusChanged, frozen=True):
    """The countdown will not move again, so its name is free."""


class Halted(Ended, frozen=True, tag="halted"):
    status: str = "halted"


class Cleared(CountdownEvent, frozen=True, tag="cleared"):
    pass


class VisibilityChanged(CountdownEvent, frozen=True, tag="visibility_changed"):
    visibility: Visibility
