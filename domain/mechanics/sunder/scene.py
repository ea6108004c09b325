"""Sunder's scene: a Hope die against a Dread die.

- Both dice start at their maximum, tests spin them, and the first to show 1 ends the scene.
- Ruling: the source's prose and its table disagree on which die wins, so each scene records its `reading`.
- Ruling: a die stays within 1 and its maximum.
- Ruling: when both reach 1 together the scene is tied, until the GM rules on it.
"""

from typing import Literal

from msgspec.structs import replace

from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Move, Start, Started, StatusChanged, Tick
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.state import RUNNING, Countdown, TableState
from doomclock.domain.kernel.values import Die, clamp
from doomclock.domain.mechanics.sunder.results import Choice, ReportTest, Result

Reading = Literal["prose", "table"]
DICE = ("hope", "dread")

# How the party's result spins (Hope, Dread). The first choice is the default.
SPINS: dict[Reading, dict[Result, dict[Choice | None, tuple[int, int]]]] = {
    "prose": {
        "crit": {None: (-1, +1)},
        "success": {"hope": (-1, 0), "dread": (0, +1)},
        "mixed": {"down": (-1, -1), "up": (+1, +1)},
        "failure": {"dread": (0, -1), "hope": (+1, 0)},
        "miff": {None: (+1, -1)},
    },
    "table": {
        "crit": {None: (+1, -1)},
        "success": {"dread": (0, -1), "hope": (+1, 0)},
        "mixed": {"down": (-1, -1), "up": (+1, +1)},
        "failure": {"hope": (-1, 0), "dread": (0, +1)},
        "miff": {None: (-1, +1)},
    },
}

# Commands


class StartScene(Start, frozen=True, tag="scene"):
    """Start a scene: Hope against Dread.

    Under the `prose` reading Hope at 1 is victory; under `table`, Dread at 1 is. To `tick` it, say `hope` or `dread`.

    Example: scene "Burning Bridge" d6
    """

    die: Die
    reading: Reading = "prose"


class Rule(Move, frozen=True, tag="rule"):
    """Settle a tied scene.

    Example: rule "Burning Bridge" victory
    """

    outcome: Literal["victory", "catastrophe"]


SceneMove = ReportTest | Tick

# Events


class SceneStarted(Started, frozen=True, tag="scene_started"):
    die: Public[int]
    reading: Public[Reading] = "prose"


class SceneMoved(CountdownEvent, frozen=True):
    hope: Public[int]
    dread: Public[int]
    hope_moved: Public[int]
    dread_moved: Public[int]


class SceneTested(SceneMoved, frozen=True, tag="scene_tested"):
    result: Public[Result]
    choice: Public[Choice | None]
    adversary: Public[bool] = False


class SceneTicked(SceneMoved, frozen=True, tag="scene_ticked"):
    pass


class SceneTied(StatusChanged, frozen=True, tag="scene_tied"):
    status: str = "tied"


class SceneWon(Ended, frozen=True, tag="scene_won"):
    status: str = "victory"


class SceneLost(Ended, frozen=True, tag="scene_lost"):
    status: str = "catastrophe"


SceneEvent = SceneStarted | SceneTested | SceneTicked | SceneTied | SceneWon | SceneLost

# State


class Scene(Countdown, frozen=True, tag="scene"):
    die: Public[int]
    reading: Public[Reading]
    hope: Public[int]
    dread: Public[int]


# Transitions


def both_dice_show_1(attempt: Attempt[Scene]) -> bool:
    return attempt.after.hope == attempt.after.dread == 1


def the_winning_die_shows_1(attempt: Attempt[Scene]) -> bool:
    scene = attempt.after
    return (scene.hope if scene.reading == "prose" else scene.dread) == 1


def the_losing_die_shows_1(attempt: Attempt[Scene]) -> bool:
    scene = attempt.after
    return (scene.dread if scene.reading == "prose" else scene.hope) == 1


def ruled_a_victory(attempt: Attempt[Scene]) -> bool:
    return isinstance(attempt.command, Rule) and attempt.command.outcome == "victory"


LIFECYCLE = Lifecycle.of_countdown(
    Step((ReportTest, Tick), RUNNING, "tied", when=both_dice_show_1),
    Step((ReportTest, Tick), RUNNING, "victory", when=the_winning_die_shows_1),
    Step((ReportTest, Tick), RUNNING, "catastrophe", when=the_losing_die_shows_1),
    Step((ReportTest, Tick), RUNNING),
    Step((Rule,), ("tied",), "victory", when=ruled_a_victory),
    Step((Rule,), ("tied",), "catastrophe"),
)

# Decide


def start(_: TableState, command: StartScene, __: Context) -> SceneStarted:
    return SceneStarted(command.name, command.die, command.reading)


def decide(scene: Scene, command: SceneMove, _: Context) -> Events:
    match command:
        case ReportTest():
            spins = SPINS[scene.reading][command.for_the_party]
            choice = command.choice or next(iter(spins))
            return (SceneTested(scene.name, *_spin(scene, *spins[choice]), command.result, choice, command.adversary),)
        case Tick():
            down = -command.count(scene, dice=DICE)
            spin = (down, 0) if command.die == "hope" else (0, down)
            return (SceneTicked(scene.name, *_spin(scene, *spin)),)


def _spin(scene: Scene, hope_by: int, dread_by: int) -> tuple[int, int, int, int]:
    hope, dread = clamp(scene.hope + hope_by, 1, scene.die), clamp(scene.dread + dread_by, 1, scene.die)
    return hope, dread, hope - scene.hope, dread - scene.dread


# Evolve


def initial_state(event: SceneStarted) -> Scene:
    return Scene(event.die, event.reading, hope=event.die, dread=event.die, name=event.name)


def evolve(scene: Scene, event: SceneTested | SceneTicked) -> Scene:
    return replace(scene, hope=event.hope, dread=event.dread)


SCENE = CountdownMechanic(
    rank=10,
    state=Scene,
    start_command=StartScene,
    moves=SceneMove,
    events=SceneEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    words={Tick: {"die": DICE}},
    examples=(
        """
        scene Bridge d4         -> running
        tick Bridge 2 hope      -> running
        test Bridge success     -> victory
        scene Bridge d4 table   -> running
        tick Bridge 3 hope      -> catastrophe
        """,
        *(
            f"""
            scene Bridge d4         -> running
            test Bridge mixed       -> running
            test Bridge mixed       -> running
            test Bridge mixed       -> tied
            rule Bridge {outcome}   -> {outcome}
            """
            for outcome in ("victory", "catastrophe")
        ),
    ),
)
