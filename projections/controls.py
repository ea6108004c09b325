"""What a page offers: each view's buttons, with what a press would do, found by playing it on a copy of the table."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import fields, replace

from doomclock.domain import seat
from doomclock.domain.countdown import ALWAYS_LEGAL, SHOWINGS, CountdownEvent, Move, StatusChanged
from doomclock.domain.dice import Dice
from doomclock.domain.mechanic import Rules
from doomclock.domain.mechanics.interval import Advance, Timed
from doomclock.domain.mechanics.sequence import Sequence, UseCard
from doomclock.domain.mechanics.tides.commands import ActivateTrait
from doomclock.domain.mechanics.tides.state import Tides
from doomclock.domain.messages import Command, Events
from doomclock.domain.refusal import Refused
from doomclock.domain.state import Countdown, Table
from doomclock.domain.table import KINDS, RULES, decide, evolve
from doomclock.domain.values import fold
from doomclock.projections import gm
from doomclock.projections.views import KIND_VIEWS, PART_VIEWS, VOICES
from doomclock.projections.views.view import Button, Meter, PartView

MORE = "More"


class Control(Struct, frozen=True, omit_defaults=True):
    """One that `asks` opens its command's form. One that is not `legal` only keeps its place for when it is."""

    label: str
    command: dict[str, Any]
    group: str = ""
    does: str = ""
    ending: str = ""
    refusal: str = ""
    legal: bool = True
    asks: bool = False


class Panel(Struct, frozen=True, omit_defaults=True):
    """A countdown, or a part of the table. What is typed in a panel that `prompts` fills that field of its commands."""

    name: str
    meters: tuple[dict[str, Any], ...] = ()
    notes: tuple[str, ...] = ()
    controls: tuple[Control, ...] = ()
    kind: str = ""
    status: str = ""
    visibility: str = ""
    ended: bool = False
    odds: bool = False
    unused: bool = False
    prompts: str = ""


# The board, with nothing to press


def countdown_panel(countdown: Countdown) -> Panel:
    view, shown = KIND_VIEWS[countdown.kind()], gm.show(countdown)
    return Panel(
        countdown.name,
        tuple(meter._asdict() for meter in view.meters(shown)),
        (view.describe(shown),),
        kind=countdown.kind(),
        status=countdown.status,
        visibility=countdown.visibility,
        ended=countdown.ended,
    )


def part_panel(view: PartView, table: Table) -> Panel:
    shown = view.show(table.part(view.state))
    meters, notes = tuple(meter._asdict() for meter in view.meters(shown)), view.describe(shown)
    return Panel(view.title, meters, notes, kind=view.key, unused=not (meters or notes))


# The GM's controls


@lru_cache(maxsize=1024)
def for_countdown(countdown: Countdown) -> Panel:
    """A move concerns one countdown, so it is tried on a table of one, and only when that countdown has changed."""
    view, name, alone = KIND_VIEWS[countdown.kind()], countdown.name, Table({countdown.name: countdown})
    legal = [move for move in KINDS[type(countdown)].lifecycle.legal(countdown.status) if issubclass(move, Move)]
    buttons = [button for button in view.buttons(countdown) if type(button.command) in legal]
    offered = {type(button.command) for button in buttons}
    for move in (*SHOWINGS, *legal, *ALWAYS_LEGAL):
        if move not in offered and sum(field.required for field in fields(move)) == 1:
            offered.add(move)
            group = "Visibility" if move in SHOWINGS else "" if countdown.ended else MORE
            buttons.append(Button(move.verb().capitalize(), move(name), group))
    forms = [_form(move, MORE, name=name) for move in legal if len(fields(move)) > 1]
    return replace(countdown_panel(countdown), controls=(*_tried(alone, buttons), *forms), odds=bool(view.chance))


def for_parts(table: Table) -> Iterator[Panel]:
    """What is pressed all night comes first: the pools in play, then the intervals, then the rest."""
    in_play = [view for view in PART_VIEWS if part_panel(view, table).meters]
    yield from (_for_part(view, table) for view in in_play)
    intervals = {fold(each.every): each.every for each in table.countdowns.values() if isinstance(each, Timed)}
    if intervals:
        buttons = (Button(f"Next {every}", Advance(every)) for every in intervals.values())
        yield Panel("Time passes", controls=_tried(table, buttons), kind="intervals")
    yield from (_for_part(view, table) for view in PART_VIEWS if view not in in_play)


def _for_part(view: PartView, table: Table) -> Panel:
    """While a pool is in play its buttons keep their places from phase to phase. Before that, only legal ones show."""
    panel, rules = part_panel(view, table), next(rules for rules in RULES if rules.part is view.state)
    in_play = bool(panel.meters)
    commands = _commands(rules, in_play)
    buttons = [button for button in view.buttons(table) if type(button.command) in commands or not in_play]
    pressed = [control for control in _tried(table, buttons) if control.legal or in_play]
    # A part's first command is the one that brings it into use.
    rare = {type(button.command) for button in buttons}.union(() if panel.unused else rules.commands[:1])
    forms = [_form(each, MORE if each in rare else "") for each in commands if fields(each)]
    unused = panel.unused and not pressed
    return replace(panel, controls=(*pressed, *forms), unused=unused, odds=in_play and view.state is Tides)


def _commands(rules: Rules, in_play: bool) -> list[type[Command]]:
    """A lifecycle's first state is the one before play."""
    if not (lifecycle := rules.lifecycle):
        return list(rules.commands)
    states = lifecycle.states[1:] if in_play else lifecycle.states[:1]
    return [each for each in rules.commands if any(lifecycle.allows(state, each) for state in states)]


