"""Set pieces on the console: a button for each, and a word on every panel and button that would set one off."""

from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import PieceBegun, PieceRefused, SetPieces, why_dead
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import CountdownEvent, Move, Sweep
from doomclock.domain.kernel.dice import WouldRoll
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.play import play
from doomclock.domain.log.record import read_command
from doomclock.projections.controls.panel import Control, Panel, SetOff
from doomclock.projections.controls.rehearsal import certain_refusal
from doomclock.projections.mechanics.set_pieces import gets_to
from doomclock.projections.presentation.elements import Item, Listing


def with_links(table: TableState, panel: Panel) -> Panel:
    """A panel with the set pieces that its buttons would set off. A part, which has no status, may set off any."""
    prepared = table.part(SetPieces)
    links = prepared.links_of(panel.name) if panel.status else prepared.links
    if not links:
        return panel
    controls, quick = (tuple(_with_pieces(table, each) for each in row) for row in (panel.controls, panel.quick))
    panel = replace(panel, controls=controls, quick=quick)
    items = tuple(
        Item(link.piece, "cannot fire" if why_dead(table, link) else f"when it {gets_to(link.what)}") for link in links
    )
    return replace(panel, lists=(*panel.lists, Listing("Sets off", items))) if panel.status else panel


def _with_pieces(table: TableState, control: Control) -> Control:
    if control.asks or control.refusal:
        return control
    command = read_command(control.command)
    try:
        events = play(table, command, PREVIEW, GM)
    except WouldRoll:
        return replace(control, sets_off=_before_the_dice(table, command))
    except Refused:
        return control
    pieces = (event for event in events if isinstance(event, PieceBegun | PieceRefused) and event.cause)
    found = (SetOff(each.piece, refusal=each.message if isinstance(each, PieceRefused) else "") for each in pieces)
    return replace(control, sets_off=tuple(found))


def _before_the_dice(table: TableState, command: Command) -> tuple[SetOff, ...]:
    """If only a piece rolls, the press is sure to set it off. If the press itself rolls, any link may serve."""
    prepared = table.part(SetPieces)
    try:
        own = decide(table, command, PREVIEW)
    except WouldRoll:
        swept = [
            each.name for each in table.countdowns.values() if isinstance(command, Sweep) and command.reaches(each)
        ]
        names = [command.name] if isinstance(command, Move) else swept
        return tuple(
            dict.fromkeys(SetOff(link.piece, sure=False) for name in names for link in prepared.links_of(name))
        )
    events, after = (event for event in own if isinstance(event, CountdownEvent)), fold(table, own)
    reached = {(name_key(event.name), name_key(what)) for event in events for what in event.milestones()}
    links = (link for link in prepared.links if (name_key(link.countdown), name_key(link.what)) in reached)
    pieces = list(dict.fromkeys(link.piece for link in links))
    # Only the first is known to meet the table as the press leaves it.
    return tuple(SetOff(piece, refusal="" if n else certain_refusal(after, piece)) for n, piece in enumerate(pieces))
