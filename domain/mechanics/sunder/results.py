"""The result of a test in Sunder, which moves a scene or a goal."""

from typing import Annotated, Literal

from msgspec import Meta

from doomclock.domain.kernel.countdown import Move
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed

Result = Literal["crit", "success", "mixed", "failure", "miff"]
Choice = Literal["hope", "dread", "down", "up"]

_OFFERS: dict[Result, tuple[Choice, ...]] = {
    "success": ("hope", "dread"),
    "mixed": ("down", "up"),
    "failure": ("hope", "dread"),
}
_OPPOSITES: dict[Result, Result] = {
    "crit": "miff",
    "success": "failure",
    "mixed": "mixed",
    "failure": "success",
    "miff": "crit",
}


class ReportTest(Move, frozen=True, tag="test"):
    """Report the result of a test, for a scene or a goal.

    A success or a failure moves `hope` or `dread`; a mixed result moves both dice `down` or `up`.
    Left out, the choice is the one that spins a die down. An `adversary`'s result counts as its opposite.

    Example: test "Burning Bridge" success dread
    """

    result: Annotated[Result, Meta(extra={"aliases": {"critical": "crit", "fail": "failure"}})]
    choice: Choice | None = None
    adversary: bool = False

    def __post_init__(self) -> None:
        offered = _OFFERS.get(self.result, ())
        if self.choice and self.choice not in offered:
            offer = f"offers {listed(offered, 'or')}" if offered else "offers no choice"
            raise Refused("bad_command", f"The result {self.result} {offer}: leave out `{self.choice}`.")

    @property
    def for_the_party(self) -> Result:
        return _OPPOSITES[self.result] if self.adversary else self.result
