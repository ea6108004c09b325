"""What a press would do, found by playing it on a copy of the table with dice that hold no secret."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import Begin
from doomclock.domain.aggregate.table import fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import ENDS, CountdownEvent, Move, Paused, Resumed, StatusChanged
from doomclock.domain.kernel.dice import WouldRoll
from doomclock.domain.kernel.messages import Command, Events
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.log.play import play
from doomclock.domain.log.record import written
from doomclock.projections.boards.changes import moved
from doomclock.projections.controls.panel import Control
from doomclock.projections.controls.rehearsal import certain_refusal
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS, VOICES
from doomclock.projections.presentation.elements import Asking, Button

_EXPLANATIONS = ("reason", "description")


def form(command: type[Command], group: str, /, **given: object) -> Control:
    """A button that opens a command's form, with some fields `given`."""
    verb = command.verb()
    return Control(f"{verb.capitalize()}…", {"do": verb.replace(" ", "_"), **given}, group, asks=True)


def tried(table: TableState, buttons: Iterable[Button], *, for_a_seat: bool = False) -> tuple[Control, ...]:
    """Each button as a control that says what it would do at this table, or why it would be refused."""
    return tuple(_try(table, button, for_a_seat) for button in buttons)


def untried(buttons: Iterable[Button]) -> tuple[Control, ...]:
    return tuple(map(_control, buttons))


def _control(button: Button) -> Control:
    explained_by = next((field for field in _EXPLANATIONS if field in button.command.__struct_fields__), "")
    return Control(button.label, written(button.command), button.group, explained_by=explained_by)


def _try(table: TableState, button: Button, for_a_seat: bool) -> Control:
    command, control = button.command, _control(button)
    if isinstance(button, Asking):
        return replace(control, label=f"{button.label}…", asks=True)
    try:
        events = play(table, command, PREVIEW, GM)
    except WouldRoll:
        certain = certain_refusal(table, command.piece) if isinstance(command, Begin) else ""
        return replace(control, refusal=certain) if certain else replace(control, does="The dice decide")
    except Refused as refusal:
        why = refusal.for_a_seat() if for_a_seat else refusal
        return replace(control, refusal=why.message, legal=refusal.code != "wrong_state")
    after = fold(table, events)
    if for_a_seat:
        events = tuple(e for e in events if not (isinstance(e, CountdownEvent) and _has_spoilers(after, e.name)))
    endings = _endings(events)
    if not isinstance(command, Move):
        sentence = _last_sentence(events)
        if (amounts := sentence.rpartition(": ")[2])[:1].isdigit():  # A button has room only for the numbers.
            sentence = amounts
        ending = ", ".join(f"{name} {word}" for name, word in endings.items())
        return replace(control, does=", ".join(_changes(table, after, for_a_seat)) or sentence, ending=ending)
    if not (now := after.look_for(command.name)):
        return replace(control, does="Off the board")
    if now.real_time and not endings and now.visibility == table.find(command.name).visibility:
        return control
    does, ending = ", ".join(_moved(table.find(command.name), now, for_a_seat)), endings.get(now.name, "")
    otherwise = "No change" if len(events) == 1 else _last_sentence(events)  # It may only have something to say.
    return replace(control, does=does or ("" if ending else otherwise), ending=ending)


def _has_spoilers(table: TableState, name: str) -> bool:
    return name in table.countdowns and KIND_VIEWS[table.countdowns[name].kind()].spoilers


def _last_sentence(events: Events) -> str:
    return " ".join(VOICES[type(event)].tell(event, None) for event in events[-1:])


def _endings(events: Events) -> dict[str, str]:
    """The countdowns that end, each with its status, and those that fire and run on."""
    endings = {}
    for event in events:
        if isinstance(event, StatusChanged) and not isinstance(event, Paused | Resumed):
            endings[event.name] = event.status
        elif isinstance(event, CountdownEvent) and ENDS in event.milestones():
            endings[event.name] = "fires"
    return endings


def _changes(before: TableState, after: TableState, for_a_seat: bool) -> Iterator[str]:
    for view in PART_VIEWS:
        yield from moved(view.meters(view.of(before)), view.meters(view.of(after)))
    for name, now in after.countdowns.items():
        was = before.countdowns.get(name)
        if not was or (was.ended and not now.ended):
            yield f"{name} starts"
        elif was is not now:
            yield from _moved(was, now, for_a_seat, called=name)


def _moved(was: Countdown, now: Countdown, for_a_seat: bool, called: str = "") -> Iterator[str]:
    meters = (view := KIND_VIEWS[now.kind()]).meters(now)
    if for_a_seat and view.spoilers:
        meters = tuple(meter._replace(text="?") if meter.text else meter for meter in meters)
    if not now.real_time:  # A timer's numerals would be out of date within a second.
        yield from moved(KIND_VIEWS[was.kind()].meters(was), meters, called)
    if was.visibility != now.visibility:
        yield f"{was.visibility} → {now.visibility}"
    if was.status != now.status and "paused" in (was.status, now.status):
        yield (
            f"{called} {'pauses' if now.status == 'paused' else 'resumes'}"
            if called
            else f"{was.status} → {now.status}"
        )
