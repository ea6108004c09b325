"""Destiny and Doom on the board and on the console."""

from collections.abc import Iterator
from typing import TypedDict

from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.dtgs import TIDES
from doomclock.domain.mechanics.dtgs import commands as do
from doomclock.domain.mechanics.dtgs.decide import HAND_OF_DOOM_COST
from doomclock.domain.mechanics.dtgs.events import Tide
from doomclock.domain.mechanics.dtgs.state import Tides
from doomclock.projections.mechanics.dtgs.ledger import flows, mark, overrides, tallies
from doomclock.projections.mechanics.dtgs.odds import hand_of_doom
from doomclock.projections.mechanics.dtgs.sentences import tell
from doomclock.projections.presentation.elements import Button, Item, Listing, Meter, Prompt
from doomclock.projections.presentation.view import PartView

_PHASES = {"between_events": "between Events", "set_action": "Set the Action", "resolving": "resolving"}
_TRAITS = {"pc": "The Cohort's traits", "challenge": "The Challenges' traits", "hindering": "Hindering the Cohort"}
_LASTS = {"turn": "this turn", "event": "this Event", "scenario": "this Scenario"}
_PAYING: dict[Tide, str] = {"destiny": "Pay Destiny", "doom": "Add to Doom"}


class ShownTrait(TypedDict):
    name: str
    kind: str
    lasts: str


class ShownEffect(TypedDict):
    form: str
    text: str


class ShownTides(TypedDict):
    phase: str
    scenario: str | None
    event: str | None
    cohort: list[str]
    destiny: int
    destiny_max: int
    doom: int
    hand_of_doom_cost: int
    pending_destiny: int
    pending_doom: int
    add_dice: int
    traits: list[ShownTrait]
    effects: list[ShownEffect]
    stress: dict[str, int]


def show(tides: Tides) -> ShownTides:
    return {
        "phase": tides.phase,
        "scenario": tides.scenario,
        "event": tides.event,
        "cohort": list(tides.cohort),
        "destiny": tides.destiny,
        "destiny_max": tides.destiny_max,
        "doom": tides.doom,
        "hand_of_doom_cost": HAND_OF_DOOM_COST,
        "pending_destiny": tides.pending_destiny,
        "pending_doom": tides.pending_doom,
        "add_dice": tides.add_dice,
        "traits": [{"name": trait.name, "kind": trait.kind, "lasts": trait.lasts} for trait in tides.traits],
        "effects": [{"form": effect.form, "text": effect.text} for effect in tides.effects],
        "stress": dict(tides.stress),
    }


def meters(tides: ShownTides) -> tuple[Meter, ...]:
    if tides["phase"] == "idle":
        return ()
    return Meter("Destiny", tides["destiny"], tides["destiny_max"]), Meter("Doom", tides["doom"])


def describe(tides: ShownTides) -> tuple[str, ...]:
    cohort = ", ".join(f"{name} ({stress} Stress)" if stress else name for name, stress in tides["stress"].items())
    if tides["phase"] == "idle":
        return (f"Cohort: {cohort}",) if cohort else ()
    turn = (
        tides["pending_destiny"] and f"{tides['pending_destiny']:,} Destiny pending",
        tides["pending_doom"] and f"{tides['pending_doom']:,} Doom pending",
        tides["add_dice"] and f"+{tides['add_dice']}d6",
    )
    return (
        " · ".join(str(part) for part in (tides["scenario"], tides["event"], _PHASES[tides["phase"]], *turn) if part),
        f"Cohort: {cohort}",
    )


def buttons(table: TableState) -> Iterator[Button]:
    if not table.part(Tides).cohort:
        return
    yield Button("Start Scenario", do.StartScenario())
    yield Button("Start Event", do.StartEvent())
    yield Button("Add a die", do.AddDice())
    yield Button("Create an Opportunity", do.CreateOpportunity())
    yield Button("End turn", do.EndTurn())
    yield Button("Hand of Doom", do.PlayHandOfDoom())
    yield Button("Gain Destiny", do.Gain("destiny"))
    yield Button("Gain Doom", do.Gain("doom"))
    yield Button("Spend Destiny", do.Spend("destiny"))
    yield Button("Spend Doom", do.Spend("doom"))
    yield Button("Botch", do.ReportResult(("botch",)), "Result")
    yield Button("Critical", do.ReportResult(("critical",)), "Result")
    yield Button("Overpowering", do.ReportResult(("overpowering",)), "Result")
    yield Button("Nothing notable", do.ReportResult(), "Result")
    for pc in table.part(Tides).cohort if table.part(Tides).phase != "idle" else ():
        yield Button(f"{pc} +1", do.SetStress(pc, "+1"), "Stress")
        yield Button(f"{pc} −1", do.SetStress(pc, "-1"), "Stress")
    yield Button("End Event", do.EndEvent(), "Wrap up")
    yield Button("End Scenario", do.EndScenario(), "Wrap up")


def lists(tides: ShownTides) -> Iterator[Listing]:
    for kind, title in _TRAITS.items():
        traits = (trait for trait in tides["traits"] if trait["kind"] == kind)
        yield Listing(title, tuple(Item(trait["name"], _LASTS[trait["lasts"]]) for trait in traits))
    yield Listing("Hand of Doom", tuple(Item(effect["text"], effect["form"]) for effect in tides["effects"]))


def prompts(_: str) -> Iterator[Prompt]:
    buttons = (
        Button(label, do.ActivateTrait("A trait", pay, triggered), "Triggered" if triggered else "")
        for triggered in (False, True)
        for pay, label in _PAYING.items()
    )
    yield Prompt("Trait", "trait", "name", tuple(buttons), tried=True)


VIEW = PartView(
    mechanic=TIDES,
    place=10,
    key="tides",
    title="Destiny and Doom",
    shape=ShownTides,
    show=show,
    tell=tell,
    meters=meters,
    describe=describe,
    buttons=buttons,
    flows=flows,
    lists=lists,
    mark=mark,
    tallies=tallies,
    overrides=overrides,
    players=lambda table: table.part(Tides).cohort,
    filled=lambda table: [do.SetCohort(cohort)] if (cohort := table.part(Tides).cohort) else [],
    prompts=prompts,
    odds={"hand_of_doom": hand_of_doom},
    colours={"Destiny": "cyan", "Doom": "red"},
)
