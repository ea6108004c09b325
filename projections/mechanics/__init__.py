"""The mechanics' views, found as the mechanics are. A mechanic that has none here gets a plain one."""

import sys
from typing import Any

from doomclock.domain.aggregate.rulebook import found_in
from doomclock.domain.aggregate.table import MECHANICS
from doomclock.domain.kernel.mechanic import CountdownMechanic, TableMechanic, members
from doomclock.domain.kernel.messages import Event
from doomclock.projections.presentation import shared_events
from doomclock.projections.presentation.view import KindView, PartView, View, Voice

_WRITTEN: dict[CountdownMechanic[Any] | TableMechanic, View] = {
    view.mechanic: view for view in found_in(sys.modules[__name__], View)
}


def _view_of(mechanic: CountdownMechanic[Any] | TableMechanic) -> View:
    if mechanic in _WRITTEN:
        return _WRITTEN[mechanic]
    if isinstance(mechanic, CountdownMechanic):
        return KindView(mechanic=mechanic)
    return PartView.plain(mechanic) if mechanic.evolve else View(mechanic=mechanic)


VIEWS = tuple(map(_view_of, MECHANICS))
KIND_VIEWS: dict[str, KindView[Any]] = {view.mechanic.name: view for view in VIEWS if isinstance(view, KindView)}
PART_VIEWS: tuple[PartView[Any], ...] = tuple(
    sorted((view for view in VIEWS if isinstance(view, PartView)), key=lambda view: view.place)
)
VOICES: dict[type[Event], Voice] = {
    **{event: view for view in VIEWS for event in members(view.mechanic.events)},
    **dict.fromkeys(members(shared_events.AnyShared), shared_events.VOICE),
}
