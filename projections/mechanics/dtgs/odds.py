"""The chance that the Cohort's next roll brings the Hand of Doom within reach."""

from collections import defaultdict

from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.mechanics.dtgs.commands import EndTurn, PlayHandOfDoom, ReportResult, StartEvent
from doomclock.domain.mechanics.dtgs.state import Tides
from doomclock.domain.mechanics.dtgs.turn import LIFECYCLE
from doomclock.projections.presentation.chance import played
from doomclock.projections.presentation.phrases import percent
from doomclock.projections.presentation.view import Shown

_D6 = range(1, 7)


def hand_of_doom(table: TableState, dice: int) -> Shown | None:
    chance = within_reach(table.part(Tides), dice)
    return None if chance is None else {"dice": dice, "chance": chance, "summary": _summary(dice, chance)}


def _summary(dice: int, chance: float) -> str:
    if chance == 1:
        return "The Hand of Doom is within reach, however the next roll falls."
    return f"{percent(chance)} that a roll of {dice}d6 brings the Hand of Doom within reach."


def within_reach(tides: Tides, dice: int) -> float | None:
    """Once a turn of so many unmodified d6 has ended, and no Doom has been spent. None outside a Scenario."""
    table = TableState().with_part(tides)
    if not LIFECYCLE.allows(tides.phase, ReportResult):
        onward = [command() for command in (EndTurn, StartEvent) if LIFECYCLE.allows(tides.phase, command)]
        if not onward:
            return None
        table = played(table, onward)
    rolls = [(share, _affords_it(table, faces)) for share, faces in _rolls(table, dice)]
    return sum(share for share, reached in rolls if reached) / sum(share for share, _ in rolls)


def _rolls(table: TableState, dice: int) -> list[tuple[float, tuple[int, ...]]]:
    """One roll for each amount of Doom that the dice can earn, with the chance of that amount."""
    earns = {face: _doom_after(table, face) - _doom_after(table) for face in _D6}
    shares = {0: 1.0}
    examples: dict[int, tuple[int, ...]] = {0: ()}
    for _ in range(dice):
        falls = [(doom, face) for doom in shares for face in _D6]
        examples = {doom + earns[face]: (*examples[doom], face) for doom, face in falls}
        before, shares = shares, defaultdict(float)
        for doom, face in falls:
            shares[doom + earns[face]] += before[doom] / len(_D6)
    return [(share, examples[doom]) for doom, share in shares.items()]


def _doom_after(table: TableState, *faces: int) -> int:
    return played(table, [ReportResult(faces), EndTurn()]).part(Tides).doom


def _affords_it(table: TableState, faces: tuple[int, ...]) -> bool:
    after = played(table, [ReportResult(faces), EndTurn()])
    try:
        played(after, [PlayHandOfDoom()])
    except Refused:
        return False
    return True