def players(table: Table) -> tuple[str, ...]:
    return table.part(Tides).cohort


# A seat's controls


def for_seat(table: Table, player: str) -> tuple[list[Panel], list[Panel]]:
    """The public panels in which a player has something to press, and the others."""
    seen = seat.as_seen(table)

    def with_own(panel: Panel, buttons: Iterable[Button]) -> Panel:
        return replace(panel, controls=_tried(seen, (each for each in buttons if _permitted(seen, each, player))))

    panels = [with_own(panel, view.buttons(seen)) for view in PART_VIEWS if (panel := part_panel(view, seen)).meters]
    traits = _tried(seen, _traits())
    if any(control.legal for control in traits):
        panels.append(Panel("Trait", controls=(*traits, _form(ActivateTrait, MORE)), kind="trait", prompts="name"))
    panels += (with_own(countdown_panel(each), _abilities(each)) for each in seen.countdowns.values())
    # Not tried, because whether a side is locked depends on the name that is typed.
    sides = tuple(Control(label, to_builtins(command)) for label, command, _ in _sides("A card", player))
    panels.append(Panel("Action Card", controls=sides, kind="card", prompts="card"))
    return [panel for panel in panels if panel.controls], [panel for panel in panels if not panel.controls]


def _traits() -> Iterator[Button]:
    for triggered, group in ((False, ""), (True, "Triggered")):
        yield Button("Pay Destiny", ActivateTrait("A trait", "destiny", triggered), group)
        yield Button("Add to Doom", ActivateTrait("A trait", "doom", triggered), group)


def _sides(card: str, owner: str) -> list[Button]:
    return [Button("Focus", UseCard(card, "focus", owner)), Button("Flipside", UseCard(card, "flipside", owner))]


def _abilities(countdown: Countdown) -> Iterator[Button]:
    yield from KIND_VIEWS[countdown.kind()].buttons(countdown)
    if isinstance(countdown, Sequence) and countdown.card and countdown.owner:
        yield from _sides(countdown.card, countdown.owner)


def _permitted(seen: Table, button: Button, player: str) -> bool:
    try:
        seat.permit(seen, button.command, player)
    except Refused:
        return False
    return True


# Trying a press


class _WouldRoll(Exception):
    pass


class _NoDice(Dice, frozen=True):
    """Holds no secret and rolls nothing, so that no preview can tell how the dice will fall."""

    def roll(self, origin: int, nth: int, dice: int, sides: int) -> tuple[int, ...]:
        raise _WouldRoll


def _form(command: type[Command], group: str, **given: str) -> Control:
    verb = command.verb()
    return Control(f"{verb.capitalize()}…", {"do": verb.replace(" ", "_"), **given}, group, asks=True)


def _tried(table: Table, buttons: Iterable[Button]) -> tuple[Control, ...]:
    return tuple(_try(table, button) for button in buttons)


def _try(table: Table, button: Button) -> Control:
    command = button.command
    control = Control(button.label, to_builtins(command), button.group)
    try:
        events = decide(table, command, _NoDice("", 0))
    except _WouldRoll:
        return replace(control, does="The dice decide")
    except Refused as refusal:
        return replace(control, refusal=refusal.message, legal=refusal.code != "wrong_state")
    after, endings = reduce(evolve, events, table), _endings(table, events)
    if not isinstance(command, Move):
        told = " ".join(VOICES[type(event)].tell(event, None) for event in events[-1:])
        ending = ", ".join(f"{name} {word}" for name, word in endings.items())
        return replace(control, does=", ".join(_changes(table, after)) or told, ending=ending)
    if not (now := after.look_for(command.name)):
        return replace(control, does="Off the board")
    does, ending = ", ".join(_moved(table.find(command.name), now)), endings.get(now.name, "")
    return replace(control, does=does or ("" if ending else "No change"), ending=ending)


def _endings(before: Table, events: Events) -> dict[str, str]:
    """The countdowns that end, each with its status, and those that fire and run on."""
    endings = {}
    for event in events:
        if isinstance(event, StatusChanged):
            endings[event.name] = event.status
        elif isinstance(event, CountdownEvent):
            chance = KIND_VIEWS[before.countdowns[event.name].kind()].chance
            if chance and isinstance(event, chance.fires):
                endings[event.name] = "fires"
    return endings


def _changes(before: Table, after: Table) -> Iterator[str]:
    for view in PART_VIEWS:
        held, holds = (view.meters(view.show(table.part(view.state))) for table in (before, after))
        yield from _differences(held, holds)
    for name, now in after.countdowns.items():
        if (was := before.countdowns[name]) is not now:
            yield from _moved(was, now, called=name)


def _moved(was: Countdown, now: Countdown, called: str = "") -> Iterator[str]:
    """Among several countdowns, each is `called` by its name in place of its meter's."""
    meters = KIND_VIEWS[now.kind()].meters
    yield from _differences(meters(gm.show(was)), meters(gm.show(now)), called)
    if was.visibility != now.visibility:
        yield f"{was.visibility} → {now.visibility}"


def _differences(before: tuple[Meter, ...], after: tuple[Meter, ...], called: str = "") -> Iterator[str]:
    held = {meter.label: meter.value for meter in before}
    for label, value, _ in after:
        if value != (was := held.get(label, 0)):
            yield f"{called or label} {was:,} → {value:,}"
