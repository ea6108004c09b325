"""What the table can do with Destiny and Doom."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import UNSET, Meta, UnsetType

from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.names import among
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import MAX_DICE, Amount, D6s, Name, Points, QuotedText, Text, Title, name_key
from doomclock.domain.mechanics.dtgs.events import Form, Lasts, Tide
from doomclock.domain.mechanics.dtgs.state import Tides

MOST_A_PLAYER_PAYS = 10
MAX_COHORT = 20
CohortDie = Annotated[int, Meta(ge=-2, le=9)] | Literal["botch", "critical", "overpowering"]
Change = Annotated[str, Meta(pattern="^[+-][1-9][0-9]{0,5}$", description="a change such as +2 or -1")]


def _cohort(table: TableState, given: Mapping[str, Any]) -> tuple[str, ...]:
    return table.part(Tides).cohort


Pc = Annotated[Name, among(_cohort)]


class _OnTheTides(Command, frozen=True):
    least_role: ClassVar[Role] = "crew"


class SetCohort(_OnTheTides, frozen=True, tag="cohort"):
    """Name the player characters, replacing the Cohort.

    Example: cohort Ash Brin Cato
    """

    names: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_COHORT)]

    def __post_init__(self) -> None:
        keys = [name_key(name) for name in self.names]
        if twice := next((name for name in self.names if keys.count(name_key(name)) > 1), None):
            raise Refused("bad_command", f'"{twice}" is in the Cohort twice: each name must be different.')


class JoinCohort(_OnTheTides, frozen=True, tag="cohort_add"):
    """Add a player character to the Cohort.

    Example: cohort add Dara
    """

    pc: Name

    def __post_init__(self) -> None:
        if self.pc.lstrip("+-").isdigit():
            raise Refused("bad_command", "A number is no name: say who joins the Cohort.")


class LeaveCohort(_OnTheTides, frozen=True, tag="cohort_drop"):
    """Take a player character out of the Cohort.

    Example: cohort drop Cato
    """

    pc: Pc


class StartScenario(_OnTheTides, frozen=True, tag="scenario_start"):
    """Start a Scenario, with one Destiny and one Doom per PC.

    Example: scenario start "The Salt Road"
    """

    title: Title | None = None


class EndScenario(_OnTheTides, frozen=True, tag="scenario_end"):
    """End the Scenario, emptying both pools.

    Example: scenario end
    """


class StartEvent(_OnTheTides, frozen=True, tag="event_start"):
    """Start an Event, at Set the Action.

    Example: event start Ambush
    """

    title: Title | None = None


class EndEvent(_OnTheTides, frozen=True, tag="event_end"):
    """End the turn and the Event.

    Example: event end
    """


class EndTurn(_OnTheTides, frozen=True, tag="turn_end"):
    """End the turn: pending Destiny and Doom join the pools.

    Example: turn end
    """


class ActivateTrait(_OnTheTides, frozen=True, tag="trait"):
    """Activate a PC's trait for Destiny or, with `doom`, by adding as much to Doom.

    Only a `triggered` trait can be activated outside Set the Action. The audience is told the description.

    Example: trait "Keen Eye" doom lasts=event
    """

    least_role: ClassVar[Role] = "player"
    name: Name
    pay: Tide = "destiny"
    triggered: bool = False
    cost: Amount = 1
    lasts: Lasts = "turn"
    description: QuotedText | UnsetType = UNSET

    def check_players_limit(self) -> None:
        if self.cost > MOST_A_PLAYER_PAYS:
            raise Refused("too_large", f"A player's trait costs at most {MOST_A_PLAYER_PAYS}. Ask the GM for more.")


class ActivateChallengeTrait(_OnTheTides, frozen=True, tag="challenge_trait"):
    """Spend Doom on a Challenge's trait.

    Example: challenge trait Swarm cost=2
    """

    name: Name
    cost: Amount = 1
    lasts: Lasts = "turn"
    description: QuotedText | UnsetType = UNSET


class AddDice(_OnTheTides, frozen=True, tag="add_dice"):
    """Spend Destiny for +1d6 a point this turn.

    Example: add dice 2
    """

    least_role: ClassVar[Role] = "player"
    count: D6s = 1
    description: QuotedText | UnsetType = UNSET


class ReportResult(_OnTheTides, frozen=True, tag="result"):
    """Report the Cohort's dice, after modifiers. What they earn is pending until the turn ends.

    Against a `common` Challenge nothing is earned. With no dice, nothing notable came up.

    Example: result 7 8 1 4
    """

    dice: Annotated[tuple[CohortDie, ...], Meta(max_length=MAX_DICE, extra={"aliases": {"crit": "critical"}})] = ()
    common: bool = False


class CreateOpportunity(_OnTheTides, frozen=True, tag="create_opportunity"):
    """Create an Opportunity, once a turn: Doom at once, and Destiny when the turn ends.

    Example: create opportunity
    """

    destiny: Amount = 1
    doom: Amount = 2


class Gain(_OnTheTides, frozen=True, tag="gain"):
    """Add to Destiny or Doom. The audience is told the reason.

    Example: gain doom 2 a bad omen
    """

    pool: Tide
    points: Points = 1
    reason: Text | None = None


class Spend(_OnTheTides, frozen=True, tag="spend"):
    """Spend Destiny or Doom. The audience is told the reason.

    Example: spend doom 2 the rope frays
    """

    least_role: ClassVar[Role] = "player"
    pool: Tide
    points: Points = 1
    reason: Text | None = None

    def from_player(self, seen: TableState, player: str) -> Self | None:
        return self if self.pool == "destiny" else None

    def check_players_limit(self) -> None:
        if self.points > MOST_A_PLAYER_PAYS:
            raise Refused("too_large", f"A player spends at most {MOST_A_PLAYER_PAYS} at once. Ask the GM for more.")


class Override(_OnTheTides, frozen=True, tag="set"):
    """Override Destiny or Doom. The audit lists it, and the audience is told the reason.

    Example: set doom 3 miscounted
    """

    pool: Tide
    points: Amount
    reason: Text | None = None


class SetStress(_OnTheTides, frozen=True, tag="stress"):
    """Move a PC's Stress by a signed number, or set it to a plain one. The audit lists setting as an override.

    Example: stress Ash +2
    """

    least_role: ClassVar[Role] = "player"
    pc: Pc
    points: Amount | Change

    def from_player(self, seen: TableState, player: str) -> Self | None:
        """A player may move their own PC's Stress, and never set it."""
        return self if isinstance(self.points, str) and name_key(self.pc) == name_key(player) else None

    def check_players_limit(self) -> None:
        if isinstance(self.points, str) and abs(int(self.points)) > MOST_A_PLAYER_PAYS:
            raise Refused("too_large", f"A player moves Stress by at most {MOST_A_PLAYER_PAYS}. Ask the GM for more.")


class PlayHandOfDoom(_OnTheTides, frozen=True, tag="hand_of_doom"):
    """Spend 5 Doom: 2 Stress to every PC, or `modify` a Challenge, `hinder` the Cohort, or add a `challenge`.

    The last three need a description, and stay on the board until the Event ends.

    Example: hand of doom hinder "Choking ash"
    """

    form: Form = "stress"
    text: Text | None = None

    def __post_init__(self) -> None:
        if self.form != "stress" and not self.text:
            raise Refused("bad_command", f'Say what happens, as in: hand of doom {self.form} "The bridge gives way".')


TidesCommand = (
    SetCohort
    | JoinCohort
    | LeaveCohort
    | StartScenario
    | EndScenario
    | StartEvent
    | EndEvent
    | EndTurn
    | ActivateTrait
    | ActivateChallengeTrait
    | AddDice
    | ReportResult
    | CreateOpportunity
    | Gain
    | Spend
    | Override
    | SetStress
    | PlayHandOfDoom
)
