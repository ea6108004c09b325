"""Hope against Dread, as it is shown and told."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.mechanics.sunder.results import ReportTest
from doomclock.domain.mechanics.sunder.scene import (
    SCENE,
    SPINS,
    Rule,
    Scene,
    SceneEvent,
    SceneLost,
    SceneMoved,
    SceneStarted,
    SceneTested,
    SceneTicked,
    SceneTied,
    SceneWon,
    StartScene,
)
from doomclock.projections.mechanics.sunder.results import DICE, TESTS, spins, tallies, tested, tests
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance
from doomclock.projections.presentation.elements import Button, Mark, Meter
from doomclock.projections.presentation.view import KindView


def tell(event: SceneEvent, by: str | None) -> str:
    match event:
        case SceneStarted():
            return f"{event.name} begins: Hope and Dread face off on d{event.die}s."
        case SceneTested():
            return f"{tested(event.result, event.adversary, by)} at {event.name}: {_spun(event)}."
        case SceneTicked():
            return f"{event.name} shifts: {_spun(event)}."
        case SceneTied():
            return f"Hope and Dread reach 1 together: {event.name} hangs in the balance."
        case SceneWon():
            return f"Victory! The party prevails at {event.name}."
        case SceneLost():
            return f"Catastrophe! {event.name} is lost."


def _spun(event: SceneMoved) -> str:
    dice = (("Hope", event.hope, event.hope_moved), ("Dread", event.dread, event.dread_moved))
    return (
        " and ".join(spins(*die) for die in dice if die[2]) or f"Hope holds at {event.hope} and Dread at {event.dread}"
    )


def meters(scene: Scene) -> tuple[Meter, ...]:
    return Meter("Hope", scene.hope, scene.die), Meter("Dread", scene.dread, scene.die)


def describe(scene: Scene) -> str:
    return f"d{scene.die} scene, won when {'Hope' if scene.reading == 'prose' else 'Dread'} shows 1"


def buttons(scene: Scene) -> Iterator[Button]:
    results = SPINS[scene.reading]
    for adversary in (False, True):
        for result in results:
            test = ReportTest(scene.name, result, adversary=adversary)
            yield Button(result.title(), test, "Adversary" if adversary else "")
            for choice in list(results[test.for_the_party])[1:]:
                other = ReportTest(scene.name, result, choice, adversary)
                yield Button(f"{result.title()}, {choice}", other, "Adversary" if adversary else "Other choice")
    for steps, sign in ((1, "−"), (-1, "+")):
        yield Button(f"Hope {sign}1", Tick(scene.name, steps, "hope"), "By hand")
        yield Button(f"Dread {sign}1", Tick(scene.name, steps, "dread"), "By hand")
    yield Button("Rule a victory", Rule(scene.name, "victory"))
    yield Button("Rule a catastrophe", Rule(scene.name, "catastrophe"))


VIEW = KindView(
    mechanic=SCENE,
    tell=tell,
    tallies=tallies,
    mark=lambda event: Mark("headline", event.name) if isinstance(event, SceneStarted) else plain.mark(event),
    colours={"Hope": "yellow", "Dread": "magenta"},
    meters=meters,
    describe=describe,
    buttons=buttons,
    chance=Chance(
        tests,
        TESTS,
        settings=lambda name, _: [[StartScene(name, die) for die in DICE]],
        endings=("victory", "catastrophe", "tied"),
    ),
)
