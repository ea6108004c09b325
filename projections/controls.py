"""What a page offers: each view's buttons, with what a press would do, found by playing it on a copy of the table."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import fields, replace

from doomclock.domain import seat
from doomclock.domain.countdown import ALWAYS_LEGAL, SHOWINGS, Move
from doomclock.domain.dice import Dice
from doomclock.domain.mechanics.interval import Advance, Timed
from doomclock.domain.mechanics.sequence import Sequence, UseCard
from doomclock.domain.mechanics.tides.commands import ActivateTrait
from doomclock.domain.mechanics.tides.state import Tides
from doomclock.domain.messages import Command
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
    return Panel(view.key.title(), meters, notes, kind=view.key, unused=not (meters or notes))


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
    for view in PART_VIEWS:
        yield _for_part(view, table)
    intervals = {fold(each.every): each.every for each in table.countdowns.values() if isinstance(each, Timed)}
    if intervals:
        buttons = (Button(f"Next {every}", Advance(every)) for every in intervals.values())
        yield Panel("Time passes", controls=_tried(table, buttons), kind="intervals")


def _for_part(view: PartView, table: Table) -> Panel:
    """While a pool is in play its buttons keep their places from phase to phase. Before that, only legal ones show."""
    panel, buttons = part_panel(view, table), list(view.buttons(table))
    pressed = [control for control in _tried(table, buttons) if control.legal or panel.meters]
    offered = {type(button.command) for button in buttons}
    forms = [_form(each, MORE if each in offered else "") for each in _commands(view, bool(panel.meters))]
    return replace(
        panel,
        controls=(*pressed, *forms),
        unused=panel.unused and not pressed,
        odds=bool(panel.meters) and view.state is Tides,
    )


def _commands(view: PartView, in_play: bool) -> list[type[Command]]:
    """A part's commands that have something to fill in. A lifecycle's first state is the one before play."""
    rules = next(rules for rules in RULES if rules.part is view.state)
    commands = rules.commands
    if lifecycle := rules.lifecycle:
        states = lifecycle.states[1:] if in_play else lifecycle.states[:1]
        commands = tuple(each for each in commands if any(lifecycle.allows(state, each) for state in states))
    return [command for command in commands if fields(command)]


def players(table: Table) -> tuple[str, ...]:
    return table.part(Tides).cohort


# A seat's controls


def for_seat(table: Table, player: str) -> tuple[list[Panel], list[Panel]]:
    """The parts and the countdowns as a player sees them, with only what that player may press."""
    seen = seat.as_seen(table)

    def with_own(panel: Panel, buttons: Iterable[Button]) -> Panel:
        return replace(panel, controls=_tried(seen, (each for each in buttons if _permitted(seen, each, player))))

    parts = [with_own(part_panel(view, seen), view.buttons(seen)) for view in PART_VIEWS]
    parts = [part for part in parts if part.meters]
    traits = _tried(seen, _traits())
    if any(control.legal for control in traits):
        parts.insert(1, Panel("Trait", controls=(*traits, _form(ActivateTrait, MORE)), kind="trait", prompts="name"))
    sides = _tried(Table(), _sides("A card", player))  # Whether a side is locked depends on the name that is typed.
    parts.append(Panel("Action Card", controls=tuple(replace(s, does="") for s in sides), kind="card", prompts="card"))
    return parts, [with_own(countdown_panel(each), _abilities(each)) for each in seen.countdowns.values()]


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
    after = reduce(evolve, events, table)
    if isinstance(command, Move):
        was, now = table.find(command.name), after.look_for(command.name)
        if not now:
            return replace(control, does="Off the board")
        ending = now.status if now.status != was.status else ""
        return replace(control, does=", ".join(_moved(was, now)) or ("" if ending else "No change"), ending=ending)
    sentences = (VOICES[type(event)].tell(event, None) for event in events[-1:])
    return replace(control, does=", ".join(_changes(table, after)) or " ".join(sentences))


def _changes(before: Table, after: Table) -> Iterator[str]:
    for view in PART_VIEWS:
        yield from _differences(*(view.meters(view.show(table.part(view.state))) for table in (before, after)))
    for name, now in after.countdowns.items():
        if (was := before.countdowns[name]) is not now:
            yield from _moved(was, now, name)


def _moved(was: Countdown, now: Countdown, called: str = "") -> Iterator[str]:
    """Among several countdowns, each is `called` by its name in place of its meter's, and says its own ending."""
    meters = KIND_VIEWS[now.kind()].meters
    ending = f" ({now.status})" if called and now.status != was.status else ""
    for difference in _differences(meters(gm.show(was)), meters(gm.show(now)), called):
        yield difference + ending
    if was.visibility != now.visibility:
        yield f"{was.visibility} → {now.visibility}"


def _differences(before: tuple[Meter, ...], after: tuple[Meter, ...], called: str = "") -> Iterator[str]:
    held = {meter.label: meter.value for meter in before}
    for label, value, _ in after:
        if value != (was := held.get(label, 0)):
            yield f"{called or label} {was:,} → {value:,}"
