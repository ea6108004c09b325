"""The action roll, which moves Daggerheart's countdowns and earns Fear."""

from typing import Annotated, Literal

from msgspec import Meta

from doomclock.domain.kernel.countdown import Sweep
from doomclock.domain.kernel.refusal import Refused

Outcome = Literal["critical", "success", "failure"]
Duality = Literal["hope", "fear"]


class Action(Sweep, frozen=True, tag="action"):
    """Report an action roll. It moves every running Daggerheart countdown, and a roll with Fear gives the GM one.

    Example: action success fear
    """

    outcome: Annotated[Outcome, Meta(extra={"aliases": {"crit": "critical", "fail": "failure"}})]
    duality: Duality | None = None

    def __post_init__(self) -> None:
        if self.outcome == "critical" and self.duality == "fear":
            raise Refused("bad_command", "A critical is never with Fear: leave out `fear`.")
        if self.outcome != "critical" and not self.duality:
            raise Refused("bad_command", f"Say which die was higher: `action {self.outcome} hope` or `fear`.")
