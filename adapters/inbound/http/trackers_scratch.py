"""A definition played on a table that is kept nowhere, so that the GM can try it before defining it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import decide, evolve, fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition
from doomclock.domain.mechanics.trackers.library import TrackerDefined
from doomclock.domain.mechanics.trackers.tracker import StartTracker, TrackerCommand
from doomclock.domain.shared.interval import Advance
from doomclock.projections.controls.buttons import buttons_of
from doomclock.projections.controls.panel import countdown_panel
from doomclock.projections.controls.trial import tried
from doomclock.projections.mechanics import VOICES
from doomclock.projections.presentation.elements import Button

MOST_PRESSES = 100
Press = dict[str, Any]


def played(definition: TrackerDefinition, values: Sequence[str], presses: Sequence[Press], seed: int) -> dict[str, Any]:
    """The panel after all the presses, and what the last of them `said`, or why it was `refused`."""
    table, name = evolve(TableState(), TrackerDefined(definition)), definition.name
    context, answer = Context(Dice(sha256(str(seed).encode()).hexdigest(), origin=0)), dict[str, Any]()
    for press in (None, *presses):
        try:
            events = decide(table, StartTracker(name, name, tuple(values)) if press is None else _move(press), context)
        except Refused as refusal:
            answer = {"refused": refusal.message}
            if press is None:
                return answer
        else:
            table, answer = fold(table, events), {"said": " ".join(VOICES[type(e)].tell(e, None) for e in events)}
    tracker = table.find(name)
    time = (Button(f"Next {every}", Advance(every)) for every in tracker.intervals())
    controls = () if tracker.ended else tried(table, (*buttons_of(tracker), *time))
    return {**answer, "panel": countdown_panel(tracker), "controls": controls}


def _move(press: Press) -> Command:
    if not isinstance(command := parse(press).command, TrackerCommand):
        raise Refused("bad_command", "A scratch table takes only `move`, `roll` and `advance`.")
    return command
