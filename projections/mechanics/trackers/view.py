"""A tracker's sentences, meters and buttons."""

from collections.abc import Iterator

from doomclock.domain.kernel.countdown import Roll
from doomclock.domain.kernel.values import listed
from doomclock.domain.mechanics.trackers.library import LIBRARY, TrackerDefined
from doomclock.domain.mechanics.trackers.tracker import (
    TRACKER,
    PlayMove,
    Readings,
    Tracker,
    TrackerAmountRolled,
    TrackerEnded,
    TrackerEvent,
    TrackerMoved,
    TrackerRolled,
    TrackerSaid,
    TrackerStarted,
    handful,
)
from doomclock.projections.mechanics.trackers.odds import CHANCE
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.elements import Asking, Button, Mark, Meter
from doomclock.projections.presentation.phrases import stop
from doomclock.projections.presentation.view import KindView, Reshaped, View

_MOST_FACES = 12


def tell(event: TrackerEvent, _: str | None) -> str:
    match event:
        case TrackerStarted():
            meters = listed(f"{name} at {_said(reading)}" for name, reading in event.meters.items())
            which = "" if event.tracker.lower() in event.name.lower() else f" ({event.tracker})"
            return stop(f"{event.name}{which} starts" + (f", with {meters}" if meters else ""))
        case TrackerRolled():
            dice, faces = _dice(len(event.faces), event.sides or 0), " ".join(map(str, event.faces))
            rolls = f"rolls {dice}: {faces}" if len(event.faces) <= _MOST_FACES else f"rolls {dice}"
            opening = f"{_played(event)} It {rolls}" if event.moves else f"{event.name} {rolls}"
            return f"{opening}. {_changes(event)}".strip()
        case TrackerAmountRolled():
            dice = _dice(len(event.faces), event.sides or 0)
            return f"{event.name} rolls {dice} for {event.meter}, which comes to {_said(event.amount)}."
        case TrackerMoved():
            return f"{_played(event)} {_changes(event)}".strip()
        case TrackerSaid():
            return stop(event.say)
        case TrackerEnded():
            return stop(f"{event.name} ends: {event.status}")


def _played(event: TrackerMoved | TrackerRolled) -> str:
    amount = "" if event.amount is None else f" {_said(event.amount)}"
    return stop(f"{event.name}: {listed(event.moves) or 'time passes'}{amount}")


def _changes(event: TrackerMoved | TrackerRolled) -> str:
    moved = [f"{name} from {_said(was)} to {_said(event.meters[name])}" for name, was in event.was.items()]
    return stop(f"That takes {listed(moved)}") if moved else ""


def _dice(dice: int, sides: int) -> str:
    return f"{dice if dice > 1 else ''}d{sides}"


def _said(reading: int | str) -> str:
    return reading if isinstance(reading, str) else f"{reading:,}".replace("-", "−")


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def mark(event: TrackerEvent) -> Mark | None:
    return Mark("minor", f"{event.name}: {event.say}") if isinstance(event, TrackerSaid) else plain.mark(event)


def meters(tracker: Tracker) -> tuple[Meter, ...]:
    return tuple(Meter(_capital(each.name), each.value, each.most, each.least, each.label) for each in tracker.meters)


def readings(tracker: Tracker) -> Readings:
    return {each.name: each.label or each.value for each in tracker.meters}


def buttons(tracker: Tracker) -> Iterator[Button]:
    if tracker.definition.roll:
        due = handful(tracker)
        yield Button(f"Roll {_dice(*due)}" if due else "Roll", Roll(tracker.name))
    for move in tracker.definition.moves:
        yield (Asking if move.effect.asks else Button)(_capital(move.name), PlayMove(tracker.name, move.name))


def tell_defined(event: TrackerDefined, _: str | None) -> str:
    return f"The tracker {event.definition.name} is defined."


VIEW = KindView(
    mechanic=TRACKER,
    tell=tell,
    mark=mark,
    meters=meters,
    describe=lambda tracker: tracker.tracker,
    buttons=buttons,
    chance=CHANCE,
    reshaped={"meters": Reshaped(Readings, readings)},
    spoilers=True,
)
LIBRARY_VIEW = View(mechanic=LIBRARY, tell=tell_defined)
